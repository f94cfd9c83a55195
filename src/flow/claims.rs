//! `.run/claims.json`: who is working on what, across all features.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::events::Ending;
use super::numbering::Numbering;
use super::state::Flow;
use super::{RunDir, Stage, stored};
use crate::config::Project;
use crate::error::Result;
use crate::files::RelPath;
use crate::policy::Assignment;
use crate::spec::{Plan, Task, Writes};

const CLAIMS_FILE: &str = "claims.json";
/// The worker name that claims any tier, outside the cap.
pub const PARENT: &str = "parent";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub feature: String,
    /// The spec's folder.
    pub folder: RelPath,
    pub packet: String,
    pub title: String,
    pub work_item: String,
    pub worker: String,
    pub tier: Option<Assignment>,
    /// None if the packet has no `_Writes:_`, and so runs alone.
    pub writes: Option<Writes>,
    pub time: Timestamp,
    /// The task's unticked line. While tasks.md holds it, nobody has ticked the box.
    pub line: String,
    /// The writes of every other claim that has been live since this one began.
    pub neighbours: Writes,
    /// Files outside all those writes, for which a publish was refused.
    pub strays: BTreeSet<String>,
    /// Files outside all those writes, whose change the parent has accepted.
    pub excused: BTreeSet<String>,
    /// With telemetry, the other workers that were refused this packet.
    pub rivals: BTreeSet<String>,
    /// The parent made it, with a reason, for a worker that has yet to claim the packet itself.
    pub is_reserved: bool,
}

impl Claim {
    pub fn is_parents(&self) -> bool {
        self.worker == PARENT
    }

    /// Its task, under whatever number that has now.
    pub(super) fn task_in<'a>(&self, plan: &'a Plan) -> Option<&'a Task> {
        task_named(plan, Numbering::of(plan).find(&self.packet, &self.title).unwrap_or(&self.packet))
    }

    /// The name of the snapshot that was taken when it began.
    pub(super) fn snapshot_key(&self) -> String {
        format!("claim {} {}", self.folder, self.packet)
    }
}

#[derive(Serialize, Deserialize)]
struct ClaimsFile {
    version: u32,
    claims: Vec<Claim>,
}

/// The claims as stored. A tick or a passed gate may have ended some of them.
pub(super) fn load(project: &Project) -> Result<Vec<Claim>> {
    let file = RunDir::of(project).file(CLAIMS_FILE)?;
    let Some(text) = stored::read_text(&project.root, &file)? else { return Ok(Vec::new()) };
    let parsed = stored::parse::<ClaimsFile>(&text, "delete it, which releases every claim");
    Ok(parsed.map_err(|error| error.in_file(file))?.claims)
}

pub(super) fn save(project: &Project, claims: &[Claim]) -> Result<()> {
    let content = ClaimsFile { version: stored::VERSION, claims: claims.to_vec() };
    stored::write_json(&project.root, &RunDir::of(project).file(CLAIMS_FILE)?, &content)
}

/// The stored claims, sorted into those that are live and those that ended while no command was looking.
#[derive(Clone, Default)]
pub struct Roster {
    pub live: Vec<Claim>,
    pub(super) lapsed: Vec<(Claim, Ending)>,
}

impl Roster {
    pub fn load(project: &Project) -> Result<Self> {
        let (mut roster, mut specs) = (Self::default(), BTreeMap::new());
        for claim in load(project)? {
            let spec = specs.entry(claim.folder.clone()).or_insert_with(|| -> Result<_> {
                let tasks = stored::read_text(&project.root, &claim.folder.join("tasks.md")?)?;
                Ok((Flow::load(&project.root, &claim.folder)?.stage, Plan::parse(&tasks.unwrap_or_default())))
            });
            // A spec that cannot be read just now, as in the middle of a merge, keeps its claims.
            match spec.as_ref().ok().and_then(|(stage, plan)| ending(&claim, *stage, plan)) {
                Some(ending) => roster.lapsed.push((claim, ending)),
                None => roster.live.push(claim),
            }
        }
        Ok(roster)
    }
}

fn ending(claim: &Claim, stage: Stage, plan: &Plan) -> Option<Ending> {
    match claim.task_in(plan) {
        Some(task) if task.is_done() => Some(Ending::Ticked),
        _ if stage == Stage::Evaluation => Some(Ending::GatePassed),
        Some(task) if task.is_packet() && stage.allows_claims() => None,
        _ => Some(Ending::Released),
    }
}

/// Of two tasks with one id, the first that is still open.
pub(super) fn task_named<'a>(plan: &'a Plan, typed: &str) -> Option<&'a Task> {
    let first = plan.find(typed)?;
    plan.tasks[first.index..].iter().find(|task| task.id == first.id && !task.is_done()).or(Some(first))
}
