use super::Parsed;
use crate::error::Result;
use crate::lint::{Finding, Rule, Severity};
use crate::spec::Metadata;

pub static RULE: Rule = Rule {
    id: "spec/invalid-json",
    severity: Severity::Error,
    summary: "spec.json is not a JSON object",
    explanation: "\
        The skills read the approvals from this file, and `cf-gen freeze` updates them. Neither can while it is \
        broken.\n\n\
        Repair the syntax: JSON allows no comments and no comma before a closing bracket. Keys and phases of your \
        own are fine.",
};

pub fn check(metadata: &Parsed<Result<Metadata>>, findings: &mut Vec<Finding>) {
    if let Err(error) = &metadata.content {
        findings.push(super::from_error(&RULE, metadata.document, error));
    }
}
