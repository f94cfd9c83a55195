//! Specs that do not hold together.

mod dangling_dependency;
mod dangling_requirement;
mod dependency_cycle;
mod duplicate_id;
mod file_name;
mod flow_state;
mod freeze_policy;
mod frozen_change;
mod fused_entry;
mod handoff;
mod incomplete_record;
mod invalid_json;
mod layered_plan;
mod ledger_entry;
mod merge_conflict;
mod missing_requirements;
mod no_tasks;
mod parallel_writes;
mod parsed;
mod placeholder;
mod quickstart;
mod requirements_title;
mod runner;
mod task_fields;
mod task_format;
mod tier;
mod unapproved_work;
mod uncovered_requirement;
mod verify_fence;
mod wording;
mod write_scope;

use self::parsed::Parsed;
use self::runner::Runner;
use crate::flow::Stage;
use crate::flow::state::FLOW_FILE;
use crate::lint::{Check, Document, Family, Finding, Kind, Severity, SpecFolder, Workspace};
use crate::spec::{self, Ledger, Metadata, Plan, Requirements, Roadmap};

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
        &fused_entry::RULE,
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
        &verify_fence::RULE,
        &write_scope::RULE,
    ],
    checks: &[Check::Document(check_document), Check::Spec(check_spec)],
};

/// Checks the roadmap and the ledger, which belong to no one spec.
fn check_document(document: &Document, workspace: &Workspace, findings: &mut Vec<Finding>) {
    let is_roadmap = document.kind == Kind::Steering && document.file_name().eq_ignore_ascii_case("roadmap.md");
    if !is_roadmap && document.kind != Kind::Ledger {
        return;
    }
    // Both sides of a merge in one file would only repeat this finding as other ones.
    if let Some(conflict) = merge_conflict::check(document) {
        findings.push(conflict);
        return;
    }
    incomplete_record::check(document, findings);
    if is_roadmap {
        let roadmap = Parsed::new(document, Roadmap::read);
        duplicate_id::check_roadmap(&roadmap, findings);
        dangling_dependency::check_roadmap(&roadmap, workspace, findings);
        dependency_cycle::check_roadmap(&roadmap, findings);
    } else {
        let ledger = Parsed::new(document, Ledger::read);
        duplicate_id::check_ledger(&ledger, findings);
        fused_entry::check(&ledger, findings);
        ledger_entry::check(&ledger, findings);
    }
}

fn check_spec(folder: &SpecFolder, workspace: &Workspace, all_findings: &mut Vec<Finding>) {
    let mut findings = Vec::new();
    let mut whole_files = Vec::new();
    for document in &folder.documents {
        match merge_conflict::check(document) {
            Some(conflict) => findings.push(conflict),
            None => whole_files.push(*document),
        }
        findings.extend(file_name::check(document));
    }
    for document in &whole_files {
        findings.extend(placeholder::check(document));
        if document.is_markdown() {
            incomplete_record::check(document, &mut findings);
        }
    }

    let whole = SpecFolder { path: folder.path, documents: whole_files };
    let requirements = whole.file("requirements.md").or_else(|| whole.file("bugfix.md"));
    let (requirements, plan) = rayon::join(
        || requirements.map(|document| Parsed::new(document, Requirements::read)),
        || whole.file("tasks.md").map(|document| Parsed::new(document, Plan::read)),
    );
    let metadata = whole.file("spec.json").and_then(|document| invalid_json::check(document, &mut findings));
    let follows_policy = plan.as_ref().is_some_and(|plan| plan.content.follows_policy);
    let is_under_flow = follows_policy || folder.file(FLOW_FILE).is_some();
    let runner = Runner::of(folder, is_under_flow, workspace);

    if let Some(requirements) = &requirements {
        duplicate_id::check_requirements(requirements, &mut findings);
        requirements_title::check(requirements, workspace, &mut findings);
    }
    if let Some(plan) = &plan {
        check_plan(plan, runner, &mut findings);
        match &requirements {
            Some(requirements) => {
                dangling_requirement::check(plan, requirements, workspace, &mut findings);
                uncovered_requirement::check(plan, requirements, &mut findings);
                freeze_policy::check(requirements, &plan.content, &mut findings);
            }
            None => missing_requirements::check(plan, workspace, &mut findings),
        }
        if let Some(metadata) = &metadata {
            unapproved_work::check(plan, metadata, runner, &mut findings);
        }
    }
    let flow = whole.file(FLOW_FILE).and_then(|document| flow_state::check(document, workspace, &mut findings));
    if let Some(flow) = &flow {
        frozen_change::check(flow, folder, requirements.as_ref(), plan.as_ref(), workspace, &mut findings);
    }
    quickstart::check(&whole, is_under_flow, &mut findings);
    verify_fence::check(&whole, requirements.as_ref(), &mut findings);
    handoff::check(&whole, is_under_flow, &mut findings);

    // Nobody goes back to improve a finished spec. What is broken in it still misleads its readers.
    let is_archived = folder.path.split_once("specs/").is_some_and(|(_, below)| spec::is_archived(below));
    let is_done = flow.is_some_and(|flow| flow.stage == Stage::Done);
    let is_over = is_archived || is_done || (!is_under_flow && is_finished(plan.as_ref(), metadata.as_ref()));
    for finding in findings {
        let is_advice = finding.severity < Severity::Error;
        all_findings.push(finding.quiet_if(is_over && is_advice));
    }
}

/// Whether a spec that cf-gen does not run shows by itself that its work is over.
fn is_finished(plan: Option<&Parsed<Plan>>, metadata: Option<&Metadata>) -> bool {
    let is_all_ticked = plan.is_some_and(|plan| {
        let mut uncounted = plan.content.unread.iter().map(|line| &plan.document.text[line.span.range()]);
        plan.content.is_finished() && uncounted.all(|line| line.contains("[x]"))
    });
    is_all_ticked || metadata.is_some_and(Metadata::says_finished)
}

fn check_plan(plan: &Parsed<Plan>, runner: Runner, findings: &mut Vec<Finding>) {
    no_tasks::check(plan, runner, findings);
    task_format::check(plan, runner, findings);
    duplicate_id::check_tasks(plan, runner, findings);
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
