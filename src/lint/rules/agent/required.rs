use crate::config::Target;
use crate::lint::header::Header;
use crate::lint::loader::loader;
use crate::lint::{Document, Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "agent/required",
    severity: Severity::Error,
    summary: "An agent lacks a key that its host requires",
    explanation: "\
Codex needs `name`, `description` and `developer_instructions`. Claude Code, Gemini CLI and Qwen Code need
`name` and `description`; Copilot and OpenCode need `description`. Each must be text that is not empty.",
};

pub fn check(agent: &Document, header: &Header, host: Target, findings: &mut Vec<Finding>) {
    for key in loader(host).agents.required.iter().filter(|key| header.text(key).is_none()) {
        let line = header.get(key).map_or(1, |entry| agent.line_at(entry.key_span.start));
        let message = format!("{} needs an agent to have a `{key}`", host.host().name);
        findings
            .push(Finding::in_file(&RULE, &agent.path, message).at_line(line).help(format!("give `{key}` some text")));
    }
}
