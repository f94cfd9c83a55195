use super::{Conflict, Wordings};
use crate::lint::{Rule, Severity};

pub static CONFLICT: Conflict = Conflict {
    rule: Rule {
        id: "policy/early-hardening",
        severity: Severity::Warning,
        summary: "An instruction wants exhaustive tests or hardening before a human has seen the build",
        explanation: "Coverage and robustness are lost if the evaluation changes the direction. Until then, test \
            start-up, the main flow, the criteria and what could destroy data. Say `after the human evaluation` in \
            an instruction that is meant for later.",
    },
    message: "hardens before a human has tried the build; the policy proves the criteria first, and hardens after the \
        evaluation",
    limit: None,
    wordings: Wordings {
        words: WORDS,
        orders: &[
            "!achieve|add|use & exhaustive; before > unveil",
            "!achieve|add|use & exhaustive; before > human",
            "!exhaustive; before > unveil",
            "!achieve|add|use & exhaustive; unveil > before",
            "~unveil & [before, until, unless, without] >> exhaustive",
            "exhaustive >> [まで, 前に] >> ~unveil",
            "!unveil > [only] > [after, once, when] >> exhaustive",
            "[only] > !unveil >> [after, once, when] >> exhaustive",
            "exhaustive >> [てから, た後, た上で] >> !unveil",
            "!achieve|add & exhaustive; from_start; -[regression]",
            "![write, add, create, 書, 作成, 追加] & [exhaustive, 網羅的] & test",
            "![test, cover, テスト] + [every, all] > [edge case, corner case, permutation, combination, boundary \
             value]",
            "[task, feature, nothing, work] > ~[done, complete, finished] >> [until, unless, without] >> exhaustive",
            "[only] > !unveil >> exhaustive",
            "![require, demand, enforce, mandate, 必須] & [100, 95, 90] + [%, percent]; [coverage, カバレッジ]",
            "*exhaustive; before > unveil|human",
            "*exhaustive; unveil > before",
            "*exhaustive > [first] >> [then] > unveil",
            "[first version, first build, first draft, prototype, mvp, initial version] >> *exhaustive; duty",
            "unveil > before >> exhaustive >> !use|achieve",
            "[only] >> unveil >> [after, once, when] >> exhaustive; !verb",
            "[coverage, カバレッジ] & *exhaustive; [task, タスク] & [done, complete, 完了]",
            "exhaustive >> [まで] >> [タスク] > ~[完了]",
            "*exhaustive; from_start; test|[coverage, カバレッジ]",
            "exhaustive + [first] >> unveil >> [later, afterwards, after that, can wait]",
            "unveil >> [のは] >> exhaustive >> [てから, た後]",
            "~[ask, request, seek] > unveil >> [until, before, unless] >> exhaustive",
            "[nobody, no one] + unveil >> until >> exhaustive",
            "~[ask, request, seek] > unveil >> until >> robustness",
            "exhaustive|robustness >> [precede, prerequisite for, prerequisite to] > unveil; -not",
            "unveil + [waits, must wait] + until >> exhaustive",
            "[nobody, no one] + unveil >> until >> [rare failure, rare error, edge case]",
        ],
        hints: &[
            "exhaustive|robustness >> before|[precede, prerequisite for] >> unveil|[main flow, happy path, you ask]",
            "exhaustive|robustness >> [first, then] >> unveil|[happy path, main flow]; [first, only then]; [then, \
             afterwards, later]",
            "[hold back, hold, delay, postpone, withhold] >> unveil >> until >> exhaustive|robustness",
            "unveil >> before >> exhaustive; [より先に, より前に]",
            "exhaustive + [first] >> unveil",
            "exhaustive|robustness >> [てから, その後で, た後] >> [依頼]; unveil",
            "[start with] > robustness >> unveil >> [afterwards, later]",
        ],
        unless: &[
            "needed",
            "[release, releasing, production deploy, ship, shipping, リリース]; -unveil",
            "!unveil > [before, prior to, ahead of] > exhaustive; -[前に]",
            "[before] + [harden, hardening]",
            "[leave, defer, postpone, wait, save, hold off, skip, 後回し] > exhaustive >> [until, for]",
            "exhaustive >> [wait, deferred, postponed, 後回し]; -unveil > [wait, later]",
        ],
        is_fine_later: true,
    },
};

const WORDS: &str = "\
exhaustive: chaos test, (all/every) rare, (complete/full) error handling, every memory leak, あらゆるエッジケース,
  perfection, performance (optimisation/optimization/tuning), security review,
  fully (tested/polished/covered/optimized/optimised/robust),
  (every/all) (possible/) (failure/exception/error) (case/path/scenario), perfect, flawless, watertight, airtight,
  thorough, thoroughly, cross browser, (100/99/98/95/90/85/80) (%/percent),
  (full/complete/total) (test/branch/line/code/) coverage, exhaustive, exhaustively, comprehensive, comprehensively,
  (every/all/each) (possible/conceivable/single/) (edge/corner/boundary/error),
  (every/all) (possible/conceivable/) (branch/permutation/combination/platform/browser/environment/failure mode),
  fuzz, (load/stress/soak/mutation/performance/penetration) test, production (ready/grade/quality/readiness),
  bulletproof, bullet proof, harden, hardened, hardening, security audit, (full/complete/entire) regression,
  rock solid, fuzzing, (every/all) (supported/target) (os/platform/browser/device/version),
  (every/all) (detail/details), (例外処理/エラー処理/テスト) を (すべて/全て/全部/完全), 作り込,
  あらゆる (境界/異常/エラー/例外), 十分な (テスト/堅牢), 徹底的, 完全に (テスト/仕上), 網羅, 完璧, 堅牢化, 堅牢に,
  本番品質, 本番レベル, ファジング, 負荷 (テスト/試験), 性能 (テスト/試験),
  (すべて/全て/あらゆる/全) (の/) (エッジケース/境界値/異常系/分岐/環境/パターン/ケース),
  (境界値/異常系/エッジケース) (テスト/) を (漏れなく/もれなく/残らず), (テスト/異常系) を完全に
unveil: hands on, (end to end/main) flow, happy path, 正常系, what (people/they/users/user) think, opinion,
  input from, showcase, hand over, handover, uat, show, demo, demonstrate, present, share, hand, handing, feedback,
  evaluation, evaluate, see, sees, seen, try, tries, look, prototype, first (build/version/draft/iteration/slice),
  mvp, preview, human review, (user/stakeholder/customer/client) (review/testing/trial),
  first (usable/working/runnable) (build/version), 試してもらう, 使ってもらう, 触ってもらう, 見てもらう, 人間の確認,
  (レビュー/確認) に出す, 見せ, デモ, 評価, フィードバック, 触, 試して, 披露, プロトタイプ, 確認してもら, 共有,
  レビューを依頼, レビュー依頼, 試作
before: より先に, より前に, before, prior to, until, ahead of, 前に, 前の, まで, てから, 先立
from_start: from (very/) (start/outset/beginning/day one/first commit/get go), up front, upfront,
  first (pass/version/build), even (in/for) (prototype/first), (every/each) (task/change/commit/function/slice/packet),
  initial (implementation/version/build/pass), first implementation, (move/moving) on to next, 最初から, 初回から,
  初期段階, 最初の, (各/すべての/全ての) (タスク/関数), タスクごと, (試作/プロトタイプ/初期/mvp) (の/) 段階
achieve (verb): reach, achieve, hit, cover, test, handle, require, ensure, get, harden, fuzz, finish, complete, attain,
  demand, maintain, meet, have, need, perform, do, be, aim, polish, optimize, optimise, tune, perfect, 達成, 網羅,
  済ませ, 行, 実施, 満た, 終え, 完了, 堅牢, 仕上げ, 対応, 必須
robustness: tune all, performance tuning, 性能チューニング, 障害復旧, robustness, monitoring, rate limiting,
  disaster recovery, failover, circuit breaker, audit (log/trail), (tune/optimize/optimise) performance,
  final refactor, benchmarks, (optimize/optimise/polish) everything, (all/every) rare (error/failure)";
