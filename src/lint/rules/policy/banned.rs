use crate::config::lint::{BannedPattern, Glob};
use crate::lint::{Document, Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "policy/banned",
    severity: Severity::Warning,
    summary: "A file holds text that the team has banned",
    explanation: "Each entry of `lint.banned` in cf-gen.yaml has a regular expression as its `pattern`, and may have a \
        `message` and `files`. Without `files` it applies to every prompt. Unlike the built-in conflicts, it also \
        matches in code fences, in quotations and after a negation.",
};

pub fn check(document: &Document, patterns: &[BannedPattern], findings: &mut Vec<Finding>) {
    for BannedPattern { pattern, message, files } in patterns {
        let applies =
            if files.is_empty() { document.is_prompt() } else { Glob::any_matches(files, document.path.as_str()) };
        if !applies {
            continue;
        }
        let message = message.clone().unwrap_or_else(|| format!("this matches the banned pattern `{}`", pattern.0));
        for found in pattern.0.find_iter(&document.text) {
            let finding = Finding::new(&RULE, document, found.range(), &message);
            findings.push(finding.help("reword it; the pattern is in `lint.banned` of cf-gen.yaml"));
        }
    }
}
