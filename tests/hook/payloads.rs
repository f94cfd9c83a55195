//! Each host's own payload, and what it sends when it runs another host's hooks.

use serde_json::{Value, json};

use crate::agent::{Agent, Answer};
use crate::frozen;
use crate::notes::{self, REQUIREMENTS};
use crate::support::Project;

pub fn copilot(project: &Project, tool: &str, arguments: Value) -> Value {
    json!({"sessionId": "s1", "timestamp": 1_798_219_607_210_i64, "cwd": project.root, "toolName": tool, "toolArgs": arguments})
}

pub fn gemini(project: &Project, tool: &str, input: Value) -> Value {
    json!({"session_id": "s1", "cwd": project.root, "hook_event_name": "BeforeTool", "tool_name": tool, "tool_input": input})
}

/// As Claude Code and Codex send it, and Copilot CLI to Claude Code's hooks.
pub fn pre_tool_use(project: &Project, tool: &str, input: Value) -> Value {
    Agent::parent(project).with("tool_name", tool).with("tool_input", input).payload
}

#[test]
fn every_edit_tool() {
    let project = frozen();
    for (file, is_denied) in [(REQUIREMENTS, true), ("README.md", false)] {
        let patch = format!("*** Begin Patch\n*** Delete File: {file}\n*** End Patch");
        for (host, payload) in [
            ("codex", pre_tool_use(&project, "apply_patch", json!({"command": patch}))),
            ("claude", pre_tool_use(&project, "Write", json!({"file_path": file, "content": ""}))),
            ("claude", pre_tool_use(&project, "NotebookEdit", json!({"notebook_path": file}))),
            ("claude", pre_tool_use(&project, "Write", json!({"path": file}))),
            ("claude", pre_tool_use(&project, "Edit", json!(patch))),
            ("gemini", gemini(&project, "write_file", json!({"file_path": file}))),
            ("gemini", gemini(&project, "replace", json!({"file_path": file}))),
            ("copilot", copilot(&project, "create", json!({"path": file}))),
            ("copilot", copilot(&project, "edit", json!(json!({"path": file}).to_string()))),
            ("copilot", copilot(&project, "apply_patch", json!(patch))),
        ] {
            assert_eq!(Answer::to(&project, host, &payload).is_denial(), is_denied, "{payload}");
        }
    }
}

#[test]
fn every_dispatch_tool() {
    let project = frozen();
    for (effort, is_denied) in [("xhigh", true), ("high", false)] {
        let by_argument = json!({"agent_type": "cf-luna", "reasoning_effort": effort});
        let name = format!("cf-luna-{effort}");
        for (host, payload) in [
            ("codex", pre_tool_use(&project, "collaborationspawn_agent", by_argument.clone())),
            ("codex", pre_tool_use(&project, "spawn_agent", by_argument.clone())),
            ("claude", pre_tool_use(&project, "Agent", json!({"agent_type": name}))),
            ("gemini", gemini(&project, "invoke_agent", json!({"agent_name": name}))),
            ("copilot", copilot(&project, "task", by_argument.clone())),
        ] {
            assert_eq!(Answer::to(&project, host, &payload).is_denial(), is_denied, "{payload}");
        }
    }
}

#[test]
fn reading_and_finished_calls_are_allowed() {
    let project = frozen();
    Agent::parent(&project).calls("Read", json!({"file_path": REQUIREMENTS})).allowed();
    Agent::parent(&project).with("hook_event_name", "PostToolUse").edits(REQUIREMENTS).allowed();
    Answer::to(&project, "copilot", &copilot(&project, "view", json!({"path": REQUIREMENTS}))).allowed();
}

#[test]
fn gemini_hides_the_caller_so_its_session_meets_only_the_breaker() {
    let project = frozen();
    let ask = |tool, input| Answer::to(&project, "gemini", &gemini(&project, tool, input));
    ask("run_shell_command", json!({"command": format!("cf-gen {}", notes::claim(1)), "dir_path": "src"})).allowed();
    project.run(&notes::claim(1)).succeeds();
    ask("write_file", json!({"file_path": "README.md"})).allowed();
    ask("run_shell_command", json!({"command": "cf-gen gate notes"})).allowed();
    notes::trip_breaker(&project);
    ask("write_file", json!({"file_path": "src/1/code.txt"})).denied("breaker");
    ask("write_file", json!({"file_path": "README.md"})).allowed();
}
