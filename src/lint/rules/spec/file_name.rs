use crate::lint::{Document, Finding, Rule, Severity};
use crate::spec::right_case;

pub static RULE: Rule = Rule {
    id: "spec/file-name",
    severity: Severity::Warning,
    summary: "A spec's file is named in the wrong letter case",
    explanation: "\
        The skills and the flow's commands look for tasks.md, requirements.md and the rest in lower case. \
        Tasks.md is found on Windows and macOS, but not on Linux, and so not in most CI.",
};

pub fn check(document: &Document) -> Option<Finding> {
    let right = right_case(document.file_name())?;
    let finding = Finding::in_file(&RULE, &document.path, format!("on Linux, this file is not found as {right}"));
    Some(finding.help(format!("name it {right}")))
}
