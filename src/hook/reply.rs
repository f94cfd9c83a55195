//! How each host is told no. The exit code says nothing, since hosts disagree on what it means.

use serde_json::json;

use super::denial::Denial;
use crate::policy::keyword_enum;

keyword_enum! {
    /// A host whose hooks cf-gen answers.
    pub enum HookHost ("host") {
        Codex = "codex",
        Claude = "claude",
        Gemini = "gemini",
        Copilot = "copilot",
    }
}

impl HookHost {
    /// Codex ignores a reply with any key that it does not know.
    pub(super) fn reply(self, denial: &Denial) -> String {
        let reason = format!("cf-gen: {denial}");
        let reply = match self {
            Self::Codex | Self::Claude => json!({"hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                "permissionDecision": "deny",
                "permissionDecisionReason": reason,
            }}),
            Self::Gemini => json!({"decision": "deny", "reason": reason}),
            Self::Copilot => json!({"permissionDecision": "deny", "permissionDecisionReason": reason}),
        };
        reply.to_string()
    }
}
