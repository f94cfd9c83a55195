use crate::config::Target;
use crate::lint::header::Header;
use crate::lint::rules::shared::model;
use crate::lint::{Document, Finding, Rule, Severity, Workspace};

pub static RULE: Rule = Rule {
    id: "agent/effort",
    severity: Severity::Error,
    summary: "An agent's effort is one that its host or model does not have",
    explanation: "\
Codex fails when it spawns an agent whose model lacks the effort; Claude Code silently uses its default.
`low`, `medium`, `high`, `xhigh` and `max` are the usual efforts. Codex has `ultra` too, but not on its Luna
models. List a newer effort under `lint.known`.",
};

pub fn check(agent: &Document, header: &Header, host: Target, workspace: &Workspace) -> Option<Finding> {
    model::effort(&RULE, agent, header, host, workspace)
}
