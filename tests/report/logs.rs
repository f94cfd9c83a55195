//! Lines in the shapes that Codex and Claude Code write.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::fixture::{at, lines_of};
use crate::support::Project;

/// Writes a log at `file` in the home folder.
pub fn save(project: &Project, file: &str, lines: &[Value]) {
    save_text(project, file, &lines_of(lines));
}

pub fn save_text(project: &Project, file: &str, text: &str) {
    let path = project.home().join(file);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

pub fn codex_session(folder: &Path, role: Option<&str>) -> Value {
    let payload = json!({"cwd": folder, "parent_thread_id": role.map(|_| "root"), "agent_role": role});
    json!({"timestamp": at("08:00"), "type": "session_meta", "payload": payload})
}

/// A tenth of the input is cached.
pub fn codex_response(id: &str, time: &str, model: &str, input: u64, output: u64) -> Value {
    let usage = |times: u64| json!({"input_tokens": input * times, "cached_input_tokens": input / 10, "output_tokens": output * times});
    let payload =
        json!({"thread_id": "t", "response_id": id, "model": model, "usage": usage(1), "thread_token_usage": usage(7)});
    json!({"timestamp": at(time), "type": "token_usage_record", "payload": payload})
}

pub fn codex_running_total(time: &str) -> Value {
    let usage = json!({"input_tokens": 5000, "output_tokens": 500});
    let payload = json!({"type": "token_count", "info": {"total_token_usage": usage, "last_token_usage": usage}});
    json!({"timestamp": at(time), "type": "event_msg", "payload": payload})
}

/// Besides `input`, 20 tokens are written to the cache and 30 are read from it.
pub fn claude_block(folder: &Path, id: &str, time: &str, input: u64, output: u64) -> Value {
    let usage = json!({"input_tokens": input, "cache_creation_input_tokens": 20, "cache_read_input_tokens": 30, "output_tokens": output});
    let message =
        json!({"id": id, "model": "claude-opus-5-6", "content": [{"type": "text", "text": "ok"}], "usage": usage});
    json!({"isSidechain": false, "message": message, "type": "assistant", "timestamp": at(time), "cwd": folder})
}
