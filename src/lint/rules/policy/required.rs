use crate::config::lint::{Glob, RequiredPattern};
use crate::lint::{Document, Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "policy/required",
    severity: Severity::Warning,
    summary: "A file lacks text that the team requires",
    explanation: "Each entry of `lint.required` in cf-gen.yaml has a regular expression as its `pattern` and the \
        `files` that must hold it, and may have a `message`. To add text to a generated file, extend one of its \
        fragments in `.cf-gen/`.",
};

pub fn check(document: &Document, patterns: &[RequiredPattern], findings: &mut Vec<Finding>) {
    for RequiredPattern { pattern, message, files } in patterns {
        if Glob::any_matches(files, document.path.as_str()) && !pattern.0.is_match(&document.text) {
            let message = message.clone().unwrap_or_else(|| format!("nothing matches the required `{}`", pattern.0));
            let help = format!("add text that matches `{}`, as `lint.required` of cf-gen.yaml asks", pattern.0);
            findings.push(Finding::in_file(&RULE, &document.path, message).help(help));
        }
    }
}
