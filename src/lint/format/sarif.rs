//! SARIF 2.1.0.

use std::path::Path;

use serde_json::{Value, json};

use super::{RepositoryPaths, message_and_help};
use crate::lint::{Diagnostic, Report, Rule, Severity, rules};

pub fn render(report: &Report) -> String {
    let paths = RepositoryPaths::of(report);
    let results = report.diagnostics.iter().map(|diagnostic| result(diagnostic, &paths));
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": env!("CARGO_PKG_NAME"),
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules::all().map(descriptor).collect::<Value>(),
            }},
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Value>(),
        }],
    });
    format!("{log:#}")
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "help": {"text": rule.explanation, "markdown": rule.explanation},
        "defaultConfiguration": {"level": level(rule.severity)},
    })
}

fn result(diagnostic: &Diagnostic, paths: &RepositoryPaths) -> Value {
    // In SARIF, `[text](1)` is a link and `{0}` an argument.
    let text =
        message_and_help(diagnostic).replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}");
    json!({
        "ruleId": diagnostic.rule.id,
        "ruleIndex": rules::all().position(|rule| rule.id == diagnostic.rule.id),
        "level": level(diagnostic.severity),
        "message": {"text": text},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri(&paths.path(diagnostic))},
            "region": {
                "startLine": diagnostic.start.line,
                "startColumn": diagnostic.start.column,
                "endColumn": diagnostic.end.column,
            },
        }}],
        "partialFingerprints": {"cfGenLine/v1": &*diagnostic.fingerprint},
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    }
}

fn uri(path: &str) -> String {
    let mut uri = String::from(if Path::new(path).is_absolute() { "file:///" } else { "" });
    for byte in path.trim_start_matches('/').bytes() {
        match byte {
            b'/' | b'\\' => uri.push('/'),
            _ if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) => uri.push(char::from(byte)),
            _ => uri += &format!("%{byte:02X}"),
        }
    }
    uri
}
