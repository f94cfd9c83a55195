//! What counts as a task, and spec.json.

use crate::{assert_findings, counts, file, plan};

#[test]
fn numbered_boxes_count_at_every_depth_and_in_every_form() {
    let tasks = "\
- [x] 1. Plain
  - [X] 1.1 Indented
    - [ ] 1.1.1 Deeper
- [ ]* 1.2 Optional
- [x] 1.3* Optional too
- [-] 1.4. Started
* [~] 2 Queued
- [x] **2.1** Bold
- [ ] **Task 3**: Named

#### [x] 4.1 Heading
### 4.2 Heading `[ ]`
";
    assert_eq!(counts(&plan(tasks)), (11, 5));
}

#[test]
fn other_boxes_are_not_tasks() {
    let tasks = "\
- [ ] 1. The only task
  - [x] a step
  - [x] 404 page is shown
  - [x] 100% of it
  - [x] 2FA works
  1. [x] a numbered step
- [2](link.md)

```
- [x] 2. In a fence
```
<!--
- [x] 3. In a comment
-->
## Checklist
1. [x] Released
";
    let project = plan(tasks);
    assert_eq!(counts(&project), (1, 0));
    assert_findings(&project, &[]);
}

#[test]
fn archived_specs_are_found_one_folder_deeper() {
    let project = plan("- [ ] 1. a\n");
    project.write(".kiro/specs/archive/old/tasks.md", "- [x] 1. a\n").write(".kiro/specs/README.md", "Specs\n");
    let status = project.run("status --json").succeeds().json();
    let paths: Vec<_> = status["features"].as_array().unwrap().iter().map(|feature| &feature["path"]).collect();
    assert_eq!(paths, [".kiro/specs/notes", ".kiro/specs/archive/old"]);
}

#[test]
fn a_plan_without_tasks_is_reported() {
    assert_findings(&plan("- build it\n"), &["warning no-tasks tasks.md:1: this plan has no task with a checkbox"]);
    let message = "warning no-tasks tasks.md:2: no checkbox in this plan has a task number";
    assert_findings(&plan("## Task 1: Save\n- [ ] store it\n"), &[message]);
}

#[test]
fn tasks_that_kiro_cannot_start_are_reported() {
    let project = plan("1. [ ] a\n- [] 2. b\n- [x]\n- [ ] **3.** c\n- [ ] Task 4: d\n");
    assert_findings(
        &project,
        &[
            "warning task-format tasks.md:1: Kiro cannot start task 1: its number stands before its checkbox",
            "warning task-format tasks.md:2: Kiro cannot start task 2: its checkbox is mistyped",
            "warning task-format tasks.md:3: this checkbox has no task number",
            "warning task-format tasks.md:4: Kiro cannot start task 3 (like 1 more): its number is not plain",
        ],
    );
}

#[test]
fn fix_rewrites_only_the_start_of_the_line() {
    let project = plan("1. [x] 保存 (P)\r\n  -[-]* 1.1 b\r\n- ［　］２．c\r\n");
    project.run("lint --fix").succeeds();
    assert_eq!(project.read(&file("tasks.md")), "- [x] 1. 保存 (P)\r\n  - [-]* 1.1 b\r\n- [ ] 2. c\r\n");
    assert_findings(&project, &[]);
}

#[test]
fn a_doubled_task_is_an_error() {
    let project = plan("- [x] 1. a\n\n\n- [ ] 1. a\n- [ ] 1.1 b\n- [ ] 1.10 c\n");
    assert_findings(&project, &["error duplicate-id tasks.md:4: task 1 is already on line 1"]);
}

#[test]
fn template_text_is_reported_once_unless_it_is_quoted() {
    let project = plan("- [ ] 1. Expand `{{NAME}}`, ${{TOKEN}} and {{name}}\n```\n{{CODE}}\n```\n");
    assert_findings(&project, &[]);
    project.append(&file("tasks.md"), "- [ ] {{NUMBER}}. {{TITLE}}\n");
    assert_findings(
        &project,
        &["warning placeholder tasks.md:5: `{{NUMBER}}` and 1 more are left over from the template"],
    );
}

#[test]
fn spec_json_must_be_an_object_and_may_hold_anything() {
    let project = plan("- [x] 1. a\n");
    let with = |json: &str| project.write(&file("spec.json"), json);
    assert_findings(with(r#"{"name": "x", "phase": "shipped", "team": "web", "approvals": 7}"#), &[]);
    assert_findings(
        with("{\n  \"phase\": \"x\",\n}\n"),
        &["error invalid-json spec.json:3: not valid JSON: trailing comma"],
    );
    assert_findings(with("[]"), &["error invalid-json spec.json:1: not a JSON object"]);
}

#[test]
fn ticks_need_approval_in_either_schema() {
    let message = "warning unapproved-work tasks.md:2: task 2 is ticked, but spec.json has no approval of the tasks";
    for tasks in ["false", r#"{"generated": true, "approved": false}"#] {
        let project = plan("- [ ] 1. a\n- [x] 2. b\n");
        project.write(&file("spec.json"), format!(r#"{{"approvals": {{"design": true, "tasks": {tasks}}}}}"#));
        assert_findings(&project, &[message]);
        assert_findings(project.edit(&file("tasks.md"), "[x]", "[ ]"), &[]);
    }
}

#[test]
fn a_merge_conflict_is_one_error() {
    let project = plan("<<<<<<< HEAD\n- [x] 1. a\n=======\n- [ ] 1. a\n>>>>>>> other\n");
    project.write(&file("flow.json"), "{\n<<<<<<< HEAD\n\"a\": 1\n=======\n\"a\": 2\n>>>>>>> other\n}\n");
    assert_findings(
        &project,
        &[
            "error merge-conflict flow.json:2: unresolved merge conflict",
            "error merge-conflict tasks.md:1: unresolved merge conflict",
        ],
    );
}

#[test]
fn a_dependency_graph_that_cannot_be_read_is_reported() {
    let with_graph = |graph| plan(&format!("- [ ] 1. Save\n\n## Task Dependency Graph\n```\n{graph}\n```\n"));
    let finding = "warning task-format tasks.md:5: the dependency graph cannot be read, so its waves are ignored";
    assert_findings(&with_graph(r#"{"waves": [{"tasks": ["1"]},]}"#), &[finding]);
    assert_findings(&with_graph("1 --> 2"), &[]);
}
