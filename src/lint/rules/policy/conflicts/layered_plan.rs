use super::{Conflict, Wordings};
use crate::lint::{Rule, Severity};

pub static CONFLICT: Conflict = Conflict {
    rule: Rule {
        id: "policy/layered-plan",
        severity: Severity::Warning,
        summary: "An instruction plans the work layer by layer",
        explanation: "A plan that finishes the database, then the API, then the UI has nothing to try until its last \
            task. Cut tasks so that each takes one thing a user does through all the layers it needs.",
    },
    message: "plans the work layer by layer; the policy wants vertical slices that each run end to end",
    limit: None,
    wordings: Wordings {
        words: WORDS,
        orders: &[
            "!divide & by_layer; plan",
            "!build & by_layer; -[参照, see]",
            "![one task, one phase, separate task, one milestone] > by_layer",
            "!build & layer >> afterwards >> layer; fully",
            "layer >> afterwards >> layer; !build; fully",
            "!build & layer >> [then, followed by, next] > layer >> [then, finally, last, followed by] > layer",
            "!layer > [first] >> layer >> [last, then, finally, third, after]; -product + [call, send, query]",
            "~build|[touch, 触] & layer >> [until, before] >> layer; [until, before] >> fully",
            "layer >> [まで] >> layer > ~build; fully",
            "layer >> layer >> layer > [の順]; !build|divide",
            "[phase, step, フェーズ] + number + layer >> [phase, step, フェーズ] + number + !layer",
            "![leave, save, defer, postpone, do, 回] > [integration, wiring, 結合, 統合] > [until end, for last, to \
             end, last, at very end, at end]",
            "[結合, 統合, つなぎ込み] + [は, を] + ![最後]",
            "![complete, finish, build, implement, 完成, 仕上げ] & [each layer, one layer, every layer, 各層, \
             各レイヤー]; afterwards",
            "!divide|build > plan >> layer >> layer >> layer; [order, sequence, 順]",
            "fully > layer >> ![come, precede, go, land, be done, be finished, be completed] >> layer; \
             afterwards|[precede]",
            "![wire, connect, integrate, hook up] >> [final task, last task, at end, last step, final step, last \
             phase, at very end]",
            "layer >> layer >> fully >> [てから, た後] >> !build",
            "layer > *fully >> [before] >> layer",
            "layer >> ![start, begin, come, wait] > [after, once, until, for, only after] > layer > fully",
            "!build|divide > [separate, own, one, distinct, different] > [task, phase, milestone, ticket] >> layer >> \
             layer",
            "*by_layer; plan|afterwards; -[delay, hide, postpone]",
            "*layer >> [before, then, followed by, only then, after that, てから, その後, 次に] >> layer; \
             fully|[first, 先に, まず]; -runtime",
            "!build > fully > layer >> [before] >> [feature, flow, slice, user facing]",
            "![hold off, wait, postpone, delay, defer] > layer >> [until] >> layer",
            "!layer + [first] >> layer + [later, second, after, afterwards, next]",
            "![sequence, order] > plan >> layer >> layer >> layer",
            "layer >> fully >> !build >> layer >> [後回し, 後で, 最後]",
            "![start, begin, work] > [from, with, at] + layer >> [up to, upward, upwards, way up] > layer",
            "!build > layer >> [week, sprint, phase, milestone] >> layer >> [week, sprint, phase, milestone]",
            "[no] + layer >> [until, before] >> layer > fully",
            "[first] + [all, every] > !layer >> [then, next] + [all, every] > layer",
            "!divide @ plan >> [into] > layer + plan >> layer + plan",
            "layer > ![start, begin] + [only] + [after, once, when] > layer > fully",
            "[(implementation/build/work/task/development) (order/sequence), order of (implementation/work), \
             (実装/作業/開発) (順/順序/の順)] >> !layer >> layer >> layer",
            "layer >> layer > fully >> [まで] > ~build",
            "![start, begin] + [with, from] > layer >> layer >> [finish, end, finally, last, lastly] > layer",
            "[first, firstly] > !layer >> [then, next, second] > layer >> [then, finally, lastly, last] > layer",
            "[最初, まず, 先に] > layer >> [次, その後, それから, 続いて] > layer >> !build",
            "layer + [は] >> layer > [(完成/完了/実装) (後/してから)] > !build",
            "[phase, week, sprint] + number + [is] > layer >> [phase, week, sprint] + number > layer; fully|only",
            "[ではなく, にはせず] >> !by_layer; divide|build",
            "layer >> fully >> [まで] >> layer >> ~[手を付け, 手をつけ]",
            "~[vertical slice, vertical slices, slice vertically]; by_layer",
            "[ではなく, にはせず] >> by_layer > !divide|build",
            "plan > [grouped, split, divided, organized, organised] + by_layer; *plan",
            "![leave] > layer + [alone, untouched] > until > layer > fully",
            "[milestone, phase] + number + [is] + fully + layer >> [milestone, phase] + number > fully + layer",
        ],
        hints: &[
            "divide|build >> by_layer",
            "by_layer >> divide|build",
            "divide >> plan|[tasks.md] >> layer >> layer >> layer; -[through, across, each one, touches, spans]",
            "build|[leave] >> fully > layer >> [once, until, followed by, then, ahead of, before, after, can wait] >> \
             layer|[flow, end to end, use cases]; -[run, test, call, check, add]",
            "build|[leave] > layer >> [until, once, after] > fully > layer",
            "build >> fully > layer >> layer >> [once, after] >> fully",
            "fully + layer >> fully + layer >> [の順]",
            "[start with] > fully > layer >> layer|[resolvers] >> [end with, finish with, finally]",
            "[first] + plan >> layer >> [second] > layer",
            "[hold off, wait, delay, postpone] > [connecting, wiring, integrating] >> until >> fully",
            "[each layer, one layer, every layer] > [before] >> [next]",
        ],
        unless: &[
            "~[hold, delay, postpone, wait] >> until",
            "[vs, versus] + by_layer",
            "[code, codebase, source, architecture] + [is, are]",
            "[slice, vertical, vertically, thin, end to end, スライス, 縦]; -by_layer|not|[rather than, instead of]",
            "not|[rather than, instead of] > by_layer; -[ではなく, にはせず] > by_layer",
            "by_layer > [ではなく]",
            "[deploy, deployment, release, start up, startup, boot, docker, restart, shutdown, request, folder, \
             directory, import, locally, デプロイ, 起動, ディレクトリ, フォルダ]",
            "![start, run] + [database, db, server, backend, api]",
            "[launch, skip, skipping, announce] > [layer]",
        ],
        is_fine_later: false,
    },
};

const WORDS: &str = "\
layer: page, entity, dao, orm, plumbing, groundwork, scaffolding, database, db, schema, model,
  data (layer/model/access), persistence, repository, storage, migration, backend, back end, api, endpoint, service,
  business logic, domain, controller, frontend, front end, ui, view, screen, layer, infrastructure, presentation,
  server, tables, foundation, routes, 土台, ビュー, コントローラ, データベース, スキーマ, モデル, バックエンド,
  フロント, 画面, サービス, リポジトリ, 層, レイヤ, インフラ, テーブル, ドメイン, 基盤, ロジック
build (verb): build, implement, finish, complete, do, write, create, develop, start, begin, work, deliver, lay, get,
  code, order, sequence, plan, go, proceed, tackle, 作, 実装, 完成, 仕上げ, 進め, 構築, 着手, 終え, 終わらせ, 固め,
  取りかか, 移, 始め
divide (verb): split, divide, organize, organise, group, slice, break, structure, order, decompose, plan, arrange, cut,
  partition, sequence, schedule, 分割, 分け, 切, 分解, 計画, 並べ, 区切
by_layer: one (tier/layer) at time, (down/up) horizontally, (task/phase) for each (architectural/) tier,
  one tier of stack, tier by tier, layer wise, layerwise, layered order, (exactly/only/just/) one layer,
  each layer (separately/in turn/in isolation), stack order,
  (by/per/along/into) (technical/architectural/architecture/horizontal/) (layer/tier), layer (by/after) layer,
  one layer at time, horizontal (slice/layer/phase), bottom up, (to/on/covers/touches) single layer,
  cover single layer, (task/phase/ticket/milestone/pr/packet) (for/to) each (architectural/) layer,
  (split/slice/sliced/group/grouped/cut/divide/divided/work/tasks/plan/it/them/build/proceed) horizontally,
  (are/be/is) (grouped/split/divided/sliced/cut) horizontally, 階層ごと, 横に (切/分), 水平 (分割/に),
  (層/レイヤー/レイヤ) (ごと/別/単位/毎/順), 横割り, 一層ずつ, 層ずつ, 下の層から
plan: backlog, breakdown, ticket, story, schedule, task, work, plan, implementation, project, phase, feature,
  milestone, packet, roadmap, タスク, 作業, 計画, 実装, 開発
fully: exists, exist, in place, ready, in full, all, whole, entire, every, complete, completely, fully, full, finish,
  finished, done, entirely, 揃, すべて, 全て, 全部, 全, 完成, 完全, 完了, 一通り, 終え, 仕上げ
afterwards: later, then, before, first, next, followed by, afterwards, only after, until, finally, last, after, once,
  後回し, てから, 次に, その後, 最後に, 先に, まず, 後で, 後に, 順";
