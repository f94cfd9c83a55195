use super::feature_word;
use crate::flow::state::FLOW_FILE;
use crate::lint::{Document, Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "spec/merge-conflict",
    severity: Severity::Error,
    summary: "A spec, its flow.json, the roadmap or the ledger still has the markers of a merge conflict",
    explanation: "\
        Such a file says two things at once. The flow refuses a conflicted flow.json, and an agent would read both \
        sides of any other file as if they were one.\n\n\
        Keep the right side, or combine the two, and delete the marker lines. For flow.json, \
        `cf-gen freeze FEATURE --repair` joins both sides.",
};

pub fn check(document: &Document, findings: &mut Vec<Finding>) {
    if let Some(marker) = marker(document) {
        let finding = Finding::new(&RULE, document, document.span_of(marker), "unresolved merge conflict");
        findings.push(finding.help(match document.file_name() {
            FLOW_FILE => format!("run `cf-gen freeze {} --repair` to join both sides", feature_word(document.folder())),
            _ => "keep the right side, and delete the marker lines".to_owned(),
        }));
    }
}

/// The line that opens the first conflict. One that a fence merely shows does not count.
pub fn marker(document: &Document) -> Option<&str> {
    let is_marker =
        |line: &str, mark: &str| line.strip_prefix(mark).is_some_and(|it| it.is_empty() || it.starts_with(' '));
    let opening = crate::spec::prose_lines(&document.text).find(|line| is_marker(line.text, "<<<<<<<"))?;
    let mut following = document.text[opening.end..].lines();
    following.any(|line| line == "=======" || is_marker(line, ">>>>>>>")).then_some(opening.text)
}
