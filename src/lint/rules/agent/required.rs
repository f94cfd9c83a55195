use crate::config::Target;
use crate::files::Text;
use crate::lint::document::{resolve, split_path};
use crate::lint::header::Header;
use crate::lint::loader::loader;
use crate::lint::{Document, Finding, Rule, Severity, Workspace};

pub static RULE: Rule = Rule {
    id: "agent/required",
    severity: Severity::Error,
    summary: "An agent lacks a key that its host requires",
    explanation: "\
Codex needs `name`, `description` and `developer_instructions`. Claude Code, Gemini CLI and Qwen Code need
`name` and `description`; Copilot and OpenCode need `description`. Each must be text that is not empty.

A TOML file that an `[agents.NAME]` table of config.toml names as its `config_file` needs none of them.",
};

pub fn check(agent: &Document, header: &Header, host: Target, workspace: &Workspace, findings: &mut Vec<Finding>) {
    let missing: Vec<_> = loader(host).agents.required.iter().filter(|key| header.text(key).is_none()).collect();
    if missing.is_empty() || is_declared(agent, workspace) == Some(true) {
        return;
    }
    for key in missing {
        let line = header.get(key).map_or(1, |entry| agent.line_at(entry.key_span.start));
        let message = format!("{} needs an agent to have a `{key}`", host.host().name);
        findings
            .push(Finding::in_file(&RULE, &agent.path, message).at_line(line).help(format!("give `{key}` some text")));
    }
}

fn is_declared(agent: &Document, workspace: &Workspace) -> Option<bool> {
    let folder = Some(split_path(agent.folder()).0).filter(|_| !agent.is_markdown())?;
    let config = Text::read(&workspace.project.root.join(folder).join("config.toml")).ok()?;
    let config: toml::Table = config.content.parse().ok()?;
    let mut files = config.get("agents")?.as_table()?.values().filter_map(|role| role.get("config_file")?.as_str());
    Some(files.any(|file| resolve(folder, file).is_some_and(|file| file == agent.path.as_str())))
}
