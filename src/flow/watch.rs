//! A read-only view for the hook, which runs on every tool call: it takes no mutex and starts no git.

use std::cell::OnceCell;
use std::fs;
use std::path::PathBuf;

use super::claims::{self, Claim};
use super::numbering::Numbering;
use super::state::{FLOW_FILE, Flow, StopCause};
use crate::config::Project;
use crate::error::Result;
use crate::files::{RelPath, Text};
use crate::spec::Plan;

pub struct LiveClaim {
    pub claim: Claim,
    /// Set once the breaker has tripped. The claim lasts until it is published, released or reopened.
    pub stopped: Option<Stopped>,
}

pub struct Stopped {
    /// The number that the packet has now.
    pub packet: String,
    pub cause: StopCause,
}

/// The claims on `features` that neither a tick nor a passed gate has ended.
pub fn live_claims(project: &Project, features: &[ActiveFeature]) -> Result<Vec<LiveClaim>> {
    let live = claims::load(project)?.into_iter().filter_map(|claim| {
        let feature = features.iter().find(|feature| feature.folder == claim.folder)?;
        let is_live = feature.flow.stage.allows_claims() && feature.is_still_open(&claim);
        is_live.then(|| LiveClaim { stopped: feature.stopped(&claim.packet, &claim.title), claim })
    });
    Ok(live.collect())
}

/// Its tasks.md is read, and parsed, only when a rule needs it.
pub struct ActiveFeature {
    pub name: String,
    pub folder: RelPath,
    pub flow: Flow,
    tasks_file: PathBuf,
    tasks: OnceCell<String>,
    plan: OnceCell<Plan>,
    renumbered_flow: OnceCell<Flow>,
}

impl ActiveFeature {
    fn load(project: &Project, name: String, folder: RelPath) -> Option<Self> {
        let flow = Flow::load(&project.root, &folder).ok().filter(|flow| flow.stage.is_active())?;
        let tasks_file = folder.under(&project.root).join("tasks.md");
        let (tasks, plan, renumbered_flow) = Default::default();
        Some(Self { name, folder, flow, tasks_file, tasks, plan, renumbered_flow })
    }

    fn tasks(&self) -> &str {
        self.tasks.get_or_init(|| Text::read(&self.tasks_file).map(|text| text.content).unwrap_or_default())
    }

    pub fn plan(&self) -> &Plan {
        self.plan.get_or_init(|| Plan::parse(self.tasks()))
    }

    fn is_still_open(&self, claim: &Claim) -> bool {
        memchr::memmem::find(self.tasks().as_bytes(), claim.line.as_bytes()).is_some()
            || claim.task_in(self.plan()).is_some_and(|task| !task.is_done())
    }

    /// The stop on the task that was known as `id` and `title`, wherever a renumbering has put it.
    pub fn stopped(&self, id: &str, title: &str) -> Option<Stopped> {
        if self.flow.packets.values().all(|history| history.stop.is_none()) {
            return None;
        }
        let flow = self.renumbered_flow.get_or_init(|| {
            let mut flow = self.flow.clone();
            flow.follow_renumbering(self.plan());
            flow
        });
        let packet = Numbering::of(self.plan()).find(id, title).unwrap_or(id);
        flow.stop_of(packet).map(|(_, stop)| Stopped { packet: packet.to_owned(), cause: stop.cause })
    }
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
        active.extend(candidates.into_iter().filter_map(|(name, folder)| ActiveFeature::load(project, name, folder)));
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
