use jsonc_parser::ast::Object;

use super::file::HookFile;
use crate::lint::{Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "hook/timeout",
    severity: Severity::Warning,
    summary: "A hook's timeout is in the wrong unit",
    explanation: "\
Gemini CLI counts `timeout` in milliseconds, where other hosts count seconds. A hook copied with a `timeout`
of 10 is ended before it can answer.",
};

/// No process starts and answers in less.
const LEAST_MS: f64 = 200.0;

pub fn check(file: &HookFile, handler: &Object) -> Option<Finding> {
    let timeout = handler.get_number("timeout").filter(|_| file.support.timeout_in_ms)?;
    let ms = timeout.value.parse::<f64>().ok().filter(|ms| *ms < LEAST_MS)?;
    let finding = file.finding(&RULE, timeout, format!("{} reads this as {ms} milliseconds", file.host));
    Some(finding.help(format!("for seconds, write {}", ms * 1000.0)))
}
