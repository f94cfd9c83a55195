//! The rules on changing files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::bindings::{self, Binding};
use super::call::{Caller, Identity};
use super::denial::{Denial, Verdict};
use super::paths::{self, ActiveProject, lies_in};
use crate::files::{RelPath, real_path};
use crate::flow::claims::Claim;
use crate::flow::state::{FLOW_FILE, Flow, StopCause};
use crate::flow::watch::{LiveClaim, Stopped};
use crate::policy::Agent;
use crate::spec::{DocumentKind, Feature, LEDGER_FILE};

/// Judges the `files` of an edit tool that runs in `folder`.
pub fn judge(caller: &Caller, folder: &Path, files: &[PathBuf]) -> Verdict {
    in_each_project(folder, files, |active, files| {
        protect(active, files)?;
        let inside: Vec<RelPath> = files.iter().filter_map(|file| active.relative(file)).collect();
        match caller.agent {
            _ if inside.is_empty() => Ok(()),
            Some(Agent::Reviewer) => Err(Denial::Reviewer),
            _ => keep_to_packet(active, &caller.identity, inside),
        }
    })
}

/// A shell also writes logs and scratch files, which only git can tell from work; `work publish` judges those.
pub fn judge_shell_writes(folder: &Path, files: &[PathBuf]) -> Verdict {
    in_each_project(folder, files, protect)
}

/// Only folders inside the project count: to delete a whole project is no edit of its requirements.
pub fn judge_deletions(folder: &Path, deleted: &[PathBuf]) -> Verdict {
    in_each_project(folder, deleted, |active, deleted| {
        let inside: Vec<&PathBuf> = deleted.iter().filter(|it| !active.project.root.starts_with(it)).collect();
        keep_frozen(active, |requirements| inside.iter().any(|folder| lies_in(requirements, folder)))
    })
}

/// An agent may stand outside the project that it edits, and a file may lie in a repository nested in it.
fn in_each_project(folder: &Path, files: &[PathBuf], rule: impl Fn(&ActiveProject, &[PathBuf]) -> Verdict) -> Verdict {
    let files: Vec<PathBuf> = files.iter().filter_map(|file| real_path(&folder.join(file))).collect();
    if files.is_empty() {
        return Ok(());
    }
    let folders: BTreeSet<&Path> = files.iter().filter_map(|file| file.parent()).chain([folder]).collect();
    let roots: BTreeSet<PathBuf> = folders.into_iter().filter_map(paths::root_around).collect();
    roots.into_iter().filter_map(ActiveProject::at).try_for_each(|active| rule(&active, &files))
}

fn keep_frozen(active: &ActiveProject, is_changed: impl Fn(&Path) -> bool) -> Verdict {
    for feature in active.features.iter().filter(|feature| feature.flow.is_frozen()) {
        let spec = Feature { name: feature.name.clone(), path: feature.folder.clone(), is_archived: false };
        if is_changed(&active.real(&spec.requirements_file(&active.project.root))) {
            return Err(Denial::Frozen { feature: spec.name });
        }
    }
    Ok(())
}

/// Frozen requirements and the flow's state, which nobody edits.
fn protect(active: &ActiveProject, files: &[PathBuf]) -> Verdict {
    keep_frozen(active, |requirements| files.iter().any(|file| lies_in(file, requirements)))?;
    let root = &active.project.root;
    let kiro = active.real(&active.project.settings.kiro_dir);
    let is_flow_file = |file: &Path| {
        let is_named = file.file_name().is_some_and(|name| name.eq_ignore_ascii_case(FLOW_FILE));
        // One that cf-gen cannot read, as after a merge, is open to repair.
        let is_sound = |folder| RelPath::between(root, folder).is_none_or(|folder| Flow::load(root, &folder).is_ok());
        is_named && lies_in(file, &kiro.join("specs")) && file.parent().is_some_and(is_sound)
    };
    // The way out of damaged claims is to delete them.
    let is_run_file = |file: &Path| lies_in(file, &kiro.join(".run")) && active.live_claims().is_ok();
    match files.iter().any(|file| is_run_file(file) || is_flow_file(file)) {
        true => Err(Denial::FlowState),
        false => Ok(()),
    }
}

fn keep_to_packet(active: &ActiveProject, caller: &Identity, mut files: Vec<RelPath>) -> Verdict {
    let mut bindings = bindings::load(active);
    bindings.retain(|binding| binding.caller == *caller);
    let Some(latest) = bindings.last() else { return Ok(()) };
    let mut held = active.live_claims().unwrap_or_default();
    held.retain(|live| bindings.iter().any(|binding| binding.holds(&live.claim)));
    let (stopped, running): (Vec<LiveClaim>, _) = held.into_iter().partition(|live| live.stopped.is_some());

    files.retain(|file| !is_any_agents(active, file));
    for live in &running {
        if live.claim.writes.is_none() {
            return Ok(());
        }
        let covers = coverage(active, &live.claim);
        files.retain(|file| !covers(file));
    }
    let Some(file) = files.first() else { return Ok(()) };
    // A session has other work than the packet that it claimed; a subagent has none.
    let is_about = |live: &LiveClaim| latest.is_subagents() || files.iter().any(coverage(active, &live.claim));
    if let Some(LiveClaim { claim, stopped: Some(Stopped { packet, .. }) }) = stopped.into_iter().find(is_about) {
        return Err(Denial::Stopped { feature: claim.feature, packet });
    }
    match running.last() {
        _ if !latest.is_subagents() => Ok(()),
        Some(LiveClaim { claim, .. }) => {
            let writes = claim.writes.as_ref().map(ToString::to_string).unwrap_or_default();
            Err(Denial::OutsideWrites { file: file.clone(), packet: claim.packet.clone(), writes })
        }
        None => check_breaker(active, latest),
    }
}

/// A packet without `_Writes:_` is about everything but the specs.
fn coverage<'a>(active: &'a ActiveProject, claim: &Claim) -> impl Fn(&RelPath) -> bool + use<'a> {
    let matcher = claim.writes.as_ref().map(|writes| writes.matcher());
    move |file| match &matcher {
        Some(matches) => matches(file.as_str()),
        None => !file.is_within(active.project.settings.kiro_dir.as_str()),
    }
}

/// The ledger, the Quick-Start and the handoff, which an agent writes whatever its packet.
fn is_any_agents(active: &ActiveProject, file: &RelPath) -> bool {
    let (folder, name) = file.as_str().rsplit_once('/').unwrap_or_default();
    let is_in_a_spec = active.features.iter().any(|feature| feature.folder.as_str() == folder);
    (is_in_a_spec && [DocumentKind::QuickStart, DocumentKind::Handoff].iter().any(|it| it.file_name() == name))
        || (folder == active.project.settings.kiro_dir.as_str() && name == LEDGER_FILE)
}

/// Releasing or publishing the claim does not free a worker of its packet's breaker.
fn check_breaker(active: &ActiveProject, binding: &Binding) -> Verdict {
    let features = active.features.iter().filter(|feature| feature.name == binding.feature);
    let mut stops = features.filter_map(|feature| feature.stopped(&binding.packet, &binding.title));
    match stops.find(|stopped| stopped.cause == StopCause::Breaker) {
        Some(Stopped { packet, .. }) => Err(Denial::Stopped { feature: binding.feature.clone(), packet }),
        None => Ok(()),
    }
}
