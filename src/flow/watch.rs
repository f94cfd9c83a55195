//! A read-only view for the hook, which runs on every tool call: it takes no mutex and starts no git.

use std::collections::BTreeMap;
use std::fs;

use super::claims::{self, Claim};
use super::state::{FLOW_FILE, Flow, Stop};
use crate::config::Project;
use crate::error::Result;
use crate::files::{RelPath, Text};
use crate::spec::Plan;

pub struct LiveClaim {
    pub claim: Claim,
    /// Set once the breaker has tripped. The claim lasts until it is published, released or reopened.
    pub stop: Option<Stop>,
}

/// The claims on `features` that neither a tick nor a passed gate has ended.
pub fn live_claims(project: &Project, features: &[ActiveFeature]) -> Result<Vec<LiveClaim>> {
    let mut plans = BTreeMap::new();
    let mut live = Vec::new();
    for claim in claims::load(project)? {
        let feature = features.iter().find(|feature| feature.folder == claim.folder);
        let Some(ActiveFeature { folder, flow, .. }) = feature.filter(|it| it.flow.stage.allows_claims()) else {
            continue;
        };
        let tasks = plans.entry(folder).or_insert_with(|| {
            Text::read(&folder.under(&project.root).join("tasks.md")).map(|text| text.content).unwrap_or_default()
        });
        if is_still_open(&claim, tasks) {
            let stop = flow.stop_of(&claim.packet).map(|(_, stop)| stop.clone());
            live.push(LiveClaim { claim, stop });
        }
    }
    Ok(live)
}

fn is_still_open(claim: &Claim, tasks: &str) -> bool {
    // Only when someone has edited that very line is the plan parsed.
    memchr::memmem::find(tasks.as_bytes(), claim.line.as_bytes()).is_some()
        || claim.task_in(&Plan::parse(tasks)).is_some_and(|task| !task.is_done())
}

pub struct ActiveFeature {
    pub name: String,
    pub folder: RelPath,
    pub flow: Flow,
}

/// The features that are frozen and not yet done. One whose flow.json cannot be read is left out.
pub fn active_features(project: &Project) -> Vec<ActiveFeature> {
    let Ok(specs) = project.settings.kiro_dir.join("specs") else { return Vec::new() };
    let mut active = Vec::new();
    for (name, folder) in subfolders(project, &specs) {
        let has = |file| folder.under(&project.root).join(file).exists();
        let candidates = if has(FLOW_FILE) {
            vec![(name, folder)]
        } else if has("requirements.md") {
            continue;
        } else {
            subfolders(project, &folder)
        };
        active.extend(candidates.into_iter().filter_map(|(name, folder)| {
            let flow = Flow::load(&project.root, &folder).ok().filter(|flow| flow.stage.is_active())?;
            Some(ActiveFeature { name, folder, flow })
        }));
    }
    active.sort_by(|a, b| a.folder.cmp(&b.folder));
    active
}

fn subfolders(project: &Project, folder: &RelPath) -> Vec<(String, RelPath)> {
    let entries = fs::read_dir(folder.under(&project.root)).into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_file()));
    let names = folders.filter_map(|entry| entry.file_name().into_string().ok());
    names.filter_map(|name| folder.join(&name).ok().map(|child| (name, child))).collect()
}
