//! Features to report on: driven through the flow's commands, or with a flow.json of fixed times.

use serde_json::{Value, json};

use crate::support::Project;

pub const EVENTS: &str = ".kiro/.run/features/notes/events.jsonl";

const QUICKSTART: &str = "\
# Quick-Start

## Start
```sh cf-verify
sh start.sh
```

## Prerequisites
A shell.

## Sample data
Type any note.

## Try first
```sh cf-verify
sh start.sh list
```

## What to judge
Whether notes are easy to find.

## Known gaps
Search and sharing.

## Mocks / Stubs / Fakes
None.

## How to stop
It ends by itself.
";

pub fn configured(settings: &str) -> Project {
    let project = Project::new();
    project.write("cf-gen.yaml", format!("targets: [codex, claude]\n{settings}\n"));
    project
}

/// A committed spec with a packet for each of `tiers`. Packet N writes `src/N/`.
pub fn spec(project: &Project, feature: &str, tiers: &[&str]) {
    let task = |(id, tier)| format!("- [ ] {id}. Part {id} (P)\n  - _Tier: {tier}_\n  - _Writes: src/{id}/**_\n");
    let file = |name| format!(".kiro/specs/{feature}/{name}");
    project
        .write(
            &file("requirements.md"),
            "### Requirement 1: Notes\n\n#### Acceptance Criteria\n1. It shall list notes.\n",
        )
        .write(&file("tasks.md"), (1..).zip(tiers).map(task).collect::<String>())
        .write(&file("quickstart.md"), QUICKSTART)
        .write("start.sh", "echo notes\n")
        .commit();
}

/// Runs each line, all of which must succeed.
#[track_caller]
pub fn script(project: &Project, lines: &str) {
    for line in lines.lines().filter(|line| !line.trim().is_empty()) {
        project.run(line).succeeds();
    }
}

#[track_caller]
pub fn pass_gate(project: &Project, feature: &str) {
    let stated = ["real-path", "real-io", "criteria", "operable", "no-critical-bug", "tests"];
    let evidence = stated.map(|item| format!("--evidence '{item}=seen in a run by hand'"));
    project.run(&format!("gate {feature} {}", evidence.join(" "))).succeeds();
}

/// The first run of `report ARGUMENTS --json`.
#[track_caller]
pub fn run_of(project: &Project, arguments: &str) -> Value {
    project.run(&format!("report {arguments} --json")).succeeds().json()["runs"][0].take()
}

#[track_caller]
pub fn assert_fields(actual: &Value, expected: Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(actual.get(key), Some(value), "{key} in {actual:#}");
    }
}

/// A time of day, such as `10:30`, on the day of every fixture.
pub fn at(time: &str) -> String {
    format!("2026-03-02T{time}:00Z")
}

/// A feature that was frozen, built, accepted and finished at as many of `times` as are given.
pub fn dated(project: &Project, feature: &str, times: &[&str]) {
    let mark = |index: usize| times.get(index).map(|time| json!({"time": at(time), "commit": null}));
    let stage = ["building", "evaluation", "validation", "done"][times.len() - 1];
    let flow = json!({
        "version": 1,
        "stage": stage,
        "first_freeze": mark(0),
        "gates": Vec::from_iter(mark(1).map(|at| json!({"at": at, "fingerprint": "", "evidence": {}, "left_open": []}))),
        "feedback": Vec::from_iter(mark(2).map(|at| json!({"at": at, "class": null}))),
        "finished": mark(3),
    });
    project.write(&format!(".kiro/specs/{feature}/flow.json"), flow.to_string());
}

pub fn lines_of(values: &[Value]) -> String {
    values.iter().map(|value| format!("{value}\n")).collect()
}
