//! What a rule is, and how a family of rules is run.

use serde::Serialize;

use super::{Document, Finding, SpecFolder, Workspace};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

/// A rule's own text, from which `cf-gen explain`, SARIF and docs/rules.md are made.
#[derive(Debug)]
pub struct Rule {
    /// `family/name`.
    pub id: &'static str,
    /// Unless cf-gen.yaml says otherwise.
    pub severity: Severity,
    /// What is wrong, in one line without a full stop.
    pub summary: &'static str,
    /// Markdown without headings: why it matters, and what to write instead.
    pub explanation: &'static str,
}

impl Rule {
    pub fn family(&self) -> &'static str {
        self.id.split_once('/').map_or(self.id, |(family, _)| family)
    }
}

/// Rules that look at the same things. A check parses its subject once, and hands it to each rule.
pub struct Family {
    pub rules: &'static [&'static Rule],
    pub checks: &'static [Check],
}

/// Checks run in parallel. Levels, suppression, the baseline and the order of findings are the engine's concern.
pub enum Check {
    /// Called for each readable document, of every kind.
    Document(fn(&Document, &Workspace, &mut Vec<Finding>)),
    /// Called for each folder that holds spec files.
    Spec(fn(&SpecFolder, &Workspace, &mut Vec<Finding>)),
    /// Called once.
    Project(fn(&Workspace, &mut Vec<Finding>)),
}
