//! Every feature at a glance. It changes nothing, and takes no mutex.

use std::cell::OnceCell;

use jiff::Timestamp;
use serde::Serialize;

use super::board::Standing;
use super::claims::Roster;
use super::next_step::age;
use super::snapshot::Snapshot;
use super::state::{Flow, History, StopCause};
use super::{Board, Stage};
use crate::config::Project;
use crate::error::{Error, Result};
use crate::files::RelPath;
use crate::policy::Assignment;
use crate::spec::{Feature, Task, Writes};

#[derive(Serialize)]
pub struct FeatureStatus {
    pub name: String,
    pub path: RelPath,
    /// None if flow.json cannot be read.
    pub stage: Option<Stage>,
    pub tasks: Count,
    pub archived: bool,
    pub frozen: bool,
    /// What stands in the way: changed requirements, a stale gate, a file that cannot be read.
    pub problems: Vec<String>,
    pub board: Vec<Row>,
    pub next: String,
}

#[derive(Serialize)]
pub struct Count {
    pub total: usize,
    pub done: usize,
}

/// The states of the policy's Work Board.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum State {
    Open,
    Claimed,
    Blocked,
    Unresolved,
    Done,
    Deferred,
}

#[derive(Serialize)]
pub struct Row {
    pub packet: String,
    pub title: String,
    pub work_item: String,
    pub state: State,
    /// Whether the packet can be claimed now.
    pub ready: bool,
    /// Marked `*` in tasks.md: the gate does not wait for it.
    pub optional: bool,
    /// Published, and not approved since.
    pub awaits_review: bool,
    pub tier: Option<Assignment>,
    pub writes: Option<Writes>,
    pub owner: Option<String>,
    pub claimed_at: Option<Timestamp>,
    pub blocked_by: Option<String>,
    pub facts: Vec<String>,
}

impl Row {
    pub fn held_for(&self) -> Option<String> {
        self.claimed_at.map(age)
    }
}

/// Of the feature `name`, or of all. Among all, one whose flow.json cannot be read does not hide the others.
pub fn status(project: &Project, name: Option<&str>) -> Result<Vec<FeatureStatus>> {
    let (root, kiro_dir) = (&project.root, &project.settings.kiro_dir);
    let features = match name {
        Some(name) => vec![Feature::named(root, kiro_dir, name)?],
        None => Feature::all(root, kiro_dir)?,
    };
    let (roster, tree) = (Roster::load(project)?, OnceCell::new());
    let stray_ticks: Vec<_> = roster.stray_ticks(project).collect();
    let statuses = features.into_iter().map(|feature| {
        let (flow, unreadable) = match Flow::load(root, &feature.path) {
            Ok(flow) => (flow, None),
            Err(error) if name.is_some() => return Err(error),
            Err(error) => (Flow::default(), Some(error)),
        };
        let (board, flaw) = Board::with_flow(project, feature, flow, roster.live.clone());
        let mut status = describe(&board, &tree);
        status.problems.extend(flaw.iter().chain(&unreadable).map(Error::to_string));
        let own_ticks = stray_ticks.iter().filter(|(claim, _)| claim.folder == status.path);
        status.problems.extend(own_ticks.map(|(_, warning)| warning.clone()));
        if let Some(error) = unreadable {
            (status.stage, status.next) = (None, error.help.unwrap_or_default());
        }
        Ok(status)
    });
    statuses.collect()
}

fn describe(board: &Board, tree: &OnceCell<Snapshot>) -> FeatureStatus {
    let stage = board.flow.stage;
    let broken_freeze = board.require_frozen().err();
    let allows_claims = broken_freeze.is_none() && stage.allows_claims();
    let stale_gate = (stage == Stage::Evaluation && broken_freeze.is_none())
        .then(|| board.change_since_gate(tree.get_or_init(|| Snapshot::take_anywhere(board.project))))
        .flatten();
    let next = match stale_gate {
        Some(_) => format!("undo the change, or pass {} again", board.command("gate", "")),
        None => board.next_step(),
    };
    let order = board.order();
    let broken_freeze = broken_freeze.filter(|_| board.flow.freeze.is_some()).map(|error| error.to_string());
    FeatureStatus {
        name: board.feature.name.clone(),
        path: board.feature.path.clone(),
        stage: Some(stage),
        tasks: Count { total: board.plan.total(), done: board.plan.done() },
        archived: board.feature.is_archived,
        frozen: board.flow.is_frozen(),
        problems: broken_freeze.into_iter().chain(stale_gate).collect(),
        board: board.plan.packets().map(|packet| row(board, packet, order.standing(packet), allows_claims)).collect(),
        next,
    }
}

fn row(board: &Board, packet: &Task, standing: Standing, allows_claims: bool) -> Row {
    let ready = allows_claims && matches!(standing, Standing::Ready);
    let (state, blocked_by) = match standing {
        Standing::Done => (State::Done, None),
        Standing::Ready => (State::Open, None),
        Standing::Claimed(_) => (State::Claimed, None),
        Standing::Waiting(blocker) => (State::Open, Some(format!("waits for {}", blocker.id))),
        Standing::Overlapping(claim) => (State::Open, Some(format!("overlaps {}", board.label(claim)))),
        Standing::Blocked(why) => (State::Blocked, Some(why.to_owned())),
        Standing::Stopped(_, stop) => match stop.cause {
            StopCause::Blocked => (State::Blocked, Some(stop.reason.clone())),
            StopCause::Deferred => (State::Deferred, Some(stop.reason.clone())),
            StopCause::Unresolved => (State::Unresolved, Some(stop.reason.clone())),
            cause => (State::Unresolved, Some(format!("{cause}: {}", stop.reason))),
        },
    };
    let claim = board.claim_on(&packet.id).filter(|_| state != State::Done);
    Row {
        packet: packet.id.clone(),
        title: packet.title.clone(),
        work_item: board.work_item(packet).id.clone(),
        state,
        ready,
        optional: packet.is_optional,
        awaits_review: allows_claims
            && state == State::Done
            && board.history(&packet.id).is_some_and(History::awaits_review),
        tier: claim.and_then(|claim| claim.tier).or_else(|| board.tier(packet).ok().flatten()),
        writes: claim.map_or_else(|| board.plan.writes(packet), |claim| claim.writes.clone()),
        owner: claim.map(|claim| claim.worker.clone()),
        claimed_at: claim.map(|claim| claim.time),
        blocked_by,
        facts: board.history(&packet.id).map(|history| history.facts.clone()).unwrap_or_default(),
    }
}
