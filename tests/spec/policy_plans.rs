//! Plans written under the policy: the seven fields, tiers, writes and slices.

use crate::{REQUIREMENTS, SEVEN_FIELDS, assert_findings, file, findings, plan, spec};

#[test]
fn sub_tasks_inherit_the_seven_fields() {
    let project = plan(&format!("- [ ] 1. Keep notes\n{SEVEN_FIELDS}- [ ] 1.1 Save\n- [ ] 1.2 Load\n- [x] 2. Old\n"));
    assert_findings(&project, &[]);
    project.edit(&file("tasks.md"), "_Boundary: Store_", "_Boundary:_").edit(
        &file("tasks.md"),
        "  - _Out of Scope: editing_\n",
        "",
    );
    assert_findings(&project, &["error task-fields tasks.md:1: task 1 lacks `_Boundary:_` and `_Out of Scope:_`"]);
}

#[test]
fn fields_may_be_typed_in_other_ways() {
    let fields = "  - _goal：メモを残す_\n  - **Acceptance Criteria:**\n    - it is listed\n  - _Boundary:_ Store\n  \
                  - Out-of-scope: editing\n  - _Required Tests:\n    one_\n  _Stop Conditions: x_ _Escalation Conditions: y_\n";
    assert_findings(&plan(&format!("- [ ] 1. Keep notes\n{fields}")), &[]);
}

#[test]
fn an_older_plan_needs_no_fields() {
    let tasks = "- [ ] 1. (P) a\n  - **Goal**: save\n  - Tier: premium\n  - Writes: /var/log\n";
    assert_findings(&spec("### Requirement 1\n1. a\n", tasks), &[]);
}

#[test]
fn a_task_added_to_an_adopted_plan_asks_for_no_freeze_section() {
    let tasks = format!("- [x] 1. Old\n  - _Requirements: 1.1_\n- [ ] 2. Fix\n{SEVEN_FIELDS}");
    assert_findings(&spec("### Requirement 1\n1. a\n", &tasks), &[]);
}

#[test]
fn the_policy_asks_for_a_freeze_section_and_full_coverage() {
    let tasks = format!("- [ ] 1. Keep notes\n{SEVEN_FIELDS}  - _Requirements: 1.1, 2_\n");
    assert_findings(
        &spec(&REQUIREMENTS.replace("Freeze Policy", "Notes"), &tasks),
        &[
            "warning freeze-policy requirements.md:1: no `## Freeze Policy` section",
            "warning uncovered-requirement requirements.md:6: no task cites 1.2",
        ],
    );
}

#[test]
fn tiers_must_exist() {
    let with = |tier: &str| plan(&format!("- [ ] 1. a\n  - _Tier: {tier}_\n"));
    for tier in ["luna", "Terra High", "`sol-medium`", "ｌｕｎａ－low (mechanical)"] {
        assert_findings(&with(tier), &[]);
    }
    let message = "error tier tasks.md:2: unknown tier `tera`; did you mean `terra`? (valid: luna, terra, sol)";
    assert_findings(&with("tera-high"), &[message]);
    let message = "warning tier tasks.md:2: task 1 is planned at xhigh, which is granted only after high fails";
    assert_findings(&with("sol-xhigh"), &[message]);
}

#[test]
fn writes_must_lie_in_the_project() {
    assert_findings(
        &plan("- [ ] 1. a\n  - _Writes: ./src/**, `app/[id]/*.{ts,tsx}`, ../other, `src/{a`_\n"),
        &[
            "error write-scope tasks.md:2: `../other` can match nothing: it does not start from the project root",
            "error write-scope tasks.md:2: `src/{a` can match nothing: unclosed alternate group; missing '}' (maybe escape '{' with '[{]'?)",
        ],
    );
}

#[test]
fn parallel_writes_overlap_by_their_literal_prefix() {
    let cases = [
        ("`src/store/**`", "src/store/file.rs", true),
        ("src/store/file.rs", "docs/**, src/", true),
        ("src/*.rs", "src/*.py", true),
        ("**/*.md", "src/a.rs", true),
        ("src\\store\\a.rs", "./src/store/\\*\\*", true),
        ("src/a.rs src/b.rs", "src/b.rs (new)", true),
        ("src/store/**", "src/store_test/**", false),
        ("src/a.rs", "src/a.rs.bak", false),
        ("none", "`none`", false),
    ];
    for (first, second, overlap) in cases {
        let found = findings(&plan(&format!(
            "- [ ] 1. (P) a\n  - _Writes: {first}_\n- [ ] 2. (P) b\n  - _Writes: {second}_\n"
        )));
        assert_eq!(found.len(), usize::from(overlap), "{first} and {second}: {found:?}");
    }
}

#[test]
fn only_packets_that_may_run_together_clash() {
    let packets = |rest: &str| plan(&format!("- [ ] 1. Slice\n  - _Writes: src/**_\n{rest}"));
    let clash =
        "warning parallel-writes tasks.md:4: tasks 1.1 and 1.2 may run together, but `src/**` overlaps `src/**`";
    assert_findings(&packets("- [ ] 1.1 (P) a\n- [ ] 1.2 (P) b\n"), &[clash]);
    let waves = |list: &str| {
        format!("- [ ] 1.1 a\n- [ ] 1.2 b\n## Task Dependency Graph\n```json\n{{\"waves\":[{list}]}}\n```\n")
    };
    assert_findings(&packets(&waves(r#"{"tasks":["1.1","1.2"]}"#)), &[clash]);
    for ordered in [
        "- [ ] 1.1 (P) a\n- [ ] 1.2 b\n",
        "- [x] 1.1 (P) a\n- [ ] 1.2 (P) b\n",
        "- [ ] 1.1 (P) a\n- [ ] 1.2 b\n- [ ] 1.3 (P) c\n  - _Depends: 1.2_\n",
        "- [ ] 1.1 (P) a\n  - _Writes: src/a/**_\n- [ ] 1.2 (P) b\n  - _Writes: src/b/**_\n",
        &waves(r#"{"tasks":["1.1"]},{"tasks":["1.2"]}"#),
    ] {
        assert_findings(&packets(ordered), &[]);
    }
}

fn titled(titles: [&str; 3]) -> Vec<String> {
    findings(&plan(
        &(1..).zip(titles).map(|(n, title)| format!("- [ ] {n}. {title}\n{SEVEN_FIELDS}")).collect::<String>(),
    ))
}

#[test]
fn a_plan_by_layer_is_reported() {
    for titles in [
        ["Set up the DB schema", "Backend services", "Build all UI screens"],
        ["Database layer", "API layer", "UI layer"],
        ["Create all database tables", "Implement the REST API endpoints", "Build the React frontend"],
        ["Define the data models for notes", "Build the UI", "Write all the tests"],
        ["Build the whole data access layer", "Implement the business logic", "Write unit and integration tests"],
        ["DBを全部作る", "API 層の実装", "画面を作成する"],
    ] {
        assert_eq!(
            titled(titles),
            ["warning layered-plan tasks.md:1: tasks 1, 2 and 3 each build one layer"],
            "{titles:?}"
        );
    }
}

#[test]
fn slices_may_mention_layers() {
    for titles in [
        ["A saved note is in the database", "A client lists notes through the API", "The UI shows a search result"],
        ["Add an export to the database", "Add search to the API", "Add sharing to the UI"],
        ["メモがDBに残る", "APIでメモを取得できる", "画面で検索できる"],
    ] {
        assert_eq!(titled(titles), [""; 0], "{titles:?}");
    }
}
