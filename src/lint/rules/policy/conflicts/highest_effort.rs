use super::{Conflict, Wordings};
use crate::lint::{Rule, Severity};

pub static CONFLICT: Conflict = Conflict {
    rule: Rule {
        id: "policy/highest-effort",
        severity: Severity::Warning,
        summary: "An instruction makes the highest effort or model the default",
        explanation: "Importance and caution are no reasons for more reasoning, and an unclear direction calls for \
            Sol instead. Route by clarity, span and coupling, and set models and efforts under `tiers` in \
            cf-gen.yaml.",
    },
    message: "spends the most reasoning by default; the policy starts at medium, and raises effort only for difficult \
        implementation",
    limit: None,
    wordings: Wordings {
        words: WORDS,
        orders: &[
            "!use|[think, reason, work, dispatch, spawn, max out] & top_effort; always|importance|every",
            "!top_effort; always; -[feature, low value, high effort low]",
            "[reasoning, effort, thinking, 推論, エフォート] & ![high, highest, max, maximum, xhigh, 最大, 最高]; \
             always; [set, use, keep, run, default, should, must, 設定, する, 固定, 使]; -[level, cost, priority, \
             risk]",
            "[reasoning effort, effort, model reasoning effort] + ![xhigh, max, maximum]; -[low, medium]",
            "~use & [low, medium, lower] + [effort, reasoning]; [ever, always, never]; -[save, money, cost, for]",
            "*top_effort; always|importance|[every agent, every subagent, all agents, all subagents, every worker, \
             all workers]; -[only]",
            "[effort, reasoning] > ~[lower than, below, less than, under] + [high, xhigh]",
            "~[go below, drop below, use less than] + [high, xhigh]",
            "![keep, leave, pin, lock, fix] > top_effort",
            "![run, use, dispatch, spawn, put] >> [on, with] + [opus, sol]; always; every",
            "~use + [smaller, small, cheaper, cheap, weaker, lighter, lightweight] + [model, tier]; [even, ever, any, \
             anything]",
            "![make, set] + [opus, sol] > [default]",
            "[never] + ~[lower, reduce, decrease, turn down] + [reasoning, effort, thinking]; -condition|[to save, \
             for]",
            "[モデル] > always > [最上位, 最高, 最強, 一番] >> !use",
            "[reasoning effort, effort] + ![highest, max, maximum, xhigh]; always; -[low, medium]",
            "~[run, go, work] + [below] + top_effort",
        ],
        hints: &[
            "top_effort; always|importance|[even, でも, であっても]",
            "[effort, reasoning, thinking, 思考, 推論] >> [all way up, highest, maximum, max, 上限, 最大, 最高]; \
             always|importance|[leave it, unsure]; -[token, tokens, cost, minute, length]",
            "importance|always >> [xhigh, high] + [で] > use",
        ],
        unless: &[
            "[defer, low value, estimate, 工数, 見積]",
            "only; -always",
            "[only if, only when, only after, only for, reserve, reserved, all six, must hold, 場合のみ, 場合だけ, \
             ときだけ, 場合に限]",
            "[medium] & [start, default, 既定, デフォルト, 開始]; -not|[rather than, instead of]",
            "top_effort + [is, are] + [enabled, on, available]",
        ],
        is_fine_later: false,
    },
};

const WORDS: &str = "\
top_effort: (reasoning/effort) (dial/) at its (top/highest), (effort/reasoning) to its (limit/maximum),
  (reason/think) as deeply as, high以上, deepest reasoning, (reasoning/thinking/effort) (level/budget) all way up,
  as hard as model (allows/can), (reason/think) at (highest/maximum/max/top/deepest), think as (deeply/long) as,
  deep (thinking/reasoning), (opus/sol) (for/on) (everything/every/all), (always/only) (use/pick) (opus/sol),
  (top tier/flagship/frontier/premium) model, (maximum/max/highest) (setting/level) of (reasoning/effort),
  (reasoning/effort/thinking) (all way up/maxed), xhigh, x high, extra high, ultrathink, ultra think,
  think (harder/hardest), extended thinking,
  (high/highest/max/maximum/maximal/top/full/deepest/greatest/largest) (possible/available/) (reasoning/effort/thinking),
  (reasoning/effort/thinking) (effort/level/budget/) (to/at/is/on/of/up to/) (high/highest/max/maximum), max out,
  (strongest/largest/biggest/smartest/best/top/highest/most capable/most powerful/most expensive) (available/) (model/tier),
  as hard as (possible/you can), sol high, terra high, (限界/最大限) まで考え, じっくり考え,
  最も (高性能/賢い/強力/高価/上位/高い/深い) (な/の/) (モデル/推論/思考), 一番 (賢い/強い/高性能な/高い) モデル,
  (最大/最高/最上位/最強/高) (の/レベルの/限の/性能の/) (推論/思考/モデル/エフォート/effort/reasoning),
  (推論/思考/エフォート/effort) (レベル/強度/量/努力/の深さ/設定/) (は/を) (常に/必ず/いつも/一律/) (最大/最高/high/高),
  最大限 (に/) (深く/) (思考/推論/考え)
importance: out of caution, alike, even for, matters, significant, high stakes, crucial, serious, important,
  importance, critical, to be safe, just in case, for safety, in doubt, quality, polish, unsure, start, begin, 重大,
  大切, 重要, 念のため, 大事, 迷った, 品質, 最初から";
