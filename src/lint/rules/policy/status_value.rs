use unicode_normalization::UnicodeNormalization;

use crate::lint::{Document, Finding, Kind, Rule, Severity, Workspace};
use crate::policy::{Field, Record, policy, same_keyword};

pub static RULE: Rule = Rule {
    id: "policy/status-value",
    severity: Severity::Warning,
    summary: "A prompt offers a status value that its record does not have",
    explanation: "The parent acts on the exact value of lines such as `- VERDICT:` and `- STATUS:`, and has no step \
        for any other. Use the record's own values, and put nuance in a free-text field. The record is the one named \
        by the heading above the line; without such a heading, a line is checked if it offers one of a record's \
        values, or is a verdict. Without an install, an agent or a command may have formats of its own.",
};

const MARKS: [char; 10] = [' ', '\t', '\u{3000}', '-', '*', '_', '`', '#', '>', '"'];

pub fn check(document: &Document, workspace: &Workspace, findings: &mut Vec<Finding>) {
    let has_own_formats = matches!(document.kind, Kind::Agent | Kind::Command) && !workspace.project.is_configured();
    if has_own_formats {
        return;
    }
    let mut title = "";
    // Records are mostly shown in fences, so code is read too.
    for line in document.markdown().lines(&document.text) {
        let text = line.heading().map_or(line.text.trim_start(), |(_, title)| title);
        let labelled = text.split_once(':').or_else(|| text.split_once('：'));
        let (label, rest) = labelled.unwrap_or((text, ""));
        let is_bare_label = labelled.is_some() && rest.is_empty() && !text.starts_with('-');
        if line.heading().is_some() || text.starts_with('#') || is_bare_label {
            title = label.trim_matches(MARKS);
            continue;
        }
        if !rest.contains(char::is_uppercase) {
            continue;
        }
        let values = offered_values(rest);
        let Some((record, field)) = field_of(title, label, &values) else { continue };
        for value in values.into_iter().filter(|value| !allows(field, value)) {
            let message = format!(
                "`{value}` is no {} of a {}; the policy has {}",
                field.name,
                record.name,
                field.values.join(", ")
            );
            let finding = Finding::new(&RULE, document, document.span_of(value), message);
            let finding = finding.help("use one of those values, and say the rest in a free-text field");
            findings.push(finding.caused_in_file_by(&field.name));
        }
    }
}

/// The keywords of `A | B`, `A, B or C` or `<A/B>`, up to the first thing that is no keyword.
fn offered_values(text: &str) -> Vec<&str> {
    let is_keyword = |word: &&str| {
        word.starts_with(char::is_uppercase)
            && word.chars().count() > 1
            && word.chars().all(|letter| letter.is_uppercase() || letter.is_numeric() || "_-＿".contains(letter))
    };
    let mut values = Vec::new();
    let sentence = text.split('。').next().unwrap_or(text);
    for choice in sentence.split(['|', '｜', '/', '／', ',', '，', '、']).flat_map(|choice| choice.split(" or ")) {
        let mut words = choice.split([' ', '\t', '\u{3000}', '`', '*', '<', '>', '[', ']', '"', '.', '\\', '（']);
        let Some(first) = words.find(|word| !word.is_empty()) else { continue };
        if !is_keyword(&first) {
            break;
        }
        values.push(first);
    }
    values
}

/// The field that offers `values` on a line with `label`, below the heading or label `title`.
fn field_of(title: &str, label: &str, values: &[&str]) -> Option<(&'static Record, &'static Field)> {
    if values.is_empty() {
        return None;
    }
    let label = label.trim_matches(MARKS);
    let key = label.rsplit([' ', '`', '*']).next()?;
    let fields = policy().records.iter().flat_map(|record| record.fields.iter().map(move |field| (record, field)));
    let closed = fields.filter(|(_, field)| !field.values.is_empty());
    let is_named = |field: &Field| same_keyword(label, &field.name) || same_keyword(key, &field.name);
    if let Some(found) = closed.clone().find(|(record, field)| same_keyword(title, &record.name) && is_named(field)) {
        return Some(found);
    }
    // Other formats have a `Status` or a `DECISION` too, so it takes capitals and a known value to point to ours.
    let known = |field: &Field| values.iter().filter(|value| allows(field, value)).count();
    let (record, field) = closed.filter(|(_, field)| key == field.name).max_by_key(|(_, field)| known(field))?;
    let is_bare_verdict = label.trim_start_matches(|c: char| !c.is_alphabetic()) == "VERDICT";
    let is_ours = !key.contains(char::is_lowercase) && (known(field) > 0 || is_bare_verdict);
    is_ours.then_some((record, field))
}

fn allows(field: &Field, value: &str) -> bool {
    field.values.iter().any(|allowed| value.nfkc().eq(allowed.chars()))
}
