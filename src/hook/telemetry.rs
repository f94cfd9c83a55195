//! The events that only a hook can see.

use std::path::Path;

use super::bindings;
use super::call::{Call, Dispatch};
use super::journal::Journal;
use super::paths::ActiveProject;
use crate::error::Result;
use crate::files::content_hash;
use crate::flow::events::{self, Event, EventKind};
use crate::flow::watch::{ActiveFeature, LiveClaim};
use crate::policy::Assignment;

pub fn spawn(active: &ActiveProject, call: &Call, dispatch: &Dispatch) -> Result<()> {
    if !active.project.settings.telemetry {
        return Ok(());
    }
    let event = Event {
        tier: dispatch.tier().map(|tier| Assignment { tier, effort: dispatch.effort }),
        worker: dispatch.agent.map(|agent| agent.to_string()),
        ..Event::now(EventKind::AgentSpawn)
    };
    append_once(active, call, busiest(active, &active.live_claims()?), event)
}

/// `kind` is TEST_RUN or TEST_FAIL.
pub fn tests(call: &Call, folder: &Path, kind: EventKind) -> Result<()> {
    let Some(active) = ActiveProject::around(folder).filter(|active| active.project.settings.telemetry) else {
        return Ok(());
    };
    let live = active.live_claims()?;
    let bindings = bindings::load(&active);
    let mut callers = bindings.iter().rev().filter(|binding| binding.caller == call.caller.identity);
    match callers.find_map(|binding| live.iter().find(|live| binding.holds(&live.claim))) {
        Some(LiveClaim { claim, .. }) => {
            let feature = active.features.iter().find(|feature| feature.folder == claim.folder);
            append_once(&active, call, feature, Event::of_claim(kind, claim))
        }
        None => append_once(&active, call, busiest(&active, &live), Event::now(kind)),
    }
}

/// For a call that names no feature: the one that was last claimed in, frozen, or given feedback.
fn busiest<'a>(active: &'a ActiveProject, live: &[LiveClaim]) -> Option<&'a ActiveFeature> {
    active.features.iter().max_by_key(|ActiveFeature { folder, flow, .. }| {
        let claimed = live.iter().filter(|live| live.claim.folder == *folder).map(|live| live.claim.time).max();
        let marks = flow.freeze.iter().map(|freeze| &freeze.at).chain(flow.feedback.iter().map(|remark| &remark.at));
        (claimed, flow.stage.allows_claims(), marks.map(|mark| mark.time).max())
    })
}

/// A host may run two hooks on one call: its own and Claude Code's, or the project's and the plugin's.
fn append_once(active: &ActiveProject, call: &Call, feature: Option<&ActiveFeature>, event: Event) -> Result<()> {
    let Some(feature) = feature else { return Ok(()) };
    if let Some(fingerprint) = &call.fingerprint {
        let hash: String = content_hash(format!("{} {fingerprint}", event.event)).chars().take(16).collect();
        let is_new = Journal::update(&active.project, |journal| {
            let is_new = !journal.recorded.contains(&hash);
            journal.recorded.extend(is_new.then_some(hash));
            is_new
        })?;
        if !is_new {
            return Ok(());
        }
    }
    events::append(&active.project, &feature.name, &[Event { stage: Some(feature.flow.stage), ..event }])
}
