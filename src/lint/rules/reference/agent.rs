use super::mention::{self, Mention};
use crate::lint::prose::Sentence;
use crate::lint::rules::shared::suggest;
use crate::lint::{Document, Finding, Rule, Severity, Workspace};
use crate::policy::Agent;

pub static RULE: Rule = Rule {
    id: "ref/agent",
    severity: Severity::Error,
    summary: "A prompt names a `cf-*` agent that does not exist",
    explanation: "\
A dispatch to an unknown agent fails, or falls back on the session's model. Other things start with `cf-` too,
so a name counts only if it is like one of cf-gen's agents, or if its sentence speaks of agents or dispatch. A
project without any `cf-*` agent is checked against the ones that cf-gen ships.",
};

const NOT_AGENTS: [&str; 2] = ["cf-gen", "cf-verify"];
const CUES: [&str; 8] = ["agent", "dispatch", "spawn", "delegat", "hand ", "escalate", "エージェント", "委譲"];

pub fn check(document: &Document, workspace: &Workspace, findings: &mut Vec<Finding>) {
    for Mention { name, sigil, in_plugin, span } in mention::agents(&document.text) {
        let agents = &workspace.names().agents;
        let is_other = sigil.is_some()
            || NOT_AGENTS.iter().any(|other| name.starts_with(other))
            || document.skill_name() == Some(name);
        if is_other || agents.has(name, in_plugin) || workspace.knows(name) {
            continue;
        }
        let is_like = |agent: &Agent| {
            name.strip_prefix(agent.as_str()).is_some_and(|rest| rest.starts_with('-'))
                || (name.len() < 20 && strsim::osa_distance(name, agent.as_str()) <= agent.as_str().len() / 5)
        };
        let speaks_of_agents = || {
            let sentence = Sentence::around(&document.text, &span);
            sentence.mentions(&CUES) && !sentence.mentions(&["header", "cloudflare"])
        };
        if Agent::ALL.iter().any(is_like) || speaks_of_agents() {
            let finding = Finding::new(&RULE, document, span.clone(), format!("there is no agent `{name}`"));
            findings.push(suggest(finding, name, agents.callable(in_plugin), "add the agent, or correct the name"));
        }
    }
}
