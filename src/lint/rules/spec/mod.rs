//! Specs that do not hold together.

mod dangling_dependency;
mod dangling_requirement;
mod dependency_cycle;
mod duplicate_id;
mod file_name;
mod flow_state;
mod freeze_policy;
mod frozen_change;
mod handoff;
mod incomplete_record;
mod invalid_json;
mod layered_plan;
mod ledger_entry;
mod merge_conflict;
mod missing_requirements;
mod no_tasks;
mod parallel_writes;
mod placeholder;
mod quickstart;
mod requirements_title;
mod task_fields;
mod task_format;
mod tier;
mod unapproved_work;
mod uncovered_requirement;
mod write_scope;

use std::fmt::Display;

use crate::error::Error;
use crate::flow::state::{FLOW_FILE, shell_word};
use crate::lint::{Check, Document, Family, Finding, Kind, Rule, SpecFolder, Workspace};
use crate::spec::{self, DocumentKind, Ledger, Metadata, Plan, Requirements, Roadmap, Span};

pub static FAMILY: Family = Family {
    rules: &[
        &dangling_dependency::RULE,
        &dangling_requirement::RULE,
        &dependency_cycle::RULE,
        &duplicate_id::RULE,
        &file_name::RULE,
        &flow_state::RULE,
        &freeze_policy::RULE,
        &frozen_change::RULE,
        &handoff::RULE,
        &incomplete_record::RULE,
        &invalid_json::RULE,
        &layered_plan::RULE,
        &ledger_entry::RULE,
        &merge_conflict::RULE,
        &missing_requirements::RULE,
        &no_tasks::RULE,
        &parallel_writes::RULE,
        &placeholder::RULE,
        &quickstart::RULE,
        &requirements_title::RULE,
        &task_fields::RULE,
        &task_format::RULE,
        &tier::RULE,
        &unapproved_work::RULE,
        &uncovered_requirement::RULE,
        &write_scope::RULE,
    ],
    checks: &[Check::Document(check_document), Check::Spec(check_spec)],
};

/// A document, and what it was parsed into.
struct Parsed<'a, T> {
    document: &'a Document,
    content: T,
}

impl<'a, T> Parsed<'a, T> {
    fn new(document: &'a Document, parse: impl Fn(&str) -> T) -> Self {
        Self { document, content: parse(&document.text) }
    }

    fn finding(&self, rule: &'static Rule, span: Span, message: impl Display) -> Finding {
        Finding::new(rule, self.document, span.range(), message)
    }
}

fn check_document(document: &Document, workspace: &Workspace, findings: &mut Vec<Finding>) {
    let is_roadmap = document.kind == Kind::Steering && document.file_name().eq_ignore_ascii_case("roadmap.md");
    if !is_roadmap && !matches!(document.kind, Kind::Spec | Kind::Ledger) {
        return;
    }
    merge_conflict::check(document, findings);
    if document.kind == Kind::Spec {
        placeholder::check(document, findings);
        findings.extend(file_name::check(document));
    }
    if document.is_markdown() {
        incomplete_record::check(document, findings);
    }
    if is_roadmap {
        let roadmap = Parsed::new(document, Roadmap::parse);
        duplicate_id::check_roadmap(&roadmap, findings);
        dangling_dependency::check_roadmap(&roadmap, workspace, findings);
        dependency_cycle::check_roadmap(&roadmap, findings);
    } else if document.kind == Kind::Ledger {
        let ledger = Parsed::new(document, Ledger::parse);
        duplicate_id::check_ledger(&ledger, findings);
        ledger_entry::check(&ledger, findings);
    }
}

fn check_spec(folder: &SpecFolder, workspace: &Workspace, findings: &mut Vec<Finding>) {
    // Both sides of a merge in one file would only repeat `merge-conflict` as other findings.
    let file = |name| folder.file(name).filter(|document| merge_conflict::marker(document).is_none());
    let requirements = file("requirements.md").or_else(|| file("bugfix.md"));
    let requirements = requirements.map(|document| Parsed::new(document, Requirements::parse));
    let plan = file("tasks.md").map(|document| Parsed::new(document, Plan::parse));
    let metadata = file("spec.json").map(|document| Parsed::new(document, Metadata::parse));
    let follows_policy = plan.as_ref().is_some_and(|plan| plan.content.follows_policy);

    if let Some(metadata) = &metadata {
        invalid_json::check(metadata, findings);
    }
    if let Some(requirements) = &requirements {
        duplicate_id::check_requirements(requirements, findings);
        requirements_title::check(requirements, workspace, findings);
        if let Some(plan) = plan.as_ref().filter(|_| follows_policy) {
            freeze_policy::check(requirements, &plan.content, findings);
        }
    }
    if let Some(plan) = &plan {
        check_plan(plan, findings);
        match &requirements {
            Some(requirements) => {
                dangling_requirement::check(plan, requirements, findings);
                uncovered_requirement::check(plan, requirements, findings);
            }
            None => missing_requirements::check(plan, workspace, findings),
        }
        if let Some(Ok(metadata)) = metadata.as_ref().map(|metadata| &metadata.content) {
            unapproved_work::check(plan, metadata, findings);
        }
    }
    if let Some(flow) = file(FLOW_FILE).and_then(|document| flow_state::check(document, workspace, findings)) {
        frozen_change::check(&flow, folder, requirements.as_ref(), plan.as_ref(), workspace, findings);
    }
    let is_under_flow = follows_policy || folder.file(FLOW_FILE).is_some();
    quickstart::check(folder, is_under_flow, findings);
    handoff::check(folder, is_under_flow, findings);
}

fn check_plan(plan: &Parsed<Plan>, findings: &mut Vec<Finding>) {
    no_tasks::check(plan, findings);
    task_format::check(plan, findings);
    duplicate_id::check_tasks(plan, findings);
    dangling_dependency::check_tasks(plan, findings);
    dependency_cycle::check_tasks(plan, findings);
    tier::check(plan, findings);
    write_scope::check(plan, findings);
    parallel_writes::check(plan, findings);
    if plan.content.follows_policy {
        task_fields::check(plan, findings);
        layered_plan::check(plan, findings);
    }
}

/// Whether the folder has a file of requirements, readable or not.
fn has_requirements(folder: &str, workspace: &Workspace) -> bool {
    ["requirements.md", "bugfix.md"].iter().any(|name| workspace.exists(&format!("{folder}/{name}")))
}

/// The name of the spec in `folder`, as it is typed in a command.
fn feature_word(folder: &str) -> String {
    shell_word(folder.rsplit('/').next().unwrap_or(folder))
}

/// `a, b and c`, cut short when there are many.
fn listed<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    const MAX_SHOWN: usize = 10;
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(MAX_SHOWN).map(|item| item.to_string()).collect();
    shown.extend(Some(items.count()).filter(|more| *more > 0).map(|more| format!("{more} more")));
    match shown.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => shown.concat(),
    }
}

/// The spec's Quick-Start or handoff. Outside the flow, a file of that name must also look like one.
fn policy_document<'a>(
    folder: &SpecFolder<'a>,
    kind: DocumentKind,
    is_under_flow: bool,
) -> Option<Parsed<'a, spec::Document>> {
    let parsed = Parsed::new(folder.file(kind.file_name())?, |text| spec::Document::parse(kind, text));
    let is_title = |line: &str| line.to_uppercase().replace('-', " ").contains(&kind.format().name);
    let has_title = parsed.document.text.trim_start().lines().take(2).any(is_title);
    (is_under_flow || has_title || !parsed.content.scripts.is_empty()).then_some(parsed)
}

fn from_error(rule: &'static Rule, document: &Document, error: &Error) -> Finding {
    let finding = Finding::in_file(rule, &document.path, &error.cause).at_line(error.line);
    Finding { help: error.help.clone(), ..finding }
}
