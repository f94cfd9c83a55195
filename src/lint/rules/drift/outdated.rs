use super::GENERATE;
use crate::files::RelPath;
use crate::install::Change;
use crate::lint::{Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "drift/outdated",
    severity: Severity::Error,
    summary: "A generated file was made by an older cf-gen",
    explanation: "The lock names an older version of cf-gen, and this version makes other text. Nobody on the team need \
        have changed anything. Run `cf-gen generate` and commit the result, or pin CI to the version in \
        .cf-gen/lock.json.",
};

pub fn finding(path: &RelPath, change: &Change, version: &str) -> Finding {
    let message = format!("the install was made by an older version of cf-gen ({version}), and this file differs now");
    Finding::in_file(&RULE, path, message).at_line(change.first_line()).help(GENERATE)
}
