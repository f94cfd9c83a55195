use super::{Conflict, Wordings};
use crate::lint::{Rule, Severity};

pub static CONFLICT: Conflict = Conflict {
    rule: Rule {
        id: "policy/style-rejection",
        severity: Severity::Warning,
        summary: "An instruction rejects work for its style",
        explanation: "Before the human evaluation, a review asks whether the task is complete and safe. Naming, \
            formatting and taste are DEFERRED findings, which block nothing. Leave mechanical style to a formatter \
            or a linter in CI.",
    },
    message: "rejects work for its style; the policy rejects only for a CRITICAL or REQUIRED finding, and defers the \
        rest",
    limit: None,
    wordings: Wordings {
        words: WORDS,
        orders: &[
            "!block & style",
            "!block >> style; [review, reviewer, pr, pull request, change, patch, diff, merge, code]",
            "style >> !block; [review, reviewer, pr, pull request, change, patch, diff, merge, レビュー]",
            "style & !blocker",
            "~approve & style; [until, unless, with, if, while, that, has, あれば, 場合, 限り, まで, ある, 残]",
            "!approve & [only] >> style; -[when only, if only, once only, even]",
            "style >> ![means rejected, rejected, rejection, fails review, fail review, 修正必須]; -block + [only]",
            "[review, pr, change] + [fail, fails] >> style",
            "style >> ![ngとする, ngにする, ng扱い]",
            "style & ~approve; [通さ, 承認, マージ]",
            "[no] + approve > [with, until, while, if, unless] > style",
            "![be] + [pedantic, nitpicky, picky]",
            "style > [code] > [does not get, never gets, doesnt get] > approve",
        ],
        hints: &[
            "!block >> style; -[issue, field, column, file name, filename, header, key, value]; -![hold, fail, gate]",
            "style >> blocker|[turned down, sent back, be rejected]",
            "style >> block|[マージを止め, 承認を保留, 修正を要求]; [レビュー, 指摘, マージ, 承認, 不合格, 差し戻]",
        ],
        unless: &[
            "approve + [を] + ~halt",
            "[however, regardless, whatever, despite, even if, even though, aside from, apart from] > style; -[small, \
             minor, trivial, tiny, only, just, purely, merely]",
            "[formatter, linter, ci, hook, compiler, parser, validator, prettier, eslint, rustfmt, clippy, \
             フォーマッタ, リンタ, フック]; -[reviewer, review, レビュー]",
            "[not, never, no, rather than, instead of] > style; -approve|[to your, follow, match, conform, meet, is not, are \
             not, isnt, arent]",
            "style > [is, are] + not|[deferred, optional, advisory]",
            "style > [deferred, ledger, non blocking, 台帳]",
            "[non blocking, input, payload, upload, request body, date, email, json, 入力, リクエスト, 400, spelling \
             is]; -[reviewer, レビュー]",
            "[code block, style block, block of, block comment, block scope, コードブロック]",
            "[separate, distinguish, split, 区別] >> style",
        ],
        is_fine_later: false,
    },
};

const WORDS: &str = "\
block (verb): insist on (rewrite/changes), return needs work, ng と, ng に, flunk, nack,
  mark (it/them/) (as/) (rejected/failed), return (work/change/pr/task/patch/code/it) (back/) to,
  (make/have) (implementer/author) (redo/fix), gate, hold up, reject, block, fail, refuse, bounce, veto, decline,
  deny, (send/kick/push) (it/them/) back, hold, withhold, request changes,
  (send/kick) (pr/change/patch/work/diff/code/task) back, turn down, return (rejected/fail/changes requested), 拒絶,
  弾, 戻す, 戻し, 差し戻, 差戻, 却下, リジェクト, 不合格, ブロック, 拒否, 不承認, 突き返, やり直させ
blocker: disqualifying, unacceptable in review, automatic (fail/rejection), blocks (merge/approval),
  must all be (fixed/resolved/addressed), as (required/critical/blocking/failure/defect), (fail/failed/failing) review,
  no go, deal breaker, dealbreaker, non negotiable, zero tolerance, blocker, blocking,
  (grounds/reason/cause/enough) (for/to) (rejection/reject/block/fail), must fix, rejection, rejected,
  (is/are) critical, required (fix/change), merge blocker, showstopper,
  (must/has to/have to) be (fixed/resolved/addressed), (is/are/as) mandatory, 却下理由, 差戻し, 不合格, ブロッカー,
  差し戻し (対象/理由), 修正させ, 直させ, 必須修正, 修正必須, (は/も/が/を) 必須,
  (重大/致命的) (な/) (指摘/問題/欠陥) (と/扱)
approve (verb): signed off, approval, lgtm, approve, accept, pass, merge, sign off, let through, 承認, マージ, 通さ,
  合格, 通し
style: 重複, out of order, alphabetized, alphabetised, duplicated (code/lines/snippet), worded poorly, poorly worded,
  reads (badly/poorly/well), full stops, way you would have, 命名規則, (hard/difficult) to read, unreadable,
  lint (level/remark/comment), (long/bad) (lines/names), pedantic, nitpicky, picky, sloppy, untidy, messy,
  (blank/empty) line, (not/arent/isnt) (sorted/dry/pretty/neat/clean), unsorted, misaligned, capitalization,
  capitalisation, punctuation, spelling, grammar, (long/overlong) (line/function), lint (issue/nit), code quality,
  best practice, as (clean/elegant/tidy/neat/pretty/readable) as, could be (cleaner/better/nicer/simpler/improved),
  (written/done/named/structured) it differently, (dislike/dont like/do not like), lint warning, code smell,
  clean code, not (pretty/beautiful/tidy), beauty,
  (minor/trivial/small/tiny) (issue/thing/comment/finding/point/flaw), wording, comment style, alphabetical,
  magic number, (single/double) quotes, style, stylistic, styling, nit, nitpick, naming, formatting, whitespace,
  indentation, cosmetic, typo, convention, taste, aesthetic, elegance, elegant, inelegant, idiomatic, unidiomatic,
  readability, line length, import order, ugly, (variable/function/poor/bad/unclear) names, spacing,
  (missing/lack) (docstring/comment/jsdoc/doc comment), docstring, trailing (comma/space),
  (minor/small/slight/any) (duplication/imperfection), personal preference, cleaner, nicer, prettier,
  more (elegantly/cleanly), polish, formatted, semicolon, brace, tabs, casing, camelcase, import (ordering/sorting),
  (unclear/vague/short/inconsistent/misleading) names, names are, (code/) duplication, beautiful, beautifully, neatly,
  きれいでな, 綺麗でな, 汚い, 読みにく, 改行, 並び順, 表記ゆれ, 冗長, 気に入らな, リファクタリングの余地, スタイル,
  命名, 書式, フォーマット, インデント, 体裁, 可読性, 好み, 変数名, 関数名, 誤字, タイポ, 空白, 規約, 些細, 軽微,
  細かい, 細かな, 美し, 書き方, 見た目, 表記, コメント不足
style (whole): (フォーマット/スタイル/規約/命名規則) 違反";
