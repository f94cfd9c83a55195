//! Reads the hosts' payloads.
//!
//! A payload is known by its own keys, not by the hook's argument: Copilot CLI and Cursor run Claude Code's hooks and
//! Codex runs its plugins, each with its own tools' names and arguments.

use std::collections::BTreeMap;
use std::path::{self, PathBuf};

use jiff::Timestamp;
use serde_json::value::RawValue;

use super::call::{Action, Call, Caller, Dispatch, Identity};
use crate::policy::Effort;

const PATCH_HEADERS: [&str; 4] = ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

/// Values stay unparsed until they are asked for, so a file's content costs little and cannot spoil the rest.
#[derive(Default)]
struct Object<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Object<'a> {
    fn parse(json: &'a str) -> Option<Self> {
        serde_json::from_str(json).ok().map(Self)
    }

    fn raw(&self, keys: &[&str]) -> Option<&'a str> {
        keys.iter().find_map(|key| self.0.get(*key)).map(|value| value.get())
    }

    fn text(&self, keys: &[&str]) -> Option<String> {
        let mut texts = keys.iter().filter_map(|key| serde_json::from_str::<String>(self.0.get(*key)?.get()).ok());
        texts.find(|text| !text.is_empty())
    }
}

enum Tool {
    Edit,
    Shell,
    Dispatch,
}

impl Tool {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            // Claude Code; Codex also says `Bash`.
            "Edit" | "MultiEdit" | "Write" | "NotebookEdit" => Self::Edit,
            "Bash" | "PowerShell" => Self::Shell,
            "Agent" | "Task" => Self::Dispatch,
            // Codex, which puts its namespace in front of `spawn_agent`.
            "apply_patch" => Self::Edit,
            _ if name.ends_with("spawn_agent") => Self::Dispatch,
            // Gemini CLI.
            "write_file" | "replace" => Self::Edit,
            "run_shell_command" => Self::Shell,
            "invoke_agent" => Self::Dispatch,
            // Copilot CLI, which also has `apply_patch`.
            "create" | "edit" => Self::Edit,
            "bash" | "powershell" => Self::Shell,
            "task" => Self::Dispatch,
            _ => return None,
        })
    }
}

/// None for a payload that is not understood, or that the policy has nothing to say about.
pub fn read(json: &str) -> Option<Call> {
    let payload = Object::parse(json)?;
    let tool = Tool::named(&payload.text(&["tool_name", "toolName"])?)?;
    let raw_input = payload.raw(&["tool_input", "toolArgs"])?;
    // Copilot CLI sends a patch as a bare string, and has sent other arguments as a string of JSON.
    let bare_input = serde_json::from_str::<String>(raw_input).ok();
    let input = Object::parse(bare_input.as_deref().unwrap_or(raw_input)).unwrap_or_default();
    let event = payload.text(&["hook_event_name"]);
    let result = payload.raw(&["tool_response", "toolResult"]);
    let is_before = match &event {
        Some(event) => event.eq_ignore_ascii_case("PreToolUse") || event == "BeforeTool",
        None => result.is_none(),
    };
    let action = match tool {
        Tool::Edit if is_before => Action::Edit(edited_files(&input, bare_input.as_deref())?),
        Tool::Dispatch if is_before => Action::Dispatch(dispatch(&input)),
        Tool::Shell if is_before => Action::Shell(input.text(&["command"])?),
        Tool::Shell if has_failed(&payload, result) => Action::ShellFailed(input.text(&["command"])?),
        _ => return None,
    };
    let mut folder = path::absolute(payload.text(&["cwd"]).as_deref().unwrap_or(".")).ok()?;
    folder.extend(input.text(&["dir_path"]));
    let caller = caller(&payload, event.as_deref());
    let fingerprint = fingerprint(&payload, input.raw(&["command", "name", "prompt"]).unwrap_or_default());
    Some(Call { folder, caller, action, fingerprint })
}

fn caller(payload: &Object, event: Option<&str>) -> Caller {
    let session = payload.text(&["session_id", "sessionId"]).unwrap_or_default();
    let identity = match payload.text(&["agent_id", "agentId"]) {
        Some(id) => Identity::Subagent(id),
        // Gemini CLI's events, in which a subagent's calls look like its parent's.
        None if matches!(event, Some("BeforeTool" | "AfterTool")) => Identity::Anyone(session),
        None => Identity::Parent(session),
    };
    Caller { identity, agent: payload.text(&["agent_type", "agentType"]).and_then(|name| Dispatch::of(&name).agent) }
}

fn edited_files(input: &Object, bare_input: Option<&str>) -> Option<Vec<PathBuf>> {
    if let Some(file) = input.text(&["file_path", "notebook_path", "path"]) {
        return Some(vec![file.into()]);
    }
    let patch = input.text(&["command", "input", "patch"]);
    let mut is_updating = false;
    let files = patch.as_deref().or(bare_input)?.lines().filter_map(|line| {
        // A header may be indented, except in an update, where a space marks a line of the file.
        let line = if is_updating { line } else { line.trim_start() };
        let file = PATCH_HEADERS.iter().find_map(|header| line.strip_prefix(header))?;
        is_updating = line.starts_with("*** Update") || line.starts_with("*** Move");
        Some(PathBuf::from(file.trim()))
    });
    Some(files.collect())
}

fn dispatch(input: &Object) -> Dispatch {
    let named = Dispatch::of(&input.text(&["subagent_type", "agent_type", "agent_name"]).unwrap_or_default());
    let asked = input.text(&["effort", "reasoning_effort"]).and_then(|effort| match effort.as_str() {
        // Codex sends this one to the model as xhigh.
        "ultra" => Some(Effort::XHigh),
        effort => effort.parse().ok(),
    });
    Dispatch { effort: asked.or(named.effort), ..named }
}

/// Codex shows a hook the output alone, so there a failure goes unseen.
fn has_failed(payload: &Object, result: Option<&str>) -> bool {
    if payload.text(&["hook_event_name"]).as_deref() == Some("PostToolUseFailure") {
        return payload.raw(&["is_interrupt"]) != Some("true");
    }
    let result = result.and_then(Object::parse).unwrap_or_default();
    let code_after = |key, label| {
        let text = result.text(&[key])?;
        text.rsplit_once(label)?.1.split(['\n', '>']).next()?.parse::<i64>().ok()
    };
    let gemini = || code_after("llmContent", "\nExit Code: ");
    let copilot = || code_after("textResultForLlm", " with exit code ");
    gemini().or_else(copilot).is_some_and(|code| code != 0)
}

/// `subject` tells apart the calls that start in the same millisecond.
fn fingerprint(payload: &Object, subject: &str) -> Option<String> {
    // Copilot CLI has no call id. It gives its own hooks the time in milliseconds, and Claude Code's as text.
    let time = || match payload.text(&["timestamp"]) {
        Some(text) => text.parse::<Timestamp>().ok().map(|time| time.as_millisecond().to_string()),
        None => payload.raw(&["timestamp"]).map(str::to_owned),
    };
    let call = payload.text(&["tool_use_id"]).or_else(time)?;
    Some(format!("{} {call} {subject}", payload.text(&["session_id", "sessionId"]).unwrap_or_default()))
}
