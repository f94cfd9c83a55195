use jsonc_parser::ast::ObjectProp;

use super::file::HookFile;
use crate::lint::loader::lists;
use crate::lint::rules::shared::{IF_NEWER, suggest};
use crate::lint::{Finding, Rule, Severity, Workspace};

pub static RULE: Rule = Rule {
    id: "hook/event",
    severity: Severity::Warning,
    summary: "A hook waits for an event that its host is not known to have",
    explanation: "\
A hook on an unknown event never runs. Names are case-sensitive and differ by host: Claude Code's `PreToolUse`
is Gemini CLI's `BeforeTool` and Cursor's `preToolUse`. Hosts add events often; list a new one under
`lint.known`.",
};

pub fn check(file: &HookFile, event: &ObjectProp, workspace: &Workspace) -> Option<Finding> {
    let (name, known) = (event.name.as_str(), &file.support.events);
    if known.is_empty() || lists(known, name) || workspace.knows(name) {
        return None;
    }
    let finding =
        file.finding(&RULE, &event.name, format!("cf-gen does not know `{name}` as an event of {}", file.host));
    Some(suggest(finding, name, known, IF_NEWER))
}
