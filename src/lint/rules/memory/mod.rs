//! Memory and rule files that a host cuts or never loads.

mod chain;
mod frontmatter;
mod name;
mod size;
mod unread;

use crate::lint::{Check, Document, Family, Finding, Kind, Workspace};

pub static FAMILY: Family = Family {
    rules: &[&chain::RULE, &size::RULE, &unread::RULE, &name::RULE, &frontmatter::RULE],
    checks: &[Check::Document(check_document), Check::Project(chain::check), Check::Project(unread::check)],
};

fn check_document(document: &Document, workspace: &Workspace, findings: &mut Vec<Finding>) {
    findings.extend(name::check(document, workspace));
    if matches!(document.kind, Kind::Memory | Kind::Steering) {
        findings.extend(size::check(document));
        findings.extend(frontmatter::check(document, workspace));
    }
}
