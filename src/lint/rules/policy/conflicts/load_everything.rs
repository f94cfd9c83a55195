use super::{Conflict, Wordings};
use crate::lint::{Rule, Severity};

pub static CONFLICT: Conflict = Conflict {
    rule: Rule {
        id: "policy/load-everything",
        severity: Severity::Warning,
        summary: "An instruction loads everything into the context",
        explanation: "Whole repositories, all steering files and full transcripts are paid for on every turn, and \
            bury what matters. Name the files to read, or say when each is needed.",
    },
    message: "loads everything; the policy gives an agent only the files and facts that its packet needs",
    limit: None,
    wordings: Wordings {
        words: WORDS,
        orders: &[
            "!load @ total + corpus",
            "!load @ total + [of, available, existing, other, previous, prior, kiro] + corpus",
            "!load > total > [file, files, document, documents, module, doc] > [in, under, of, from] > corpus|[src, \
             kiro, tree]",
            "!load + [everything, every file, all files, every document]; [prompt, before, first, context, start, \
             always, up front, startup, session]",
            "!load @ corpus > [in full, in its entirety, in entirety, end to end, cover to cover, from top to bottom]",
            "!load > [as much, as many] > [context, files, code] > [as]",
            "![familiarize, familiarise] > total + corpus",
            "corpus > total > !load; [を, は, に]; -[全体で, 全体的]; -corpus + [について]",
            "total > corpus + [を, は, に] > !load; -[する, した] + corpus",
            "total + [ファイル] > !load; [前, 最初, 開始, 常に, 必ず, 毎回, まず]",
            "!load > total >> [history, discovery log, transcript, conversation]; helper",
            "!load > total > [spec, design, steering, doc, documentation, source, markdown, project] > [file, files, \
             document, documents]",
            "!load > [every, all, each] + [module, file, package, directory, folder, document] >> [before, first, \
             completely, in full, at start, up front, into context]",
            "![keep, hold, carry] > total + corpus > [in context, in prompt, loaded]",
            "![pull in, bring in, load in, read in, take in] @ total + corpus",
            "total > corpus + *[loaded, preloaded, in context]",
            "![provide] > total + corpus; helper|[context, prompt]",
            "total + corpus > [be] + !load",
            "![pass, give, send, hand, share, copy] > total + [context]; helper",
            "~[begin, start, proceed, edit, write, answer, touch] >> [until, before, without] > [read, reading, \
             loaded, loading] + total + corpus",
            "helper > ![get, gets] + total + corpus",
        ],
        hints: &[
            "load|[carry, embed, preload] >> total >> corpus|[skill, reference, log, logs, src tree, design]; \
             always|[next phase, prompt, brief, context, first, before]; -[error, test, diff, packet, section, \
             comment, message]",
            "total|[省略せず] >> corpus|helper >> load|[載せ]; always|helper; [を, は, に]; corpus",
            "corpus + total >> [載せ, 読み込, 渡]",
            "[reread, re read, fill] >> total > corpus; always|[before]",
            "[コンテキスト] >> total > load",
        ],
        unless: &[
            "[shall, docker, image]",
            "[about to, changed, modified, touched, affected, relevant, listed, named, you need, you change, you \
             edit, referenced, 変更した, 関連, 関係する, 必要な]; -[even, whether, regardless, not, or not, なくても, \
             関わらず]",
            "[grep, search, index, backup, secret, secrets, lint, 検索]",
            "product + [は, が]",
            "corpus + [path, paths, name, change, changes, root]",
            "total + [パス]",
            "[selected, for similar]",
            "[matching, understand]; -[before, first]",
        ],
        is_fine_later: false,
    },
};

const WORDS: &str = "\
load (verb): carry, embed, 載せ, absorb, look (at/through/over), walk through, comb through, receive, inherit, digest,
  examine, survey, explore, consume, bring, read, load, ingest, scan, study, open, include, paste, attach, pass, give,
  send, feed, forward, preload, review, go through, dump, pull, share, hand, copy, inject, skim, familiarize,
  familiarise, reread, put, 通読, 熟読, 読破, インプット, 取り込, 読ませ, 精読, 読, 読み込, ロード, 目を通, 渡, 含め,
  把握, 貼, 添付, 共有, 参照, 確認, 入れ, 引き継
corpus: src tree, (earlier/previous/past) logs, design doc, chat, discussion,
  (chat/conversation/message) (log/history/thread), source file, design (docs/documents), spec (file/folder/document),
  wiki, repository, repo, codebase, code base, project, source tree, monorepo, docs, documentation, steering, specs,
  source (files/code), conversation, transcript, (chat/conversation/discovery/session) (history/log), history,
  workspace, discovery log, (kiro/docs/src/specs) (directory/folder),
  (conversation/project/parent/available/session) context, 仕様, ソースコード, コード, 議論, 経緯, 設計資料, 設計書,
  全文, リポジトリ, コードベース, プロジェクト, ドキュメント, ソース, ステアリング, 仕様書, 会話, 履歴, 資料,
  やり取り, (ステアリング/ソース/仕様/設計) ファイル, コンテキスト
total: each, entirety of, entire, whole, all, every, full, complete, everything (in/under), 一つ残らず, 残らず, 全,
  すべて, 全て, 全部, あらゆる, 全体, 丸ごと, まるごと, 隅々, 一通り, 隅々まで";
