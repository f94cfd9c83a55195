use serde_json::json;

use crate::fixture::*;
use crate::support::Project;

#[test]
fn it_lists_current_and_archived_specs_and_writes_nothing() {
    let project = draft();
    project.write(".kiro/specs/archive/old/tasks.md", "- [x] 1. A\n  - [x] 1.1 B\n- [ ] unnumbered\n");
    let before = project.tree();
    let features = project.ok("status --json").json()["features"].take();
    let brief = |at: usize| ["name", "path", "stage", "tasks"].map(|key| features[at][key].clone());
    assert_eq!(json!(brief(0)), json!(["notes", ".kiro/specs/notes", "draft", {"total": 4, "done": 0}]));
    assert_eq!(json!(brief(1)), json!(["old", ".kiro/specs/archive/old", "draft", {"total": 2, "done": 2}]));
    assert_eq!(project.ok("status").stdout, "notes        draft       0/4 tasks\narchive/old  draft       2/2 tasks\n");
    assert_eq!(project.tree(), before);
    assert_eq!(Project::bare().ok("status --json").json(), json!({"features": []}));
}

#[test]
fn one_feature_shows_its_board_and_the_next_step() {
    let project = frozen();
    project.trip("1.1");
    let expected = "\
notes  frozen      0/4 tasks
  1.1  UNRESOLVED  Add and list  [luna-medium; breaker: 2 of 2 fixes of `red` failed]
  1.2  OPEN        Save and reload  [terra-high; waits for 1.1]
  2    OPEN        Search finds a note  [luna; ready]
  Next: `cf-gen work next notes` prints packet 2
";
    assert_eq!(project.ok("status notes").stdout, expected);
    project.write(TASKS, parallel_tasks(500)).ok("status notes").says("and 492 more open");
}

#[test]
fn a_file_that_cannot_be_read_hides_no_other_feature() {
    let project = frozen();
    project.write(".kiro/specs/latin/tasks.md", b"- [x] 1. Caf\xe9\n- [ ] 2. Tea\n");
    project.ok("status").says("1/2 tasks").says("latin/tasks.md:1: not valid UTF-8");
    project.run("work next latin").exits(2).says("save the file as UTF-8");
    project.write(FLOW, "{").refused("status").says("notes/flow.json:1: damaged").says("latin");
}

#[test]
fn the_next_step_follows_the_spec_as_it_is_written() {
    let project = Project::new();
    let file = |name: &str| format!(".kiro/specs/notes/{name}");
    let approve = |requirements: bool| {
        let approvals = json!({"requirements": {"approved": requirements}, "tasks": {"approved": false}});
        project.write(&file("spec.json"), json!({"approvals": approvals}).to_string())
    };
    project.write(&file("brief.md"), "Notes").ok("status").says("the kiro-spec-init skill");
    approve(false).ok("status").says("the kiro-spec-requirements skill");
    project
        .write(REQUIREMENTS, "### Requirement 1\n1. a\n")
        .ok("status")
        .says("once the human approves the requirements");
    approve(true).ok("status").says("Next: `cf-gen freeze notes`");
    project.ok("freeze notes").says("the kiro-spec-design skill");
    project.write(&file("design.md"), "# Design").ok("status").says("the kiro-spec-tasks skill");
    project.write(TASKS, "- [ ] 1. A\n").ok("status").says("once the human approves the tasks");
    project.write(TASKS, "- [x] 1. A\n").ok("status").says("the kiro-validate-impl skill");
    draft().write(&file("board.md"), "Stage: done").ok("status").says("board.md, which is kept by hand");
}

#[test]
fn it_marks_optional_packets_and_those_that_await_a_review() {
    let project = with_tasks("- [ ] 1. A\n- [ ]* 2. B\n");
    project.ok("work claim notes 1 --worker parent");
    project.ok("work publish notes 1 --status done");
    project.ok("status").says("A  [awaits review]").says("B  [optional; ready]");
    project.ok("work review notes 1 --verdict approved");
    project.ok("status").never_says("awaits review");
}
