//! A header that hosts cannot read, or read as something else than was written.

use serde_yaml::Value;

use crate::lint::finding::Fix;
use crate::lint::header::{Entry, Fault, Header, Slip, may_precede_a_comment, quoted};
use crate::lint::loader::Quirk;
use crate::lint::prose::leading;
use crate::lint::{Document, Finding, Rule, Severity};

/// Reports the faults of `document`'s header, and returns the header if it can be read.
pub fn check<'a>(rule: &'static Rule, document: &'a Document, findings: &mut Vec<Finding>) -> Option<&'a Header> {
    let at = |line, message: &str| Finding::in_file(rule, &document.path, message).at_line(line);
    findings.push(match document.header() {
        Ok(header) => {
            slips(rule, document, header, findings);
            return Some(header);
        }
        Err(Fault::PastLimit { .. }) => return None,
        Err(Fault::Absent) => at(Some(1), "the file has no frontmatter")
            .help("start it with `---`, lines for `name` and `description`, and `---`"),
        Err(Fault::Unclosed) => at(Some(1), "the frontmatter is never closed").help("end it with a line `---`"),
        Err(Fault::Invalid { line, cause }) => {
            let what = if document.is_markdown() { "the frontmatter is not valid YAML" } else { "not valid TOML" };
            at(*line, &format!("{what}: {cause}"))
        }
    });
    None
}

fn slips(rule: &'static Rule, document: &Document, header: &Header, findings: &mut Vec<Finding>) {
    let is_forgiven = !document.readers.is_empty() && document.reader_that(Quirk::StrictYaml).is_none();
    for repair in &header.repairs {
        let report = |message: &str| Finding::new(rule, document, repair.span.clone(), message).with_fix(repair.fix());
        findings.push(match repair.slip {
            Slip::Preamble => report("hosts see no frontmatter unless `---` is the very start of the file")
                .help("move what stands above it to below the frontmatter"),
            Slip::Colon => report("YAML needs an ASCII colon and a space after a key").help("write `: `"),
            Slip::Unquoted => report("this value is not valid YAML without quotes, and not every host forgives that")
                .help("put it in double quotes")
                .at_most(if is_forgiven { Severity::Warning } else { Severity::Error }),
        });
    }
}

/// Valid YAML that a host cuts short.
pub fn cuts(rule: &'static Rule, document: &Document, header: &Header, findings: &mut Vec<Finding>) {
    for entry in &header.entries {
        if let Some(host) = document.reader_that(Quirk::CutsAtDashes).filter(|_| has_dashes(&entry.value)) {
            let message = format!("{host} ends the frontmatter at the `---` in `{}`", entry.key);
            findings.push(Finding::new(rule, document, entry.span(), message).help("use fewer dashes"));
        }
    }
    findings.extend(header.get("description").and_then(|entry| cut_at_hash(rule, document, entry)));
}

fn has_dashes(value: &Value) -> bool {
    match value {
        Value::Sequence(items) => items.iter().any(has_dashes),
        Value::Mapping(entries) => entries.values().any(has_dashes),
        _ => value.as_str().is_some_and(|text| text.contains("---")),
    }
}

fn cut_at_hash(rule: &'static Rule, document: &Document, entry: &Entry) -> Option<Finding> {
    let (value, written) = (entry.value.as_str()?, &document.text[entry.value_span.clone()]);
    let (kept, lost) = written.split_at(written.find(" #")? + 1);
    // `#123` or `#general` is part of a sentence. `# note` after a whole sentence is meant as a comment.
    let is_text = !leading(&lost[1..], "").is_empty();
    let is_comment = !is_text && may_precede_a_comment(&kept[..kept.len() - 1]);
    if is_comment || !kept.split_whitespace().eq(value.split_whitespace()) {
        return None;
    }
    let finding = Finding::new(rule, document, document.span_of(lost), "YAML drops the description from ` #` on");
    let fix = is_text.then(|| Fix::Replace { span: entry.value_span.clone(), text: quoted(written) });
    Some(finding.help("put the description in double quotes").with_fix(fix).at_most(Severity::Warning))
}
