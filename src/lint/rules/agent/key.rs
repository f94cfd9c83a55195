use crate::config::Target;
use crate::lint::header::Header;
use crate::lint::loader::{self, Quirk, lists, loader};
use crate::lint::rules::shared::{IF_NEWER, suggest};
use crate::lint::{Document, Finding, Rule, Severity, Workspace};

pub static RULE: Rule = Rule {
    id: "agent/key",
    severity: Severity::Warning,
    summary: "An agent has a key that its host rejects or ignores",
    explanation: "\
Codex and Gemini CLI drop an agent for one unknown key. The other hosts ignore it, so `allowed-tools` on
Claude Code leaves the agent every tool, and `reasoningEffort` on Copilot sets nothing. Codex loads
`sandbox_mode = \"read-only\"` in a role, and the role can still write.

A key that cf-gen merely does not know is a warning, since hosts add keys; list a new one under `lint.known`.
Another host's key is an error where it drops the agent.",
};

pub fn check(agent: &Document, header: &Header, host: Target, workspace: &Workspace, findings: &mut Vec<Finding>) {
    let (name, own) = (&host.host().name, &loader(host).agents);
    let drops = own.quirks.contains(&Quirk::DropsUnknownKey);
    let known = || own.required.iter().chain(&own.keys);
    for entry in header.entries.iter().filter(|entry| !workspace.knows(&entry.key)) {
        let key = &entry.key;
        let report = |message: String| Finding::new(&RULE, agent, entry.key_span.clone(), message);
        if let Some(value) = own.inert.get(key).filter(|inert| entry.value == **inert) {
            let finding = report(format!("on {name}, an agent's `{key}` of `{value}` has no effect"));
            findings.push(finding.help("say it in the agent's instructions, or enforce it with a hook"));
        }
        if own.quirks.contains(&Quirk::TakesAnyKey) || known().any(|known| known == key) {
            continue;
        }
        let finding = report(if drops {
            format!("{name} drops an agent that has the unknown key `{key}`")
        } else {
            format!("{name} ignores the key `{key}`")
        });
        let is_effort_elsewhere = loader::all().any(|other| other.agents.effort_key.as_ref() == Some(key));
        let severity = if drops { Severity::Error } else { Severity::Warning };
        findings.push(match own.mistaken.get(key).or(own.effort_key.as_ref().filter(|_| is_effort_elsewhere)) {
            Some(right) => Finding { severity, ..finding.help(format!("its key for this is `{right}`")) },
            None if is_effort_elsewhere => Finding { severity, ..finding.help("it takes no effort from this file") },
            None if drops && loader::all().any(|other| lists(&other.agents.keys, key)) => {
                Finding { severity, ..finding.help("it is another host's key; remove it") }
            }
            None => suggest(finding, key, known(), IF_NEWER),
        });
    }
}
