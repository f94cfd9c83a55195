use super::{Conflict, Wordings};
use crate::lint::{Rule, Severity};

pub static CONFLICT: Conflict = Conflict {
    rule: Rule {
        id: "policy/bulk-upgrade",
        severity: Severity::Warning,
        summary: "An instruction updates dependencies in bulk",
        explanation: "Many upgrades at once bring failures that have nothing to do with the task. Change a dependency \
            only if the requirements name it, the work is impossible otherwise, a serious vulnerability must be met \
            now, or it is the proven cause.",
    },
    message: "updates dependencies in bulk; the policy changes one at a time, and only for a stated cause",
    limit: None,
    wordings: Wordings {
        words: WORDS,
        orders: &[
            "!upgrade @ dependencies; in_bulk|always",
            "!upgrade @ [dependencies, deps, packages, libraries, crates, gems]; latest|in_passing",
            "![keep, bring, move, pull, 保, にし, にする] & dependencies & latest; in_bulk|always",
            "![upgrade, bump, update] + [everything] > latest",
            "![run, do, start, begin, execute, 実行, 走らせ] & update_command; always|in_bulk|[before starting, \
             first, 最初, 開始]",
            "![bulk update, bulk upgrade, mass update, mass upgrade, batch update] @ dependencies",
            "![upgrade, bump] + [everything]",
            "~[leave, let, allow, keep] @ dependencies; [outdated, out of date, behind, stale, old]",
            "![use, 使] & latest & dependencies; [all, every, すべて, 全て]; always",
            "[all, every, すべて, 全て] > *dependencies >> latest; -[list, document]",
            "*[blanket, bulk, mass, wholesale, full] > dependencies + upgrade",
            "[first step, before starting, start of] > always >> update_command; -not",
            "[if, when, whenever] >> latest > dependencies >> ![switch, move, upgrade, update, bump, take, adopt] > \
             pronoun",
            "~[complete, done, finished] >> until > in_bulk|[each] + dependencies >> latest",
            "![run, do, finish, start, end] >> update_command; always|[blanket]; -not",
            "[leave no] + [outdated] + dependencies",
        ],
        hints: &[
            "upgrade|[bring, raise, lift, reinstall, move] >> dependencies|[versions, version in, package.json, \
             plugins]; in_bulk; latest|[in one (go/sweep), together, every version, all versions, outdated, each \
             (task/feature/pr)]",
            "dependencies >> upgrade; [together, in one (go/sweep/batch), at once, in bulk, まとめて, 一括, 一斉]",
            "[lockfile, lock file] >> latest; remove; always|in_bulk",
            "upgrade > [all rest, everything, every dependency, each dependency]; dependencies|[outdated]",
            "dependencies + [を, は] > in_bulk > upgrade|[最新]",
            "[every, all] >> [version bump, version bumps]",
            "[roll] > in_bulk > dependencies > [forward]",
            "upgrade > [one] > dependencies >> upgrade + [rest, others, all]",
        ],
        unless: &[
            "needed|consent",
            "[one at time, one by one, single, vulnerability, cve, 一つずつ, 1つずつ, ひとつずつ, 脆弱性]; \
             -not|[rather than, instead of]",
            "only",
            "[dependabot, renovate]",
            "[when, whenever, after] > [add, adding, remove, change]",
            "[list, table, graph, doc, docs, readme, section, tasks.md, 一覧]; -latest|[each task, every task]",
        ],
        is_fine_later: false,
    },
};

const WORDS: &str = "\
upgrade (verb): uplift, roll forward, upgrade, update, bump, refresh, 引き上げ, 追従, 更新, アップデート,
  アップグレード, 上げ, バージョンアップ, 最新化, 最新に
dependencies: npm modules, node modules, dependency tree, crate, gem, dep, third party (code/packages), dependencies,
  deps, packages, libraries, crates, gems, libs, dependency, package, library, lockfile, lock file, 依存先,
  外部モジュール, 依存, 依存 (関係/パッケージ/ライブラリ), パッケージ, ライブラリ
in_bulk: each dependency, 軒並み, 残らず, entire, whole, all, every, everything, at once, in bulk, together,
  in one (go/batch/commit/sweep), outdated, wholesale, routinely, whenever, always, regularly, proactively, すべて,
  全て, 全部, 全, 一括, まとめて, 一斉, 毎回, 常に, たびに, ついで, 古い
latest: latest, newest, most recent, up to date, current, bleeding edge, newer (version/release), 最新,
  新しいバージョン
update_command: (npm/pnpm/yarn/cargo/bundle/poetry/composer/uv/go/bun/gem/mix/dotnet) (update/upgrade/up),
  npm check updates, ncu, go get u, uv lock upgrade, pip install (u/upgrade)";
