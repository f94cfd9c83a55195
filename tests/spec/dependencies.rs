//! `_Depends:_`, Kiro's waves and the roadmap.

use crate::support::Project;
use crate::{assert_findings, counts, plan};

#[test]
fn a_dependency_must_name_a_task() {
    let project = plan("- [ ] 1. a\n  - _Depends: none_\n- [ ] 2. b\n  - _Depends on: Task 1, 9.9, auth 3.1, 3.2_\n");
    let message = "error dangling-dependency tasks.md:4: task 2 depends on 9.9, which is not in this plan";
    assert_findings(&project, &[message]);
}

#[test]
fn a_heading_may_stand_for_the_parent() {
    let tasks = "## 1. Store\n- [ ] 1.1 a\n- [ ] 1.2 b\n## 2. Search\n- [ ] 2.1 (P) c\n  - _Depends: 1_\n";
    let project = plan(tasks);
    assert_findings(&project, &[]);
    project.edit(&crate::file("tasks.md"), "1.2 b", "1.2 b\n  - _Depends: 2_");
    assert_findings(&project, &["error dependency-cycle tasks.md:4: task 1.2 waits for itself: 1.2 -> 2.1 -> 1.2"]);
}

#[test]
fn a_wave_must_list_tasks() {
    let graph = "## Task Dependency Graph\n```json\n{\"waves\": [\n{\"id\": 0, \"tasks\": [\"1\"]},\n{\"id\": 1, \"tasks\": [\"2.4\"]}\n]}\n```\n";
    let message = "error dangling-dependency tasks.md:6: a wave lists task 2.4, which is not in this plan";
    assert_findings(&plan(&format!("- [ ] 1. a\n{graph}")), &[message]);
}

#[test]
fn stated_cycles_are_errors_even_when_ticked() {
    let project =
        plan("- [x] 1. (P) a\n  - _Depends: 2_\n- [x] 2. (P) b\n  - _Depends: 1_\n- [ ] 3. c\n  - _Depends: 3_\n");
    assert_findings(
        &project,
        &[
            "error dependency-cycle tasks.md:2: task 1 waits for itself: 1 -> 2 -> 1",
            "error dependency-cycle tasks.md:6: task 3 waits for itself: 3 -> 3",
        ],
    );
}

#[test]
fn a_cycle_may_pass_through_a_parent() {
    let project =
        plan("- [ ] 1. a\n  - _Depends: 2_\n- [ ] 1.1 (P) b\n- [ ] 2. c\n- [ ] 2.1 (P) d\n  - _Depends: 1.1_\n");
    assert_findings(
        &project,
        &["error dependency-cycle tasks.md:2: task 1.1 waits for itself: 1.1 -> 2 -> 2.1 -> 1.1"],
    );
}

#[test]
fn a_forward_dependency_is_a_cycle_only_while_order_holds_it_up() {
    let forward = |second: &str| plan(&format!("- [ ] 1. a\n  - _Depends: 2_\n{second}\n"));
    assert_findings(
        &forward("- [ ] 2. b"),
        &["error dependency-cycle tasks.md:2: task 1 waits for itself: 1 -> 2 -> 1"],
    );
    let waves = "- [ ] 2. b\n## Task Dependency Graph\n```json\n{\"waves\":[{\"tasks\":[2]},{\"tasks\":[\"1\"]}]}\n```";
    for second in ["- [ ] 2. (P) b", "- [ ] 2. b （Ｐ）", "- [ ] 2. a wrapped\n  title (P)", "- [x] 2. b", waves] {
        assert_findings(&forward(second), &[]);
    }
}

#[test]
fn naming_what_the_outline_already_says_is_no_cycle() {
    let tasks = "- [ ] 1. a\n  - _Depends: 1.1_\n- [ ] 1.1 b\n- [ ] 1.2 c\n  - _Depends: 1_\n- [ ] 2. d\n  - _Depends: 1-2, all_\n";
    assert_findings(&plan(tasks), &[]);
}

#[test]
fn a_long_plan_is_checked_to_its_end() {
    let task = |n: usize| format!("- [ ] {n}. Step\n  - _Depends: 1-{n}, {}_\n  - _Requirements: 1-2_\n", n - 1);
    let tasks: String = (2..=5000).map(task).collect();
    let project = plan(&format!("- [ ] 1. Step\n  - _Depends: 5000_\n{tasks}"));
    let circle = "1 -> 5000 -> 4999 -> 4998 -> 4997 -> 4996 -> 4995 -> 4994 -> ... -> 1";
    assert_findings(&project, &[&format!("error dependency-cycle tasks.md:2: task 1 waits for itself: {circle}")]);
    assert_eq!(counts(&project), (5000, 0));
}

#[test]
fn the_roadmap_must_hold_together() {
    let roadmap = "\
## Existing Spec Updates
- [ ] billing -- add tax. Dependencies: whatever

## Specs (dependency order)
- [x] auth -- sign in. Dependencies: none
- [ ] notes -- keep notes. Dependencies: auth, billing, legacy (already built), search
- [ ] **search** -- find them. Dependencies:
  `notes`, auht
- [ ] auth -- again. Dependencies: the design review
";
    let project = Project::bare();
    project.write(".kiro/steering/roadmap.md", roadmap).write(".kiro/specs/done/legacy/design.md", "Design\n");
    assert_findings(
        &project,
        &[
            "error dependency-cycle roadmap.md:8: `notes` waits for itself: notes -> search -> notes",
            "error dangling-dependency roadmap.md:8: `search` depends on `auht`, which is neither planned nor a spec",
            "error duplicate-id roadmap.md:9: `auth` is already on line 5",
        ],
    );
    project.run("lint").says("did you mean `auth`?");
}
