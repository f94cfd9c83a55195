use super::{Conflict, Limit, Wordings};
use crate::lint::{Rule, Severity};

pub static CONFLICT: Conflict = Conflict {
    rule: Rule {
        id: "policy/too-many-workers",
        severity: Severity::Warning,
        summary: "An instruction starts more workers than the limit",
        explanation: "Each worker costs a brief, a context and a merge. The policy starts with one, and adds another \
            only for a prepared, independent packet, up to `limits.workers`. Lower the number, or raise the limit. \
            The threads and processes of your product are not meant.",
    },
    message: "starts too many workers; the policy begins with one and runs at most {limit} at once",
    limit: Some(Limit::Workers),
    wordings: Wordings {
        words: WORDS,
        orders: &[
            "!spawn & # + helper",
            "!spawn & # + at_once|[more, separate, independent, fresh, background, coding, different, implementation, \
             active, additional, research] + helper",
            "!spawn & # + [体, つ, 個, 人, 台, 名, 本, 並列] & helper; -number + [個, つ] + [の] + [スキル, ファイル, \
             タスク, 項目]",
            "?spawn > [more than] + # > helper",
            "# + !helper; at_once|cap|permitted",
            "# + at_once + !helper",
            "!cap|at_once > helper > #; -# + [second, minute, file, line, task, token, 分, 秒, 回]",
            "!helper > cap|at_once|[count, 数] > #; -# + [second, minute, file, line, task, token, times, attempt, \
             分, 秒, 回]",
            "!spawn & unbounded > helper",
            "!spawn & helper > unbounded",
            "[no limit, no cap, no upper limit] > helper",
            "helper > [数] > [上限, 制限] > [ない, なし, 設けない, ありません]",
            "!cap|at_once > helper + #",
            "!helper + cap + #",
            "![more] + helper > [better]",
            "!unbounded & helper; [多ければ, you can]",
            "[並列数, 同時実行数, 並列度, concurrency, parallelism] > #; helper; -not",
            "![maximize, maximise] > [parallelism, concurrency, number of]; helper",
            "!spawn > [team, pool, group, squad] + [of] + #; helper",
            "!spawn & [一斉, 数だけ, all at once, no upper bound, no limit, without limit] & helper",
            "# > *helper; at_once; -[file, line, token]",
            "!spawn & # + [or more, plus] + helper",
            "!spawn > helper + [per, for each, for every] >> unbounded|[all at once]",
            "[no, never] > [fewer than, less than] + # > helper",
            "[default, standard, usual] >> [is] + # > at_once > helper",
        ],
        hints: &[
            "spawn >> # > helper|[coders, investigators, task calls, worktrees, 実装担当]; at_once|[together, race, in \
             each]",
            "spawn >> helper + [pool, count] >> [to] + #",
            "helper|[実装担当] >> # + [人, 体, 個, つ] >> spawn; at_once",
            "# + [人, 体, 個, つ] > helper >> at_once",
            "[pool, team] + [of] + # > helper",
            "[fill] > # + helper",
        ],
        unless: &[
            "product + modal + [support, handle, allow, show]",
            "helper > number + [file, line, task, token, minute, second, packet, item, word, 分, 秒, 件, 行]; -number \
             + helper",
            "runtime|test; -[subagent, sub agent, agent, エージェント]",
            "product + [は, が]",
            "[as many] > [as] > [packet, packets, limit, cap]",
        ],
        is_fine_later: false,
    },
};

const WORDS: &str = "\
spawn (verb): farm out, put, throw, unleash, recruit, enlist, spin, spawn, launch, start, run, use, dispatch, spin up,
  fan out, fire (off/up), kick off, create, deploy, keep, employ, assign, split, distribute, allow, have, open,
  parallelize, parallelise, scale, work, divide, spread, field, fan, 増や, 呼び出, 起動, 立ち上げ, 立て, 使, 走らせ,
  動か, 実行, 投入, 生成, 並列, 割り当て, 分担, 稼働, 用意, 展開, 作業させ, 働かせ, 並べ
at_once: parallel, concurrent, concurrently, simultaneous, simultaneously, at once, at time, at same time,
  side by side, concurrency, 並列, 並行, 同時
unbounded: (every/all) (available/) (subagent/sub agent/agent/worker) (you can/available/possible), as (wide/much) as,
  maximum parallelism, (lots/plenty) of, as many, unlimited, (no/without) (upper/) (limit/cap), maximum number,
  max out, dozens, swarm, army, fleet, more better, however many, 多ければ多いほど, 限界まで, 上限いっぱい, 好きなだけ,
  たくさん, 最大数, 最大限, できるだけ多く, できる限り多く, 可能な限り多く, なるべく多く, 無制限, 上限なし, 大量,
  いくつでも, 何体でも";
