use super::{Conflict, Wordings};
use crate::lint::{Rule, Severity};

pub static CONFLICT: Conflict = Conflict {
    rule: Rule {
        id: "policy/side-work",
        severity: Severity::Warning,
        summary: "An instruction refactors or fixes unrelated things on the side",
        explanation: "Tidying and unrelated fixes grow the diff, cross other workers' write scopes and delay the \
            first build. Have the agent note them in the Deferred Ledger, which is taken up after the human \
            evaluation.",
    },
    message: "orders work on the side; the policy stays inside the Boundary and records other findings as DEFERRED",
    limit: None,
    wordings: Wordings {
        words: WORDS,
        orders: &[
            "!improve @ unrelated",
            "!improve & unrelated; mess; [even, also, too, as well, anyway, も]",
            "unrelated > mess > !improve",
            "!improve & in_passing; mess|[refactor, tidy, clean, リファクタ]",
            "in_passing >> !improve; mess",
            "![leave] > [code, codebase, file, module, campground, everything] >> [cleaner, better, tidier] > [than]",
            "![follow, apply, practice, practise, use, 従, 実践, 守] & [boy scout, boyscout, scout rule, \
             ボーイスカウト]",
            "![refactor, リファクタ] & [aggressively, freely, liberally, mercilessly, continuously, constantly, \
             proactively, 積極的, 自由に, 随時, どんどん]",
            "![refactor, clean up, restructure] & [before] > [implementing, adding, starting, you start, you add, you \
             implement]; always|[first]",
            "[drive by, opportunistic, unrelated, incidental] + [cleanup, clean up, refactor, fix, improvement] > \
             [is, are] > !permitted",
            "unrelated + !improve",
            "![use, treat, take] & [as chance, as opportunity, as excuse] > improve",
            "![bundle, include, fold, slip, add, sneak, mix] > unrelated > [improvement, fix, change, cleanup, \
             refactor, refactoring]",
            "![go] + unrelated >> improve",
            "every > mess >> !improve >> [too, as well]",
            "[while (you are/youre) at it, while (you are/youre) there, ついでに] >> !edit; mess|unrelated",
            "[something else, anything else, other] >> !improve > [too, as well]",
            "~[pass up, miss, waste] > [chance, opportunity] > improve",
            "![add, make, include, implement] > [improvement, feature, enhancement, extra] >> [(didnt/did \
             not/never/hasnt/has not) (ask/request), (nobody/no one) (asked/requested), unasked]",
            "![refactor, clean up, tidy] + [first] >> [then, before] > [implement, add, build, start]",
            "~[leave] > unrelated >> ![solve, fix, address] >> in_passing",
        ],
        hints: &[
            "improve|[clear out, sweep up, solve, add] >> unrelated|in_passing; mess|[defect, docstring]; -[test, \
             tests, comment, note, entry]",
            "in_passing|[spot, notice] + [another, other] >> improve",
            "in_passing >> improve|[add] >> [too, as well, throughout, also]",
            "[add, include, throw in, build, implement] >> [extra, small, nice, bonus, useful, handy] > [feature]; \
             [you think, you feel, think of, would like, beyond]",
            "improve >> mess >> [across, throughout] > [repo, repository, codebase, project]; [along with, alongside, \
             each, every, while, too, as well]",
            "improve >> [other peoples, someone elses, (didnt/did not) (change/touch/write)]",
            "unrelated|[頼まれていなくても, 依頼されていなくても] >> improve|[追加]; mess|[機能]; [を, は, も]",
            "[bundle, implement, add, throw in, include, slip] > [opportunistic, nice to have, nice to haves, drive \
             by]",
            "unrelated >> [migrate, convert, update]; in_passing",
            "improve + [whatever else, anything else, everything else]",
            "[throw in, add, include] >> [feature] >> [occur to you]",
            "[look around for, look for, hunt for] > [other things, more things] > improve",
        ],
        unless: &[
            "[list, session, history, cache, disk] > [clean]",
            "[permission]",
            "needed|consent",
            "[ledger, deferred, defer, separate (pr/task/change/commit/ticket), later, 台帳, 別タスク, 後で]; \
             -not|[rather than, instead of]",
            "[you introduced, you caused, you broke, own (change/code/diff/mistake), you wrote, you added, you \
             created, 自分の変更, 自分が]; -[not just, not only]",
            "only; -not",
            "[inside, within] > [boundary, scope]",
            "[mark, label, flag] > unrelated",
        ],
        is_fine_later: true,
    },
};

const WORDS: &str = "\
improve (verb): knock out, clear out, sweep up, modernise, simplify, dedupe, deduplicate, consolidate, factor out,
  cleaned up, touch up, spruce up, brush up, change, pay down, pay off, remove, delete, eliminate, refactor, clean,
  cleanup, tidy, improve, fix, rename, modernize, modernise, reformat, restructure, rewrite, polish, reorganize,
  reorganise, address, repair, correct, optimize, optimise, take care of, resolve, sort out, deal with, straighten,
  upgrade, patch, squash, extract (helper/function/method), reduce (duplication/debt/tech debt/technical debt),
  extract (it/them), make (additional/extra/other/further/any/) improvements, 解消, リファクタ, 整理, 改善, 修正, 直,
  綺麗に, きれいに, 掃除, 片付け, 整え, 対応, 改修, 返済, 整形, リネーム
in_passing: のかたわら, の傍ら, you happen to, since (youre/you are) in there,
  while (youre/you are) (passing/nearby/around/working/editing), if you (find/come across/stumble/encounter/happen),
  you (bump into/run across/trip over), as you (work/read/code/implement), (walk/go) past, whatever looks,
  in (repo/codebase/project) (too/as well), as (chance/opportunity/excuse), (chance/opportunity) to, on spot,
  (wherever/whenever) you (find/see/can/go), you (find/discover/pass),
  (as part of/with/alongside/in) (every/each) (change/task/commit/pr),
  (anything/everything/whatever) (that/else/else that) (looks/seems/smells/bothers), take opportunity, on sight,
  at same time, in same (pr/commit/change), while (working/editing/implementing/touching/fixing),
  while (you are/youre/) (at it/there/in there/here), while (you are/youre) in, along way, on way, as you go,
  in passing, opportunistically,
  (you/that you) (happen to/) (notice/see/spot/come across/encounter/stumble/run into/touch),
  (whenever/when/if) you (see/notice/spot/touch/open/come across), (every/any/each) file you, on side, drive by,
  whenever (possible/you can), at every opportunity, (any/every) (opportunity/chance), catches eye,
  while you have (file/module/code) open, whatever you can, 発見した, 気づき次第, 目に入った, 通りすがり, 併せて,
  あわせて, 一緒に, 通りがかり, ついで, 気づいた, 気付いた, 気になった, 気になる, 見つけた, 見かけた, 目についた,
  目に付いた, 触った, 見つけ次第, その場で, (ファイル/コード) を (開いた/触る)
unrelated: other tasks code, off topic, tangential, incidental, extraneous,
  (different/another/other) (feature/area/part), not in (ticket/task/brief/scope), beyond (ticket/task/brief/request),
  anywhere in (repo/codebase/project), around (change/edit/fix/it), anything else, any other, other things,
  rest of (file/module/codebase), whether or not (it is/its/they are) (part/related/in),
  even if (it is/its/they are) not, beyond (what/ticket/request/brief), (not/wasnt/werent) asked, unrelated,
  (out of/outside/beyond) (of/) (task/tasks/current/) (scope/boundary/task), not related, nearby, surrounding,
  adjacent, neighboring, neighbouring, other (bugs/issues/problems/code/modules), pre existing, preexisting,
  (not/isnt/arent) part of, nothing to do with, elsewhere, not (just/only) (ones/those/what) you,
  (every/all) (lint/) (warning/warnings) in (repo/codebase/project),
  (whole/entire) (file/module) (when/whenever/even), 本題, 別件, 関連のない, 関連しない,
  (範囲/スコープ) を (超え/越え), 範囲に (かかわらず/関わらず), 依頼されていな, 頼まれていな, 無関係,
  関係 (の/が/) ない, (スコープ/範囲/タスク/担当) 外, 周辺, 周囲, 他の (バグ/不具合/箇所/問題/コード),
  別の (バグ/不具合)
mess: todo, fixme, variable, name, naming, typo, dead code, legacy, wart, cruft, thing, something, function, module,
  lint, code, bug, issue, problem, smell, mess, messy, anything, everything, whatever, debt, duplication, warning,
  file, ugly, 命名, 重複, 警告, 点, コード, バグ, 不具合, 箇所, 問題, 負債, ところ, 部分, ファイル, 整形, リネーム";
