//! Waste Before Feedback, from a real git history.

use serde_json::{Value, json};

use crate::fixture::*;

fn numbered(name: &str, numbers: impl IntoIterator<Item = u32>) -> String {
    numbers.into_iter().map(|number| format!("{name} line {number}\n")).collect()
}

#[test]
fn waste_is_what_was_written_before_the_feedback_and_is_gone_after_it() {
    let project = configured("");
    project.write("old.txt", numbered("old", 1..=4));
    spec(&project, "notes", &["luna"]);
    script(&project, "freeze notes");
    // 2 + 10 + 5 + 3 + 1 lines, and some of them look like the head of a patch.
    project
        .write("old.txt", numbered("old", 1..=6))
        .write("src/trimmed ノート.txt", numbered("-- trimmed", 1..=10))
        .write("src/moved.txt", numbered("moved", 1..=5))
        .write("src/dropped.txt", numbered("++ dropped", 1..=3))
        .write("src/indented.txt", "call()\n")
        .append(".kiro/specs/notes/tasks.md", "\nA note.\n")
        .commit();
    pass_gate(&project, "notes");
    script(&project, "feedback notes --class REQUIRED_FIX 'simpler, please'");
    assert_fields(&run_of(&project, "notes")["waste_before_feedback"], json!({"lines_written": 21, "lines_gone": 0}));

    // Gone: line 5 of old.txt (line 4 is older than the feature), 3 trimmed and 3 dropped.
    project.git(&["mv", "src/moved.txt", "src/renamed.txt"]);
    project.git(&["rm", "-q", "src/dropped.txt"]);
    project
        .write("old.txt", numbered("old", [1, 2, 3, 6]))
        .write("src/trimmed ノート.txt", numbered("-- trimmed", [1, 4, 5, 6, 7, 8, 9, 77]))
        .write("src/indented.txt", "    call()\n")
        .commit();
    let waste = json!({"lines_written": 21, "lines_gone": 7, "ratio": 1.0 / 3.0});
    assert_eq!(run_of(&project, "notes")["waste_before_feedback"], waste);

    pass_gate(&project, "notes");
    script(&project, "feedback notes --accept\nadvance notes");
    script(&project, "advance notes");
    project.write("src/renamed.txt", "a later feature's work\n").commit();
    assert_eq!(run_of(&project, "notes")["waste_before_feedback"], waste);

    project.git(&["checkout", "-q", "--orphan", "squashed"]);
    project.commit().git(&["branch", "-D", "main"]);
    project.git(&["reflog", "expire", "--expire=now", "--all"]);
    project.git(&["gc", "-q", "--prune=now"]);
    assert_eq!(run_of(&project, "notes")["waste_before_feedback"], Value::Null);
}

#[test]
fn work_that_was_not_committed_at_the_feedback_is_not_observed() {
    let project = configured("");
    spec(&project, "notes", &["luna"]);
    script(&project, "freeze notes");
    project.write("src/a.txt", "a\n");
    pass_gate(&project, "notes");
    script(&project, "feedback notes --accept");
    assert_eq!(run_of(project.commit(), "notes")["waste_before_feedback"], Value::Null);
}
