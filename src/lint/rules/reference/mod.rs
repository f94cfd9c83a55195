//! The `ref` family: what a prompt names, and what was left in it by mistake.

mod agent;
mod argument;
mod call_syntax;
mod fence;
mod file;
mod import;
mod mention;
mod placeholder;
mod skill;

use crate::lint::prose::Layout;
use crate::lint::{Check, Document, Family, Finding, Kind, Workspace};

pub static FAMILY: Family = Family {
    rules: &[
        &file::RULE,
        &import::RULE,
        &skill::RULE,
        &agent::RULE,
        &call_syntax::RULE,
        &argument::RULE,
        &placeholder::RULE,
        &fence::RULE,
    ],
    checks: &[Check::Document(check), Check::Project(import::check)],
};

fn check(document: &Document, workspace: &Workspace, findings: &mut Vec<Finding>) {
    if matches!(document.kind, Kind::Spec | Kind::Ledger) && document.is_markdown() {
        findings.extend(fence::check(document, &Layout::of(&document.text)));
    }
    if !document.is_prompt() {
        return;
    }
    let layout = Layout::of(&document.text);
    for mention in mention::skills(&document.text) {
        match skill::check(document, &layout, &mention, workspace) {
            Some(finding) => findings.push(finding),
            None => findings.extend(call_syntax::check(document, &layout, &mention, workspace)),
        }
    }
    agent::check(document, workspace, findings);
    // An override is checked for the rest in what it generates.
    if document.kind != Kind::Override {
        file::check(document, &layout, workspace, findings);
        findings.extend(argument::check(document, &layout));
        placeholder::check(document, &layout, workspace, findings);
        findings.extend(fence::check(document, &layout));
    }
}
