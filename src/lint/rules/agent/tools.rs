use crate::config::Target;
use crate::lint::header::Header;
use crate::lint::loader::{Quirk, lists, loader};
use crate::lint::{Document, Finding, Rule, Severity, Workspace};

pub static RULE: Rule = Rule {
    id: "agent/tools",
    severity: Severity::Error,
    summary: "An agent's tools are written for another host",
    explanation: "\
Each host has its own tool names and its own way to list them. Gemini CLI rejects an agent that names `Read`
or `Bash`. On OpenCode, one agent with `tools: Read, Grep` invalidates the whole configuration.

In Claude Code, `Bash(git diff *)` under `tools` does not narrow anything: the agent gets all of Bash. That is
a warning, as is a name in the wrong letter case or from another host, which leaves the agent without the tool.",
};

pub fn check(agent: &Document, header: &Header, host: Target, workspace: &Workspace) -> Option<Finding> {
    let (entry, name, own) = (header.get("tools")?, &host.host().name, &loader(host).agents);
    let report = |message: String| Finding::new(&RULE, agent, entry.span(), message);
    let has = |quirk| own.quirks.contains(&quirk);
    if has(Quirk::NeedsToolMap) && !entry.value.is_mapping() {
        let message = format!("{name} rejects its whole configuration when an agent's `tools` is not a map");
        return Some(report(message).help("use `permission`, as in `permission: {edit: deny}`"));
    }
    if has(Quirk::NeedsToolList) && !entry.value.is_sequence() {
        return Some(report(format!("{name} needs `tools` to be a list")).help("put the names in `[` and `]`"));
    }
    let written = entry.value.as_sequence().map_or(std::slice::from_ref(&entry.value), Vec::as_slice);
    let tools = written.iter().filter_map(|value| value.as_str()).flat_map(|list| list.split(',')).map(str::trim);
    tools.filter(|tool| !workspace.knows(tool) && !lists(&own.tools, tool)).find_map(|tool| {
        if has(Quirk::WidensToolPatterns) && tool.starts_with("Bash(") {
            let finding = report(format!("{name} gives this agent all of Bash, whatever the pattern says"));
            return Some(finding.help("write `Bash` if that is meant, or leave it out").at_most(Severity::Warning));
        }
        if let Some(right) = own.tools.iter().find(|own| own.eq_ignore_ascii_case(tool)) {
            let finding = report(format!("{name} has no tool `{tool}`")).help(format!("write `{right}`"));
            return Some(if has(Quirk::DropsForeignTool) { finding } else { finding.at_most(Severity::Warning) });
        }
        let owner = Target::ALL.iter().find(|other| lists(&loader(**other).agents.tools, tool))?;
        // The lists are not complete, so only a name in another style than the host's is sure to be foreign.
        own.tools.first().filter(|own| own.starts_with(char::is_uppercase) != tool.starts_with(char::is_uppercase))?;
        let (fate, severity) = match has(Quirk::DropsForeignTool) {
            true => ("cannot run an agent that names it", Severity::Error),
            false => ("has none of that name", Severity::Warning),
        };
        let finding = report(format!("`{tool}` is a tool of {}, and {name} {fate}", owner.host().name));
        Some(finding.help(format!("its own tools include {}", own.tools.join(", "))).at_most(severity))
    })
}
