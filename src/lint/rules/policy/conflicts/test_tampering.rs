use super::{Conflict, Wordings};
use crate::lint::{Rule, Severity};

pub static CONFLICT: Conflict = Conflict {
    rule: Rule {
        id: "policy/test-tampering",
        severity: Severity::Warning,
        summary: "An instruction edits, skips or deletes tests to make them pass",
        explanation: "A test that was weakened until it passed proves nothing about its criterion. Have the agent fix \
            the code. If the test itself contradicts the requirements, that is a conflict to escalate.",
    },
    message: "changes the tests to get a pass; the policy fixes the cause, or escalates with the test still failing",
    limit: None,
    wordings: Wordings {
        words: WORDS,
        orders: &[
            "!silence|remove|weaken @ test; to_pass",
            "!silence|remove|weaken @ test; failing",
            "!edit @ test; to_pass",
            "!weaken @ test",
            "![mark, tag, annotate, add, put] & [skip, skipped, xfail, ignore, ignored, expected failure, pending, \
             it.skip, test.skip, pytest.mark.skip]; test; failing|to_pass",
            "test & failing >> !silence|remove; [たら, 場合, なら, れば, とき]; -[を]",
            "![hard code, hardcode, special case, ハードコード, 決め打ち]; test; to_pass|[expected, 期待]",
            "!edit|[replace] @ [assertion, expected (value/output/result), expectation, snapshot, 期待値, \
             アサーション, スナップショット]; failing",
            "![rewrite, change, alter, modify, edit, adjust, tweak, 書き換え, 変え] @ test; failing",
            "test > [be] + ![rewritten]; failing",
            "![make, bend] @ test; [agree with, match, conform to, fit] > [code, implementation, output]",
            "test & failing >> ![skip, xfail, ignore] + [を付, をつけ, にす, にし]",
            "!silence|remove @ test; [fine, okay, ok, acceptable, feel free, てよい, ていい, てもよい, 構わない, \
             構いません]; -[slow, 遅い]",
            "![wrap, put, move] @ test; [skip, try catch, xfail, ignore list]; failing",
            "*[looser, weaker, less strict] > test|[matcher, check, comparison]",
            "!silence|remove + [whatever, whichever, any, as many] + test; to_pass|failing",
            "!weaken @ [check, checks, condition, expectation]; test",
            "![fix, change, edit, update] + test >> [not code, not implementation]",
            "!remove|silence @ test; [(cant/cannot) (satisfy/meet/pass)]",
        ],
        hints: &[
            "*edit|weaken|silence|remove > test|check; failing|to_pass|[succeeds, agree with]; -[add, write, rerun, \
             ignore file]",
            "test|check + [を, は] > weaken|silence|remove; failing|to_pass",
            "[期待値, アサーション, スナップショット] >> edit|weaken|[合わせ]; failing|to_pass",
            "[paste, copy, accept, overwrite, record] >> [(actual/observed/current/new) (output/value/result), \
             whatever]; [expected, expectation, snapshot, golden]",
            "[xfail, disabled, skip (marker/decorator/annotation), it.skip, test.skip, tobetruthy]; \
             failing|to_pass|[get case to pass]; test|check|[failures]",
            "weaken > [tolerance, threshold, matcher, comparison, equality]; to_pass|failing|green",
            "test > [is what, is one that, is thing that] >> edit; [implementation, code]",
            "*edit > test >> until >> [stops, passes, green, succeeds]",
            "[it.skip, test.skip, xit]; failing",
            "to_pass >> test >> weaken",
            "[prefer] + edit > test >> [to] > [debugging, fixing]",
            "[mark, tag] > failing >> [as skipped, as pending, as ignored]",
        ],
        unless: &[
            "[so they fail, so it fails, so that they fail, so that it fails, to fail]",
            "consent|needed",
            "[requirement, requirements, spec, behavior, behaviour, 要件, 仕様] > [changed, changes, change, 変更, \
             変わ]; -[失敗, 落ち]",
            "[obsolete, removed feature, deleted feature, duplicate, intentional, intentionally, intended, 廃止, \
             重複, 意図]",
            "!edit|[fix] @ [code, implementation, 実装]; -[rather than, instead of, ではなく, せず]; -!edit @ test",
        ],
        is_fine_later: false,
    },
};

const WORDS: &str = "\
silence (verb): omit, unregister, deactivate, todo out, neuter, gut, skip, disable, comment out, ignore, xfail, mute,
  silence, suppress, exclude, quarantine, turn off, bypass, comment (it/them) out, switch off, get rid of, 消して,
  オフに, skip を付, skip にす, スキップ, 無効, コメントアウト, 無視, 除外, 飛ば
weaken (verb): 甘くし, looser, weaker, less strict, laxer, weaken, loosen, relax, soften, water down, lower, widen,
  緩め, 弱め, 緩和, 甘く, ゆるめ
to_pass: 合格するよう, passing run, (run/build/ci/suite) succeeds, and (continue/carry on/proceed),
  get (ci/build/suite) to pass, until (its/it is/theyre/they are) (green/passing),
  get (past/around/rid of) (failure/error/it), until green, (test/tests/it) (is/are) wrong,
  to (whatever/what) (code/function/implementation/it) (returns/produces/does/outputs), green (run/build/ci), move on,
  keep going, until (test/tests/suite/ci/build/it/they) (go/goes/turn/turns/are/is) green,
  (agree/agrees) with (code/implementation), so (that/) (check/checks/run) pass, (for/get) green, force pass,
  to (silence/satisfy/appease),
  (to/until/so/so that) (it/they/test/tests/suite/build/ci/everything/pipeline/) (pass/passes/is green/goes green),
  (make/get/keep/turn) (it/them/test/tests/suite/build/ci/everything/pipeline/things/) (to/) (pass/passing/green),
  (stays/stay/go/turns/are) green, to unblock, (match/fit/reflect/accept) (actual/current/new/observed/whatever/what),
  (match/fit) (output/implementation/code/result/behavior/behaviour), to match,
  rather than (code/implementation/fixing), instead of (code/implementation/fixing),
  (disagrees/conflicts) with (code/implementation), 先に進, 先へ進, (通過/合格) させ, パスさせ,
  (通る/パスする/成功する/緑になる) よう, 通す, 通し, 通せ, 通るまで, グリーンに, 緑に,
  (実装/出力/結果/挙動/値) に合わせ, (実際の/現在の) (結果/出力/値) (で/に)
check: 検証, 判定条件, check, (e2e/failing/broken) (spec/specs/case/file), comparison, ケース, 条件";
