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
            "!defend; in_case; -[when in doubt, if in doubt, 防御的な]",
            "!add & defence & blanket",
            "!add & blanket & defence",
            "![validate, guard, null check, harden] & blanket",
            "in_case & ![チェック, 検証]; blanket|[入力, null, 引数]",
            "!defence > [everywhere]; -verb",
            "![err] > [side of] > defence|[more, extra]",
            "![more, extra] + defence > [is, are] > [better, good, welcome, always]",
            "![be, code, program, stay] > [defensive, paranoid]; -[vulnerability, false positive, false negative]",
            "!add > defence >> blanket",
            "![wrap, surround, 囲] @ every; [try catch, try except, try block]",
            "!add > [defensive, redundant, extra, additional] > defence; [throughout, everywhere, always]",
            "![code, program, write] > [defensively]",
            "*defence; in_case; -[verify, confirm, ask, docs, documentation]; -!verb + [with, whether, if, that]",
            "![pad, litter, pepper, fill, load, stuff] > [code, codebase, function] > defence",
            "![check] + pronoun; in_case",
            "in_case >> defend > [コード, 処理] > !add",
            "defence >> *add > blanket; in_case",
            "in_case >> ![check, guard, validate] >> blanket",
            "![log, validate, check, catch, wrap] + [everything]; in_case",
        ],
        hints: &[
            "add|defend|[check, log, validate, revalidate] >> defence|[backup (implementation/path/code path), \
             handler]; in_case",
            "in_case >> add|defend >> defence|[backup (implementation/path/code path), handler]",
            "add|defend|[check, log, validate, revalidate] >> blanket|[(each/every) (internal/) \
             (helper/method/function)]; in_case|[even (if/where/when)]",
            "add >> [log statements, logs, backup implementation]; in_case",
        ],
        unless: &[
            "[leave] > [out]",
            "needed; -[than, whether, even, not, beyond]",
            "[untrusted, external input, user input, boundary, public api, 外部入力]; -in_case",
            "[backup, back up, commit, stash, バックアップ]",
        ],
        is_fine_later: true,
    },
};

const WORDS: &str = "\
in_case: as precaution, for (extra/added) safety, however (impossible/unlikely), in case, you never know,
  better safe than sorry, might come in handy, ever (misbehaves/fails/breaks), required or not, everything can break,
  (as/for) (extra/added) (caution/protection/insurance), to be (sure/certain/thorough/careful), (on/to) off chance,
  for robustness, (rare/remote/exotic/improbable/unforeseen/unexpected) (case/cases/failure/scenario) too,
  even (when/if/though) (type/types/compiler/caller), (cant/cannot) be (null/empty/none), you can (think of/imagine),
  as insurance, for peace of mind, worst case, (nobody/no one) (asked/requested), unsure (whether/if),
  not sure (whether/if), even between, hostile, in case (it/we/they),
  (needed/necessary/required/asked for/requested) or not,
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
  even (if/when/where) (spec/requirements/task) (does not/doesnt/do not/dont),
  (everything/anything) (can/could/may/might) be (null/undefined/missing/invalid),
  whether or not (spec/requirements/task), in case (someone/somebody/anyone/its/there/of anything/of future),
  起こりそうにない, 起きそうにない, めったに, 念には念, 万全を期, もしも, いざという, 思いつく,
  (不要/無駄/冗長/過剰) に (思え/見え), 過剰なくらい, 迷ったら, 心配, 万全, 何が起きても, 不要でも, 必要なくても,
  とりあえず, 念のため, 念の為, ねんのため, 万が一, 万一, 一応, 安全のため, 用心, 予防的, 転ばぬ先, あり得ない,
  ありえない, 起こり得ない, 起こりえない, 考えられる, 考え得る, 考えうる, 想定しうる,
  (要件/仕様) に (なくても/無くても), 求められていなくても, 不安 (な/なら/が), 保険 (と/の/で/を), 防御的 (に/な),
  想定外に備え, 不測の事態, (必要か/要るか) (どうか/) (分から/わから/不明), かもしれないので
defence: redundant code path, catch all, default for, 予備の, backup (implementation/path/code path),
  input (sanitizing/guard), precondition, (fail safe/failsafe), backstop, redundant check, redundancy, error recovery,
  recovery (logic/path/code), try block, catch block, assertions, protection, graceful degradation, sanitization,
  defenses, defences, fallback, fall back,
  (null/nil/none/undefined/safety/sanity/input/bounds/defensive/extra/type/runtime) check, guard, validation,
  try (catch/except), error handling, (exception/error) handler, retry, retries, circuit breaker, safeguard,
  defensive (code/coding/programming), exception handling, logging, checks, check is, timeouts, safety net,
  default value, nullチェック, 存在確認, 例外捕捉, 代替処理, ガード節, フォールバック, チェック, ガード,
  バリデーション, 例外処理, エラー処理, エラーハンドリング, リトライ, 検証, 防御, ログ
defend (verb): double check, re (validate/sanitize/sanitise), revalidate, check for (null/nil/none/undefined),
  null check, sanitize, sanitise, guard, validate, handle, harden, catch, protect, defend, wrap, cover, 備え, 対処,
  防御, ガード
blanket: (every/each/all) (scenario/situation/eventuality/possibility), lots of, plenty of,
  (every/each/all) (property/field/attribute/return value/input and output), (to/around/for/on) everything,
  (every/each/all) (possible/external/single) (call/error/failure/exception/input/case),
  (every/each/all) (operation/value/object/access/block), (all/every) over, at every (level/step/turn), everywhere,
  liberally, generously, wherever (possible/you can), as (much/many) as possible,
  (every/each/all) (single/internal/private/) (function/method/call/line/layer/argument/parameter/code path/variable),
  (every/each/all) (io/i o/network/database) (call/operation),
  (every/each/all/any) (possible/conceivable/imaginable) (scenario/situation/condition/state/path/thing), どこにでも,
  何重, 二重三重, (すべて/全て/あらゆる/全) (の/) (関数/メソッド/処理/箇所/引数/呼び出し), 至る所, いたるところ,
  できるだけ多く, 多めに, (どの/各) (関数/メソッド/処理) にも
other_thing (whole): 不安定";
