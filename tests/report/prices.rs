//! The price table, and the costs that come from it.

use serde_json::{Value, json};

use crate::fixture::*;
use crate::logs::*;

#[test]
fn each_kind_of_token_has_its_price() {
    let project = configured(
        "prices:
  big: {input: 2, output: 10}
  claude-opus-5-6: {input: 1000, output: 5000, cached_input: 100, cache_write: 1250, cache_write_1h: 2000}",
    );
    dated(&project, "notes", &["10:00"]);
    let mut block = claude_block(&project.root, "m1", "10:01", 100, 10);
    block["message"]["model"] = json!("claude-opus-5-6-20260101");
    block["message"]["usage"]["cache_creation"] = json!({"ephemeral_1h_input_tokens": 4});
    save(&project, "claude.jsonl", &[block]);
    save(
        &project,
        "codex.jsonl",
        &[codex_session(&project.root, None), codex_response("a", "10:01", "big", 500_000, 25_000)],
    );
    let run = run_of(&project, "notes --usage ../home");
    // 100 x 1000 + 30 x 100 + 16 x 1250 + 4 x 2000 + 10 x 5000 millionths.
    assert_eq!(run["usage"]["by_model"]["claude-opus-5-6-20260101"]["cost"], 0.181);
    assert_eq!(run["usage"]["by_model"]["big"]["cost"], 1.25);
    assert_eq!(run["cost"], 1.431);

    save(
        &project,
        "more.jsonl",
        &[codex_session(&project.root, None), codex_response("b", "10:01", "big-mini", 10, 1)],
    );
    let report = project.run("report --usage ../home --json").succeeds().says("lacks `big-mini`").json();
    assert_eq!(report["runs"][0]["cost"], Value::Null);
    assert_eq!(report["summary"]["cost_per_successful_completion"], Value::Null);
}

#[test]
fn a_run_that_never_passed_adds_to_the_cost_of_those_that_did() {
    let project = configured("prices: {big: {input: 1, output: 0}}");
    dated(&project, "unlogged", &["09:00", "09:30"]);
    dated(&project, "a", &["10:00", "10:30"]);
    dated(&project, "b", &["11:00", "11:30"]);
    dated(&project, "abandoned", &["12:00"]);
    let response = |time, millions: u64| codex_response(time, time, "big", millions * 1_000_000, 0);
    let log = [codex_session(&project.root, None), response("10:10", 1), response("11:10", 2), response("12:10", 4)];
    save(&project, "codex.jsonl", &log);
    assert_fields(
        &project.run("report --usage ../home --json").succeeds().json()["summary"],
        json!({"runs": 4, "successful_runs": 3, "priced_runs": 3, "total_cost": 7.0, "cost_per_successful_completion": 3.5}),
    );
    project.run("report --usage ../home").succeeds().says("Cost per Successful Completion: 3.50").says("3 of 4 runs");
}

#[test]
fn a_bad_price_is_an_error_with_its_line() {
    for (entry, line, cause) in [
        ("input: -1\n    output: 1", 4, "zero or more"),
        ("input: .nan\n    output: 1", 4, "zero or more"),
        ("input: 1\n    output: $5", 5, "plain number"),
        ("input: 1,25\n    output: 1", 4, "plain number"),
        ("input: 1\n    ouput: 1", 5, "did you mean `output`"),
        ("input: 1", 4, "missing field `output`"),
    ] {
        let project = configured(&format!("prices:\n  big:\n    {entry}"));
        project.run("report").exits(2).says(&format!("cf-gen.yaml:{line}:")).says(cause);
    }
}
