use crate::lint::prose::Layout;
use crate::lint::{Document, Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "ref/fence",
    severity: Severity::Warning,
    summary: "A code fence is never closed",
    explanation: "\
Everything below an unclosed fence is code: a model may take the orders there for an example, most rules
skip them, and tasks and criteria there do not count. The slip is often higher up, where a block that shows other
fences needs a longer fence of its own.",
};

pub fn check(document: &Document, layout: &Layout) -> Option<Finding> {
    let span = layout.unclosed.clone()?;
    let finding = Finding::new(&RULE, document, span, "this fence is never closed, so the rest of the file is code");
    Some(finding.help("close it with a line of as many marks"))
}
