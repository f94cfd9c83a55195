//! The events that the hook records.

use serde_json::json;

use crate::agent::{Agent, Answer};
use crate::frozen;
use crate::notes::events;
use crate::payloads::{copilot, gemini};
use crate::support::Project;

fn recording() -> Project {
    let project = frozen();
    project.write("cf-gen.yaml", "targets: [claude]\ntelemetry: true\n");
    project
}

#[test]
fn off_it_writes_nothing() {
    let project = frozen();
    let before = project.tree();
    Agent::parent(&project).dispatches("cf-luna", None).allowed();
    Agent::parent(&project).shell("cargo test").allowed();
    assert_eq!(project.tree(), before);
}

#[test]
fn a_dispatch_that_goes_ahead_is_a_spawn() {
    let project = recording();
    let parent = Agent::parent(&project);
    parent.dispatches("cf:cf-luna", Some("high")).allowed();
    parent.dispatches("cf-luna", Some("xhigh")).denied("granted");
    parent.dispatches("cf-reviewer", None).allowed();
    parent.dispatches("Secret agent", None).allowed();
    let spawns = events(&project, "AGENT_SPAWN");
    let spawns: Vec<_> = spawns.iter().map(|event| (event["worker"].as_str(), event["tier"].as_str())).collect();
    assert_eq!(spawns, [(Some("cf-luna"), Some("luna-high")), (Some("cf-reviewer"), None), (None, None)]);
}

#[test]
fn two_hooks_on_one_call_record_it_once_and_store_no_prompt() {
    let project = recording();
    for name in ["Secret one", "Secret two"] {
        let input = json!({"agent_type": "cf-luna", "name": name, "prompt": "Secret brief"});
        Answer::to(&project, "copilot", &copilot(&project, "task", input.clone())).allowed();
        Agent::parent(&project).with("timestamp", "2026-12-25T17:26:47.210Z").calls("Agent", input).allowed();
    }
    assert_eq!(events(&project, "AGENT_SPAWN").len(), 2);
    for id in ["call_1", "call_1", "call_2"] {
        Agent::parent(&project).with("tool_use_id", id).shell("pytest -k Secret").allowed();
    }
    assert_eq!(events(&project, "TEST_RUN").len(), 2);
    assert!(project.tree().values().all(|bytes| !String::from_utf8_lossy(bytes).contains("Secret")));
}

#[test]
fn a_test_runner_is_a_test_run_of_the_callers_packet() {
    let project = recording();
    let worker = Agent::worker(&project, 2);
    for other in ["test -f a", "cargo build", "npm install jest", "echo cargo test", "python app.py test", "go run ."] {
        worker.shell(other).allowed();
    }
    assert_eq!(events(&project, "TEST_RUN").len(), 0);
    let runners = [
        "cargo +stable test -q",
        "cd src && npm run test:unit | tail",
        "uv run python -m pytest",
        "npx vitest run",
        "./gradlew test",
        "node --test",
        "python3 -m unittest",
    ];
    for (count, runner) in (1..).zip(runners) {
        worker.shell(runner).allowed();
        assert_eq!(events(&project, "TEST_RUN").len(), count, "{runner}");
    }
    assert!(events(&project, "TEST_RUN").iter().all(|event| event["packet"] == "1.2" && event["worker"] == "w2"));
}

#[test]
fn a_failure_is_recorded_only_when_it_is_surely_the_tests() {
    let project = recording();
    let failures = || events(&project, "TEST_FAIL").len();
    let failed = || Agent::parent(&project).with("hook_event_name", "PostToolUseFailure");
    failed().shell("pytest && git push").allowed();
    failed().with("is_interrupt", true).shell("pytest").allowed();
    assert_eq!(failures(), 0);
    failed().shell("cd src && pytest").allowed();
    assert_eq!(failures(), 1);

    for (code, expected) in [(0, 1), (3, 3)] {
        let mut after = gemini(&project, "run_shell_command", json!({"command": "pytest"}));
        after["hook_event_name"] = json!("AfterTool");
        after["tool_response"] = json!({"llmContent": format!("Output: (empty)\nExit Code: {code}\nProcess Group")});
        Answer::to(&project, "gemini", &after).allowed();
        let mut after = copilot(&project, "bash", json!({"command": "pytest"}));
        after["toolResult"] = json!({"textResultForLlm": format!("\n<shellId: 0 completed with exit code {code}>")});
        Answer::to(&project, "copilot", &after).allowed();
        assert_eq!(failures(), expected);
    }
    assert_eq!(events(&project, "TEST_RUN").len(), 0);
}
