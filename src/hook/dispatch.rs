//! The rules on starting cf-gen's agents. Other subagents are other work.

use super::call::Dispatch;
use super::denial::{Denial, Verdict};
use super::paths::ActiveProject;
use crate::config::Settings;
use crate::flow::Stage;
use crate::policy::Effort;

pub fn judge(active: &ActiveProject, dispatch: &Dispatch) -> Verdict {
    if dispatch.tier().is_some() {
        check_gate(active)?;
        check_cap(active)?;
    }
    match dispatch.effort.filter(|effort| effort.needs_grant() && dispatch.agent.is_some()) {
        Some(effort) if granted(active, dispatch) < Some(effort) => Err(Denial::NotGranted { effort }),
        _ => Ok(()),
    }
}

/// A dispatch does not say which feature it is for, so it passes while any feature has work to give.
fn check_gate(active: &ActiveProject) -> Verdict {
    let has_work = active.features.iter().any(|feature| feature.flow.stage.allows_claims());
    match active.features.iter().find(|feature| feature.flow.stage == Stage::Evaluation) {
        Some(feature) if !has_work => Err(Denial::GatePassed { feature: feature.name.clone() }),
        _ => Ok(()),
    }
}

fn check_cap(active: &ActiveProject) -> Verdict {
    let cap = usize::from(active.project.settings.limits.workers.get());
    let mut live = active.live_claims().unwrap_or_default();
    live.retain(|live| !live.claim.is_parents());
    // The parent reserves a packet for a worker that has yet to start.
    if live.len() < cap || live.iter().any(|live| live.claim.is_reserved) {
        return Ok(());
    }
    Err(Denial::Cap { workers: live.len() })
}

/// The most effort that a packet's grant, or the user's own configuration, gives this agent.
fn granted(active: &ActiveProject, dispatch: &Dispatch) -> Option<Effort> {
    let grants = active.features.iter().flat_map(|feature| feature.flow.xhigh_grants());
    let grants = grants.filter(|(_, grant)| Some(grant.tier) == dispatch.tier()).filter_map(|(_, grant)| grant.effort);
    grants.max().max(configured(&active.project.settings, dispatch))
}

fn configured(settings: &Settings, dispatch: &Dispatch) -> Option<Effort> {
    let assignment = settings.assignment(dispatch.agent?);
    let of_tier = settings.tiers.values().filter_map(|tiers| tiers.get(&assignment.tier)?.0.effort);
    assignment.effort.or(of_tier.max())
}
