//! Files that cannot be read as they are.

mod bom;
mod encoding;
mod limit;
mod suppression;
mod template;
mod unreadable;

use crate::files::ReadError;
use crate::lint::{Check, Document, Family, Finding, Workspace};

pub static FAMILY: Family = Family {
    rules: &[&unreadable::RULE, &encoding::RULE, &bom::RULE, &limit::RULE, &template::RULE, &suppression::RULE],
    checks: &[Check::Document(check_document), Check::Project(check_project)],
};

fn check_document(document: &Document, _: &Workspace, findings: &mut Vec<Finding>) {
    findings.extend(encoding::check(document));
    findings.extend(bom::check(document));
    findings.extend(limit::check(document));
    suppression::check(document, findings);
}

fn check_project(workspace: &Workspace, findings: &mut Vec<Finding>) {
    findings.extend(workspace.unreadable.iter().map(|(path, error)| match error {
        ReadError::Undecodable { line, .. } => encoding::undecodable(path, error, *line),
        ReadError::TooLarge => limit::too_large(path, error),
        ReadError::Io(_) | ReadError::NotAFile => unreadable::report(workspace, path, error),
    }));
    findings.extend(template::check(workspace));
}
