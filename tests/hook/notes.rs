//! A small feature, and the commands that bring it to each state that the hook cares about.

#![allow(dead_code, reason = "the hook's tests and the host tests each use a part")]

use crate::support::Project;

pub const REQUIREMENTS: &str = ".kiro/specs/notes/requirements.md";
pub const CRITERION: &str = "1. WHEN a note is added THEN the app SHALL list it.";
pub const FLOW: &str = ".kiro/specs/notes/flow.json";
pub const TASKS: &str = ".kiro/specs/notes/tasks.md";

const QUICK_START: &str = "# EVALUATOR QUICK START

## Start
```sh cf-verify
cat src/1/code.txt
```

## Prerequisites
A shell.

## Sample data
`src/1/code.txt`

## Try first
```sh cf-verify
grep old src/1/code.txt
```

## What to judge
Whether the note is listed.

## Known gaps
None.

## Mocks / Stubs / Fakes
None.

## How to stop
It ends by itself.
";

/// Packet 1.N is for Luna, and writes `src/N/**`, where `code.txt` holds the line `old`.
pub fn draft(project: &Project, feature: &str) {
    let mut tasks = "# Tasks

- [ ] 1. A note is listed
  - _Goal: the user sees a note_
  - _Acceptance Criteria: add a note, and it is listed_
  - _Boundary: Store_
  - _Out of Scope: search_
  - _Required Tests: one smoke test_
  - _Stop Conditions: the smoke test passes_
  - _Escalation Conditions: the format must change_
"
    .to_owned();
    for n in 1..=5 {
        tasks += &format!(
            "- [ ] 1.{n} (P) Part {n}\n  - _Requirements: 1.1_\n  - _Tier: luna_\n  - _Writes: `src/{n}/**`_\n"
        );
        project.write(&format!("src/{n}/code.txt"), "old\n");
    }
    let requirements =
        format!("# Requirements\n\n### Requirement 1: Notes\n\n#### Acceptance Criteria\n\n{CRITERION}\n");
    for (file, text) in [("requirements.md", &*requirements), ("design.md", "# Design\n"), ("tasks.md", &tasks)] {
        project.write(&format!(".kiro/specs/{feature}/{file}"), text);
    }
}

pub fn freeze(project: &Project) {
    draft(project, "notes");
    project.commit().run("freeze notes").succeeds();
}

/// The claim of packet 1.N by the worker wN, without the program's name.
pub fn claim(n: usize) -> String {
    format!("work claim notes 1.{n} --worker w{n} --tier luna")
}

/// Twice in a row, this trips the breaker of packet 1.1.
pub fn fail(tried: &str) -> String {
    format!("work fail notes 1.1 --failure crash --tried {tried}")
}

pub fn trip_breaker(project: &Project) {
    project.run(&fail("first")).succeeds();
    project.run(&fail("second")).exits(1);
}

/// Takes packet 1.1 through a failure at high effort to a grant of luna-xhigh.
pub fn grant_xhigh(project: &Project) {
    project.edit(TASKS, "_Tier: luna_", "_Tier: luna-high_");
    project.run("work claim notes 1.1 --worker w1 --tier luna-high").succeeds();
    trip_breaker(project);
    let conditions = ["direction", "evidence", "high-tried", "not-refuted", "complexity", "benefit"];
    let reopen = "work reopen notes 1.1 --class IMPLEMENTATION_COMPLEX --reason intricate --tier luna-xhigh";
    project.run(&with_evidence(reopen, &conditions)).succeeds();
}

pub fn pass_gate(project: &Project) {
    project.write(TASKS, project.read(TASKS).replace("- [ ]", "- [x]"));
    project.write(".kiro/specs/notes/quickstart.md", QUICK_START);
    let stated = ["real-path", "real-io", "criteria", "operable", "no-critical-bug", "tests"];
    project.run(&with_evidence("gate notes", &stated)).succeeds();
}

fn with_evidence(command: &str, keys: &[&str]) -> String {
    keys.iter().fold(command.to_owned(), |line, key| format!("{line} --evidence '{key}=seen in the run of {key}'"))
}

/// The recorded events of one kind.
pub fn events(project: &Project, kind: &str) -> Vec<serde_json::Value> {
    let log = std::fs::read_to_string(project.path(".kiro/.run/features/notes/events.jsonl")).unwrap_or_default();
    let events = log.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    events.filter(|event| event["event"] == kind).collect()
}
