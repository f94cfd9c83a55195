use crate::flow::state::FLOW_FILE;
use crate::lint::{Document, Finding, Rule, Severity};
use crate::spec::{placeholders, prose_lines};

pub static RULE: Rule = Rule {
    id: "spec/placeholder",
    severity: Severity::Warning,
    summary: "A spec still has a template's placeholder",
    explanation: "\
        Text such as `{{TASK_DESCRIPTION}}`, or a criterion `When [event], the [system] shall`, means that part of \
        the template was never filled in. An agent may take it for an instruction, and no tool counts a task whose number is a placeholder.\n\n\
        Fill it in, or delete that part. If the spec is about such a placeholder, put it in backticks. A file is \
        reported once, at the first place.",
};

/// The blanks in the sample criteria of Kiro's and cc-sdd's templates.
const SLOTS: [&str; 7] =
    ["[event]", "[precondition]", "[condition]", "[trigger]", "[system]", "[response]", "[response/action]"];

pub fn check(document: &Document, findings: &mut Vec<Finding>) {
    // flow.json quotes whatever people and agents have said.
    let has_slots = SLOTS.iter().any(|slot| document.text.contains(slot));
    if !(has_slots || document.text.contains("{{")) || document.file_name() == FLOW_FILE {
        return;
    }
    let mut found = prose_lines(&document.text).flat_map(|line| {
        // In a task's field, backticks hold a path and quote nothing.
        let step = if line.text.contains("_Writes:") { 1 } else { 2 };
        let is_criterion = has_slots && line.text.starts_with(|c: char| c.is_ascii_digit());
        line.text.split('`').step_by(step).flat_map(move |part| {
            let slots = SLOTS.iter().filter(move |_| is_criterion).flat_map(move |slot| part.matches(slot));
            placeholders(part).map(move |range| &part[range]).chain(slots)
        })
    });
    let Some(first) = found.next() else { return };
    let message = match found.count() {
        0 => format!("`{first}` is left over from the template"),
        more => format!("`{first}` and {more} more are left over from the template"),
    };
    findings
        .push(Finding::new(&RULE, document, document.span_of(first), message).help("fill it in, or delete that part"));
}
