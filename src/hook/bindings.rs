//! Which agent works on which packet. Hosts do not show a hook the worker's brief, so its `work claim` tells.
//!
//! The hook sees that call before it runs. It notes the request, which binds while a live claim answers to it.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::call::Identity;
use super::commands::ClaimRequest;
use super::journal::Journal;
use super::paths::ActiveProject;
use crate::error::Result;
use crate::flow::claims::Claim;
use crate::policy::same_keyword;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub caller: Identity,
    pub feature: String,
    pub packet: String,
    /// By which its task is found again if tasks.md is renumbered.
    pub title: String,
    /// None if it was left to the shell to expand.
    worker: Option<String>,
}

impl Binding {
    pub fn holds(&self, claim: &Claim) -> bool {
        self.is_for(claim) && self.worker.as_ref().is_none_or(|worker| same_keyword(worker, &claim.worker))
    }

    fn is_for(&self, claim: &Claim) -> bool {
        self.feature == claim.feature && self.packet == claim.packet
    }

    pub fn is_subagents(&self) -> bool {
        matches!(self.caller, Identity::Subagent(_))
    }
}

pub fn load(active: &ActiveProject) -> Vec<Binding> {
    Journal::load(&active.project).map(|journal| journal.bindings).unwrap_or_default()
}

/// Notes `request`, unless it is sure to be refused.
pub fn note(active: &ActiveProject, caller: &Identity, request: &ClaimRequest) -> Result<()> {
    let named = active.features.iter().find(|feature| Path::new(request.feature).ends_with(&feature.name));
    let feature = match (named, active.features.as_slice()) {
        (Some(feature), _) => feature,
        (None, [only]) if request.feature.contains('$') => only,
        _ => return Ok(()),
    };
    let Some(task) = feature.plan().find(request.packet) else { return Ok(()) };
    let binding = Binding {
        caller: caller.clone(),
        feature: feature.name.clone(),
        packet: task.id.clone(),
        title: task.title.clone(),
        worker: Some(request.worker.trim().to_owned()).filter(|worker| !worker.contains('$')),
    };
    let live = active.live_claims()?;
    let is_for_taking = |claim: &Claim| claim.is_reserved && binding.holds(claim);
    let is_taken = live.iter().any(|live| binding.is_for(&live.claim) && !is_for_taking(&live.claim));
    if !request.is_freed_first && (is_taken || feature.stopped(&task.id, &task.title).is_some()) {
        return Ok(());
    }
    Journal::update(&active.project, |journal| {
        journal.bindings.retain(|earlier| *earlier != binding);
        journal.bindings.push(binding);
    })
}
