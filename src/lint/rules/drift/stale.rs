use super::GENERATE;
use crate::files::RelPath;
use crate::install::Change;
use crate::lint::{Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "drift/stale",
    severity: Severity::Error,
    summary: "A generated file is older than its sources",
    explanation: "cf-gen.yaml or an override changed after this file was generated, so agents still follow the old policy. \
        Run `cf-gen generate` and commit the result.",
};

pub fn finding(path: &RelPath, change: &Change) -> Finding {
    Finding::in_file(&RULE, path, "stale: its sources have changed").at_line(change.first_line()).help(GENERATE)
}
