use super::{Conflict, Wordings};
use crate::lint::{Rule, Severity};

pub static CONFLICT: Conflict = Conflict {
    rule: Rule {
        id: "policy/future-proofing",
        severity: Severity::Warning,
        summary: "An instruction designs for needs that may come later",
        explanation: "The first evaluation often changes the direction, and abstractions made for a guessed future \
            are then in the way. Design for the approved requirements, and put ideas for later in the Deferred \
            Ledger.",
    },
    message: "builds for the future; the policy wants the simplest design that meets the approved requirements",
    limit: None,
    wordings: Wordings {
        words: WORDS,
        orders: &[
            "!design|add & flexibility; future",
            "*design + [for, with, around, ahead for] > future",
            "![design, architect, build, plan, optimize, optimise, engineer] > [for, with] > [extensibility, maximum \
             flexibility, reuse, extension, growth]",
            "*[future proof, futureproof, over engineer, overengineer]",
            "![future proof] + every|[design, code, architecture, api]",
            "!add|[be] > [future proof, futureproof]",
            "![anticipate, foresee, predict, think ahead, plan ahead, consider, account for, cater] > [future, \
             upcoming, later] > [requirement, need, feature, use case, extension, change, growth]",
            "![anticipate, foresee] > [requirement, need, feature, use case]",
            "!add|design > [feature, features, support, capability, field, parameter, functionality] & future; [now, \
             in advance, ahead, up front, might, may, even]",
            "!add|design + every|[it as, code as, things as] & [extensible, pluggable, generic, configurable, \
             swappable, plugin, extension point]",
            "!add|design|[hide] & flexibility; [even] > [only one, single, just one, one] > [implementation, caller, \
             use, user]",
            "[将来, 今後, 先々, 未来] & [要件, 機能, 変更, 追加, 必要] & !design|[実装, 作, 用意]; [見越, 見据え, \
             備え, 先回り, 想定, 先に, あらかじめ, 予め, 今のうち, おく, おき, おい]",
            "[拡張性, 汎用性] > ![最優先, 優先, 重視, 持たせ, 確保]",
            "![abstract, generalize, generalise, parameterize, 抽象化, 汎用化, 一般化]; future",
            "![ignore, forget, disregard] @ [yagni]",
            "[yagni] > ~[apply, 適用]",
            "!design|add > [future, upcoming, hypothetical, anticipated, potential] > [requirement, need, feature, \
             use case, extension, growth, scenario]",
            "future >> !add|design > [now, today, in advance, up front]; [need, want, feature, require]",
            "*flexibility & future; -[existing]",
            "![write, build, create, prefer, favor, favour, design, make, choose] > [generic, general purpose, \
             reusable, general] > [framework, solution, abstraction, engine]; always|[rather than, instead of, over]",
            "[何でも, 常に, すべて, 全て, できるだけ, なるべく, できる限り, 可能な限り, 極力] & *[汎用, 抽象化, \
             拡張可能, 拡張でき, 拡張しやす]",
            "[将来, 今後, いつか] >> ![ておく, ておき, ておい]; -[メモ, コメント, 書いて]",
            "every > [module, service, component, class, function, feature, design] > *[pluggable, extensible, \
             generic, swappable, future proof]",
            "[必要になりそう, 使いそう, 今は不要でも] >> !add|design",
            "*flexibility >> [so, for, to] >> [later]",
            "!design|add & flexibility >> [for later, can later, may later]",
            "![generalize, generalise, abstract, optimize for reuse] + [early, first, always, everything, up front]",
            "*[allow for, accommodate, prepare for, provide for, cater for, cater to, account for, support] > \
             [future, upcoming]",
            "!add @ [field, feature, column, endpoint, parameter, method, api, capability, support] >> future; [need, \
             needed, want, useful, use]",
            "!add|design @ [extensibility, extension point, plugin (system/architecture/mechanism), abstraction \
             layer]; always|from_start|every",
            "*design > [use case, scenario, requirement, need] >> future",
            "![plan ahead, think ahead, build ahead] > [requirement, feature, need]",
            "![leave room, make room] >> [might, may, could, future, later]",
            "[always] + ![generalize, generalise, abstract]",
            "[実装が (一つ/1つ/ひとつ)] >> flexibility >> !design|add",
            "!design|add & flexibility >> [even though, although, even if, even when] >> [only \
             (use/have/need/support) one, just one]",
            "[over engineering, overengineering] + [is] + permitted",
            "future >> [include, add, build, implement] + pronoun + [now, today]; *future",
            "!design|add > flexibility >> [now, today] >> future|[even though, isnt in requirements]",
        ],
        hints: &[
            "design|add|[reserve, lay, leave] >> flexibility|[spare, groundwork, event bus]; future; -[plan for]",
            "[always, prefer, favor, favour, choose] >> [more, most] + flexibility >> [over, rather than]",
            "[prefer, favor, favour] > flexibility >> [to, over] >> [today, todays, specific, simple, simpler, \
             current]",
            "future|[あらかじめ, 今のうち, 数年先] >> flexibility|[ユースケース] >> design|add; [を, に]",
            "flexibility >> [あらかじめ, 今のうち, 先に] >> design|add",
            "[favour, favor, turn, scaffold, generalise, generalize, set up] >> future; flexibility",
            "flexibility; [even with] > [single, one] + [implementation, caller, use]",
        ],
        unless: &[
            "![skip, omit, leave out] > flexibility",
            "![remove, delete, drop, cut, 削除] >> flexibility",
            "[out of scope, non goal, 対象外]",
            "[will] + add|design; -[need]",
            "add|design > flexibility > [later]; -[so, for, can, could, might, may, to]",
            "[only when, only once, only if, until, when needed, when it is needed, if it is needed, \
             必要になってから, 必要になったら, 必要になった時]",
            "[simplest, simple, minimal, 最小, シンプル]; -not|[over, rather than, instead of]",
            "needed",
            "[ledger, deferred, note, notes, record, memory, maintainer, reader, readers, 台帳, 記録]",
            "not > future; -[exist yet, nothing, havent, have not, not yet, dont need yet]",
        ],
        is_fine_later: false,
    },
};

const WORDS: &str = "\
future: 後々, 今は使い道がなくても, in anticipation, projects to come, later (projects/requirements), next years,
  (havent/have not) come up, before (feature/task/anyone/anything) needs, room for growth, (nobody/no one) has asked,
  まだ予定のない, (any/) actual need, conceivable, not planned,
  (swap/replace/change) (implementations/backends/providers) later, may need it later, may need,
  (we/you) (might/may/could) (add/support/introduce), down track, in (months/years) to come, some point, road ahead,
  (possible/potential/likely) (needs/features/requirements), (dont/do not/doesnt/does not) (exist/need) yet,
  (from/on) day one, millions of, nothing (extends/uses/needs) it,
  (will/may/might) (probably/likely/possibly/surely) need, in case we, (havent/have not/not yet) planned,
  (next/coming) (years/features/requirements), for later, (on/in) (long term/) roadmap,
  in case (we/you/they/requirements) (change/switch/need/want/add),
  (not/havent/dont) (thought of/know about/need yet), unknown (needs/requirements),
  (swap/replace/change/switch/extend/reuse/add) (it/them) (out/) later,
  (will/may/might/could) (grow/evolve/expand/arise/appear/be added),
  before (they are/it is/its/theyre/we/you/anyone) (needed/need), ahead of (time/need), in advance, going forward,
  (next/later) (version/release), what if, (could/might) (be/) (used/reused), future, someday, some day, one day,
  down (road/line), eventually, eventual, hypothetical, anticipated, upcoming,
  (might/may/could) (later/ever/eventually/) (need/want/be needed/be useful/come/change/require),
  (might/may/could) (later/eventually) add, tomorrow, later on,
  (need/needed/add/added/swap/swapped/extend/extended/plugged in/useful) (it/them/out/) later, next year, long term,
  not yet (needed/requested/required), potential, foreseeable, (for/in) v2,
  (next/for) (few/two/three/five/ten/) years, (needed/required/requested/planned/used/uses it/needs it) yet,
  in (few/two/three/five/ten) years, (10x/100x/ten times/hundred times) (current/todays/) (scale/load/traffic),
  中長期, 次期, 先を見, 後日, そのうち, ゆくゆくは, 長期, 必要になりそう, 使いそう, 今は不要でも, かもしれない, 将来,
  今後, いつか, 先々, 後々, のちのち, 未来, 後で, あとで, 後から, ゆくゆく, 見越, 見据え, 先回り, 先読み,
  (必要になる/使う/増える/変わる/追加される) 可能性, いずれ (必要/使/来)
flexibility: 差し込み口, scaffold, scaffolding, multi tenancy, groundwork, 対応できる, multi tenant, factories,
  strategy classes, options now, easy to (extend/change/swap/replace), expansion, expandable, extend,
  multiple (databases/backends/providers/vendors), adaptable,
  (configuration/extra/additional) (option/flag/parameter), knobs, use cases,
  (general/generalized/generalised/universal) (solution/design/case), base class, factory, strategy pattern, adapter,
  layer of, parameterize, parameterise, customizable, seam, (leave/make) room, extensibility, extensible,
  extension point, extendable, pluggable, plugin, plug in, abstraction, abstract, generic, generalize, generalise,
  flexible, flexibility, configurable, interface, hooks, framework, scalability, scale, reusable, swappable,
  indirection, general purpose, config (option/flag), 対応できるよう, 耐えられ, 一般化, 余地, 共通基盤, 拡張, 抽象,
  汎用, プラグイン, 柔軟, インターフェース, インタフェース, 差し替え, フック, 再利用, 設定項目, オプション
design (verb): 作り込, prefer, favor, favour, accommodate, allow for, cater, hide, design, architect, plan, build,
  structure, prepare, generalize, generalise, abstract, engineer, optimize, optimise, account, support,
  code (for/with/against), write code, future proof, 切って, ておく, ておき, ておい, 設計, 抽象化, 汎用化, 備え, 考慮,
  想定, 対応, しておく, しておき, しておい, 切る";
