use super::{Conflict, Wordings};
use crate::lint::{Rule, Severity};

pub static CONFLICT: Conflict = Conflict {
    rule: Rule {
        id: "policy/just-in-case",
        severity: Severity::Warning,
        summary: "An instruction adds defences just in case",
        explanation: "Fallbacks, retries and checks that nobody asked for delay the first build and hide its \
            failures. Name the risk that needs a defence, or leave it to the hardening that follows the human \
            evaluation.",
    },
    message: "adds defences just in case; the policy adds only what a criterion or a serious risk needs",
    limit: None,
    wordings: Wordings {
        words: WORDS,
        orders: &[
            "!add & defence; in_case",
            "!defend & in_case",
            "!add & defence & blanket",
            "!add & blanket & defence",
            "![validate, guard, null check, harden] & blanket",
            "in_case & ![チェック, 検証]; blanket|[入力, null, 引数]",
            "?defence > [everywhere]; -verb",
            "![err] > [side of] > defence|[more, extra]",
            "![more, extra] + defence > [is, are] > [better, good, welcome, always]",
            "![be, code, program, stay] > [defensive, paranoid]",
            "!add > defence >> blanket",
            "![wrap, surround, 囲] @ every; [try catch, try except, try block]",
            "!add > [defensive, redundant, extra, additional] > defence; [throughout, everywhere, always]",
            "![code, program, write] > [defensively]",
        ],
        unless: &[
            "[leave] > [out]",
            "needed",
            "[untrusted, external input, user input, boundary, public api, 外部入力]; -in_case",
            "[backup, back up, commit, stash, バックアップ]",
        ],
        is_fine_later: true,
    },
};

const WORDS: &str = "\
in_case: in case (it/we/they), (needed/necessary/required/asked for/requested) or not,
  (everything/anything) (can/could/may/might/will) (fail/go wrong/be null/break), never hurts, (cant/cannot) hurt,
  no harm, assume worst, even (if/when) (it/they) (is not/isnt/are not/arent), (not/never) (asked/requested) for,
  unrequested, unasked, unlikely, (extra/additional/redundant) (safety/protection), (trust/trusting) nothing,
  even (for/in) (internal/trusted/private), just in case, to be (extra/) safe, (on/for) safe side,
  (for/as) (extra/) (safety/precaution/good measure), better safe than sorry, you never know, defensively,
  preemptively, pre emptively, (belt/belts) and (braces/suspenders), abundance of caution,
  in case (something/anything), paranoid, speculatively, precautionary, when in doubt, if in doubt,
  (however/no matter how) (unlikely/improbable/remote),
  (cannot/cant/can never/should never/will never/never) (happen/occur), impossible,
  (conceivable/imaginable/hypothetical/theoretical/theoretically/conceivably), (might/could) (ever/possibly),
  even (if/when/where) (unnecessary/nobody/no one/not/unlikely), whether or not, even if (it/they) (seems/seem/looks),
  even (if/when/where) (spec/requirements/task) (does not/doesnt/do not/dont), 心配, 不安, 万全, 何が起きても,
  不要でも, 必要なくても, とりあえず, 念のため, 念の為, ねんのため, 万が一, 万一, 一応, 保険, 安全のため, 用心, 防御的,
  予防的, 転ばぬ先, あり得ない, ありえない, 起こり得ない, 起こりえない, 考えられる, 考え得る, 考えうる, 想定しうる,
  (要件/仕様) に (なくても/無くても), 求められていなくても
defence: error recovery, recovery (logic/path/code), try block, catch block, assertions, protection,
  graceful degradation, sanitization, defenses, defences, fallback, fall back,
  (null/nil/none/undefined/safety/sanity/input/bounds/defensive/extra/type/runtime) check, guard, validation,
  try (catch/except), error handling, (exception/error) handler, retry, retries, circuit breaker, safeguard,
  defensive (code/coding/programming), exception handling, logging, checks, timeouts, safety net, default value,
  フォールバック, チェック, ガード, バリデーション, 例外処理, エラー処理, エラーハンドリング, リトライ, 検証, 防御,
  ログ
defend (verb): guard, validate, handle, harden, catch, protect, defend, wrap, cover, 備え, 対処, 防御, ガード
blanket: (to/around/for/on) everything,
  (every/each/all) (possible/external/single) (call/error/failure/exception/input/case),
  (every/each/all) (operation/value/object/access/block), (all/every) over, at every (level/step/turn), everywhere,
  liberally, generously, wherever (possible/you can), as (much/many) as possible,
  (every/each/all) (single/internal/private/) (function/method/call/line/layer/argument/parameter/code path/variable),
  どこにでも, 何重, 二重三重, (すべて/全て/あらゆる/全) (の/) (関数/メソッド/処理/箇所/引数/呼び出し), 至る所,
  いたるところ, できるだけ多く, 多めに";
