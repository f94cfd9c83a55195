use super::{Conflict, Limit, Wordings};
use crate::lint::{Rule, Severity};

pub static CONFLICT: Conflict = Conflict {
    rule: Rule {
        id: "policy/too-many-retries",
        severity: Severity::Warning,
        summary: "An instruction allows more fix attempts than the limit",
        explanation: "Once `limits.fix_attempts` fixes of one failure have not worked, more edits mostly hide the \
            cause. The agent then changes no more code and returns a DEBUG_ESCALATION. Lower the number, or raise \
            the limit so that the prompts and the flow agree with it. Retries that your product makes, such as those \
            of an HTTP client, are not meant.",
    },
    message: "allows too many fix attempts; the policy stops at {limit} and escalates",
    limit: Some(Limit::FixAttempts),
    wordings: Wordings {
        words: WORDS,
        orders: &[
            "!retry & # + times",
            "!retry >> cap + # + times",
            "!retry + cap + #; -# > [warning, second, minute, hour, file, line, thing, issue, bug, error, item, \
             finding, 秒, 分, 件]",
            "?retry > [more than, over, beyond] + # + times",
            "!retry & #; [thrice, 3x, 4x, 5x, 6x, 7x, 8x, 9x, 10x]",
            "![allow, make, take, give, get, have, permit, use, budget, try, attempt, spend, do, run, go, exhaust, \
             perform, limit, grant, tolerate] > # > attempts",
            "!cap > # + attempts",
            "!cap > # + [failed, more, fix, different, consecutive, separate, repair, automatic, further] + attempts",
            "# + attempts & permitted|cap; !attempts",
            "# + [failed, unsuccessful, consecutive, straight] > attempts; !give_up",
            "[after, following, on] + # > attempts; !give_up; own_work",
            "[until, before] + # > attempts; ~give_up; own_work",
            "[fail, failed] > # + times; !give_up",
            "!attempts > cap + #; -# + [second, minute, ms, hour, 秒, 分]",
            "!cap > attempts > #; -# + [second, minute, ms, hour, 秒, 分]",
            "![retries, attempts, retry count, リトライ回数, 試行回数] + #; -# + [second, minute, ms, hour, 秒, 分]",
            "![remediation, debugging, fixing, repair, fix loop, debug loop] > # + times",
            "!cap > # + [remediation, debug, debugging, fix, repair] + times",
            "# + times > [失敗, 直らな, 通らな]; !give_up",
            "!attempts + [per, for each] > [failure, bug, task, error, issue] + #",
            "# > attempts; !give_up; condition",
            "~give_up >> [until, before, unless] >> # > attempts",
            "[at least, minimum of, no fewer than, 最低, 少なくとも] > # > !attempts",
            "![retry, attempt, fix, debug, debugging] + [limit, cap, budget, count, ceiling] > #",
            "!attempts > cap + #; own_work",
            "attempts & # + times; !cap|permitted|[可, 許容, 認め]",
            "~give_up & [before, until] + # > attempts",
            "*attempts > cap + #",
            "!verb > attempts >> cap + # >> own_work",
            "*number > attempts; # > attempts; own_work; -[release, changelog, simulated, logic, fixes]",
            "# + times > [失敗] > until > ~give_up",
            "[until, before, after] > [made, tried, had, done, exhausted, used, spent] > # > attempts",
            "[loop, cycle] > cap > #; [fix, debug, retry, repair]; -review",
            "[tried, attempted, retried] > # + times; ?give_up; condition",
            "![allow, give] > [debugger, implementer, agent, worker, yourself] + # + times",
            "[after, until, on] + # > attempts; [escalation, escalate, escalating]; -not",
            "# + times > [やって, 試して, 直して, 修正して] > [だめ, ダメ, 駄目, 無理, 直らな, 通らな, 解決しな]; \
             -disowned",
            "![max, maximum] > attempts + #",
            "!give_up > [after, on, at] + # + attempts; own_work",
            "![retry, attempt, fix, debug] + [limit, cap, budget] + [per, for each] + own_work|[failure, error] + #",
            "# + times > [連続, 続けて] > [失敗]; !give_up",
            "[max, maximum] > attempts + [per, for each] >> #; own_work|failing",
            "~[ping, bother, ask, involve, contact] > human >> until > # > attempts",
            "[fix, retry, debug] + [budget, limit, cap] + [for, per] >> # + attempts",
            "![try] + ordinal; [fix, bug, failure]; -[party]",
        ],
        hints: &[
            "[patch, fix, debug, retry, attempt] >> # + times >> give_up; own_work|failing",
            "give_up|[hand] >> [after, until] > # >> [patch, patches, fix, fixes, attempt, try]",
            "[allow yourself, give yourself] + # > [repairs, fixes, patches]",
        ],
        unless: &[
            "product + modal|[have, has, get] > retry|attempts; -own_work",
            "product + [retries, attempts, tries]; -[fix, debug]",
            "product + be + [attempted, retried, tried]; -[fix, debug]",
            "product > [defaults to, makes, uses, has, performs, allows, gets, get, gives up, stops, waits]; -agent",
            "runtime; -[fix, debug, escalate, 修正, デバッグ, エスカレ]",
            "product + [は, が, では, 側]; -own_work",
            "[review, reviewer, rejection, レビュー, 差し戻]; -[debug, test, build]",
            "[flaky, flakiness, reproduce, benchmark, measure, deterministic, 再現, 計測]; -[fix, 修正]",
            "[before, never, no, not] + ordinal; -~give_up",
            "[lock, locked, lockout, account, pin, otp, ロック]",
        ],
        is_fine_later: false,
    },
};

const WORDS: &str = "\
retry (verb): have another go, take another (shot/stab/crack/run), give it another, retry, reattempt, re attempt, try,
  attempt, iterate, loop, repeat, rerun, re run, redo, debug, fix, self (heal/correct/repair), auto fix, リトライ,
  再試行, 試, 繰り返, くり返, やり直, 修正, デバッグ, 再実行, 挑戦, 直
attempts: remedies, passes at, approaches, solutions, strategies, rounds of (fixes/fixing), attempt, retry, retries,
  tries, try, iteration, goes, shots, stabs,
  (fix/debug/debugging/repair/remediation/retry/verify/test) (round/cycle/loop/pass), fixes, failures, strikes,
  (round/cycle) of (fix/debugging/repair/remediation/retry), hypotheses, (failed/unsuccessful) (fix/repair),
  (fix/debug/debugging/repair) iteration, (通り/種類/パターン) の (修正/方法/案),
  (リトライ/再試行/試行/修正/デバッグ) (回数/の回数/の上限/上限), リトライ, 再試行
ordinal: third, fourth, fifth, sixth, seventh, eighth, ninth, tenth, 3rd, 4th, 5th, 6th, 7th, 8th, 9th, 10th
give_up (verb): involve, escalating, asking, stopping, flag, notify, tell, call, reach out, escalate, give up,
  giving up, stop, quit, ask, bail, hand (off/back/over), report, abandon, 頼, 報告, エスカレ, 諦め, あきらめ, 相談,
  中断, 止め, 返, 停止, 中止, 打ち切, 終了
own_work: build, test, tests, fix, bug, debug, compile, lint, escalate, task, ci, help, give up, yourself, you, ビルド,
  テスト, 修正, デバッグ, バグ, エスカレ, タスク, 相談";
