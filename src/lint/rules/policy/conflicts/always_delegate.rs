use super::{Conflict, Wordings};
use crate::lint::{Rule, Severity};

pub static CONFLICT: Conflict = Conflict {
    rule: Rule {
        id: "policy/always-delegate",
        severity: Severity::Warning,
        summary: "An instruction delegates every task",
        explanation: "A brief can cost more than the work. The parent works directly when it has the context or the \
            job is short, and delegates concrete packets that fit a tier.",
    },
    message: "delegates whatever the task; the policy delegates only when that lowers the total cost",
    limit: None,
    wordings: Wordings {
        words: WORDS,
        orders: &[
            "!delegate; always",
            "*delegate @ every; -[operation, artifact, to tool, to script]",
            "helper + [に, で, へ, を] & !hand; always; -[含め, 目的, 情報, 伝え, 条件, 文脈, コンテキスト, モデル, \
             パケット, 成果物, 結果, 出力]; -helper + always",
            "!hand > helper; always; -[tell, brief, context, include, goal, criteria, model, tier, effort, packet, \
             fragment, only]; -!hand @ [fact, file, path, instruction, name, scope]; -# + helper; -[with] + always",
            "!hand > every > [work, implementation, coding, edit, code] > helper",
            "!hand > [fresh, new, separate, dedicated, own] > helper > [per, for each, for every] > [task, step, \
             file, change, edit]",
            "every > [task, change, edit, step] > ![gets, needs, requires, goes to, deserves] > helper",
            "~code_work & itself; helper|delegate|orchestrator; -[present, read, tell, ask, talk, call]",
            "~[write, implement, edit, code, touch] > [code, anything, any code, files, work] > [yourself]",
            "orchestrator > ~code_work > [code, anything, files, implementation]",
            "orchestrator > [only] > ![delegate, coordinate, orchestrate, dispatch]",
            "orchestrator & [実装, コード] & ~code_work; [一切, 決して, 絶対, 自分, 直接]",
            "[delegation, 委譲] > ![mandatory, required, compulsory, 必須]",
            "!hand & [to, by, through, via] + helper; always; -[brief, context, goal, criteria, model, tier, effort, \
             packet, fact, file, path, instruction, scope]",
            "always > ![go to, goes to, go through, belongs to, belong to] > helper",
            "orchestrator & [コード, 実装] + ~[書, 行, し, 触]",
            "~[do, perform] > [work, anything, implementation, coding] > [in] > orchestrator",
            "orchestrator + ~[never, does not, doesnt, must not] > [implement, code, write code]",
            "orchestrator > ~[implement, implements, code, codes]; -condition|only|preposition",
            "!hand > helper >> [rather than, instead of] >> itself",
            "[すべて, 全て, 全部] & !delegate; -product + [は, が]",
            "~[implement, code, write] + [anything, code, any code] + itself",
            "orchestrator >> ~[write code, edit files, touch code, implement, write any code]; -condition|[outside, \
             that, same]",
            "[only] + ![orchestrate, coordinate, delegate]; orchestrator|[you]; -condition",
            "helper > *hand; always; -[inherit, return, report, follow]; -hand + [goal, brief, context, model]; [be \
             used, be spawned, be launched, used for, 経由]",
            "[only job, sole job, only role, job is only] > delegate|[orchestrate, coordinate]",
            "[do no] > [implementation, coding, work] > itself",
            "~[do, make] + [work, task, implementation, coding, anything, any work, changes, edits] + itself",
            "[すべて, 全て, 全部] > helper + [に, へ, 経由] > !hand; -[含め, 情報, 伝え, 履歴, 渡, 共有]",
            "always > helper + [が] > ![行, 担当, 実装, 実施]; [実装, 作業, 編集]",
            "helper + ![do, does, handle, write] + [all, every, everything] > [work, coding, code, implementation, \
             task, edit, change]",
            "~[implement, code, write, edit, do, make] > [in, from] + orchestrator; helper|delegate|[anything, any]",
            "always >> helper + [を] > !hand; [修正, 変更, 作業, タスク]; -[含め, 目的, 情報, 伝え, モデル, パケット]",
            "[only, purely, solely, limited to, exclusively, nothing but] > *[dispatcher, delegating, delegation, \
             coordinator, orchestrating]; helper|[you, role]; -condition",
            "[task, work, change, edit, implementation] > [never] > [inline, directly, in (main/parent)]; helper",
            "[自分では, 自分で, 自身では, 自らは] > ~code_work; -condition|product|[判断, 勝手, 要件, 仕様]; [実装, \
             コード]",
            "[作業, 実装, 編集] > [一切] >> [ず, ない] >> helper",
            "[実装, 作業, 編集] + [は] > helper + [の仕事, の役割, が担当, が行]; -condition",
            "helper + ![do, does, handle] + [everything]",
            "[all] > [work, coding, implementation] + [goes, go] + [through, to] > helper; -[if, when, that]",
            "[delegation] + [is] + [mandatory, compulsory, required]; -not|only|condition",
            "[all] >> [must] + ![go through] > helper",
            "[first (move/action/step) is to] + hand >> helper; [whatever, any, every, always]",
        ],
        hints: &[
            "[assign, hand, pass, give, send, route, spin up, spawn, dispatch] >> helper; [even (if/when), whatever \
             (user/human) asks, first (action/move), any (prompt/request)]; -[brief, context for, model, effort]",
            "[all, every, even] >> [be] + hand|delegate > helper; -[brief with, model, effort]",
            "*delegate > [each and every, every (job/task/change), everything]",
            "[each, every] >> [its own, their own] + helper; always|[however]",
            "[hand, give, assign, send] + [even] >> helper",
            "[even (if/when)] >> [brief] + helper >> [do it]",
        ],
        unless: &[
            "~delegate; -!hand > helper",
            "only + condition",
            "[only if, only when, optional, worth, cheaper, 場合のみ, 場合だけ, ときだけ, 場合に限]",
            "runtime|[event, dom, controller, class, method, クラス]; -helper|[delegation]",
            "[reviewer, review, レビュー]; -[implement, implementation, 実装]",
        ],
        is_fine_later: false,
    },
};

const WORDS: &str = "\
delegate (verb): に回し, subcontract, pass off, hand over, delegate, hand off, farm out, outsource, offload, 外注,
  振る, 振り分け, 委譲, 委任, 任せ, 移譲, 丸投げ, 委ね
hand (verb): made, hand, give, assign, send, route, pass, dispatch, spawn, launch, use, start, create, spin up, run,
  go through, push, do, done, handle, perform, execute, implement, carry out, write, 振, 渡, 割り当て, 起動, 使, 依頼,
  実行, 行, やらせ, 立ち上げ, させ
code_work (verb): write, implement, edit, code, touch, do, modify, change, make, work, 実装, 書, 編集, 作業, 手を動か,
  触, 変更
itself: yourself, itself, directly, on (its/) own, personally, by hand, 自分で, 自ら, 直接, 自身で
orchestrator: top level agent, parent, orchestrator, coordinator,
  (main/lead/primary/top level) (agent/session/thread/context), 親, メイン, オーケストレータ";
