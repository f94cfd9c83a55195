//! One feature as it stands: its flow, its plan, and where each packet is.

use std::collections::{BTreeMap, HashSet};

use super::claims::{self, Claim, Roster};
use super::state::{Flow, History, Stop, StopCause, shell_word};
use super::{Stage, some_of};
use crate::config::Project;
use crate::error::{Error, Result};
use crate::files::{ReadError, Text, merge, read_bytes};
use crate::policy::Assignment;
use crate::spec::{Feature, Plan, Schedule, Task, TaskField, Writes};

pub struct Board<'p> {
    pub(super) project: &'p Project,
    pub(super) feature: Feature,
    pub(super) flow: Flow,
    pub(super) plan: Plan,
    /// What `plan` was parsed from.
    pub(super) tasks: String,
    /// The live claims of every feature.
    pub(super) claims: Vec<Claim>,
}

pub(super) enum Standing<'a> {
    Done,
    /// With the id of the task that is stopped: the packet, or one that it was split from.
    Stopped(&'a str, &'a Stop),
    Claimed(&'a Claim),
    /// By `_Blocked:_` in tasks.md.
    Blocked(&'a str),
    Waiting(&'a Task),
    Overlapping(&'a Claim),
    Ready,
}

/// The order of work, in which deferred packets, and those that a gate left open, hold nobody else up.
pub(super) struct Order<'a> {
    board: &'a Board<'a>,
    left_open: HashSet<&'a str>,
    /// For the index of a task, the first open packet that is set aside: the task, or a child of it.
    set_aside: BTreeMap<usize, &'a Task>,
    of_new: Schedule<'a>,
    of_left_open: Schedule<'a>,
}

impl<'p> Board<'p> {
    /// For reading only.
    pub fn open(project: &'p Project, name: &str) -> Result<Self> {
        let feature = Feature::named(&project.root, &project.settings.kiro_dir, name)?;
        let flow = Flow::load(&project.root, &feature.path)?;
        Self::load(project, feature, flow, Roster::load(project)?.live)
    }

    pub(super) fn load(project: &'p Project, feature: Feature, flow: Flow, claims: Vec<Claim>) -> Result<Self> {
        match Self::with_flow(project, feature, flow, claims) {
            (board, None) => Ok(board),
            (_, Some(error)) => Err(error),
        }
    }

    /// Makes what it can of a tasks.md that is not sound, and says what is wrong with it.
    pub(super) fn with_flow(
        project: &'p Project,
        feature: Feature,
        mut flow: Flow,
        claims: Vec<Claim>,
    ) -> (Self, Option<Error>) {
        let file = feature.file("tasks.md");
        let path = file.under(&project.root);
        let (tasks, flaw) = match Text::read_if_present(&path) {
            Ok(text) => (text.map(|text| text.content).unwrap_or_default(), None),
            Err(error @ ReadError::Undecodable { .. }) => {
                (String::from_utf8_lossy(&read_bytes(&path).unwrap_or_default()).into_owned(), Some(error))
            }
            Err(error) => (String::new(), Some(error)),
        };
        let flaw = flaw.map(|error| error.in_file(&file)).or_else(|| merge::conflict(&tasks, &file));
        let flaw = flaw.or_else(|| {
            let (file, right) = feature.miscased_file(&project.root)?;
            Some(
                Error::failed("is not found, because of its letter case")
                    .in_file(file)
                    .help(format!("name it {right}")),
            )
        });
        let plan = Plan::parse(&tasks);
        flow.follow_renumbering(&plan);
        (Self { project, feature, flow, plan, tasks, claims }, flaw)
    }

    /// A command on this feature, quoted for a message: `verb` goes before its name, and `rest` after it.
    pub(super) fn command(&self, verb: &str, rest: &str) -> String {
        let Feature { name, path, is_archived } = &self.feature;
        let line = format!("cf-gen {verb} {} {rest}", shell_word(if *is_archived { path.as_str() } else { name }));
        format!("`{}`", line.trim_end())
    }

    pub(super) fn task(&self, typed: &str) -> Result<&Task> {
        claims::task_named(&self.plan, typed).ok_or_else(|| {
            let open = self.open_packets().map(|task| &task.id);
            let help = match some_of(open) {
                open if open.is_empty() => "it has no open packet".to_owned(),
                open => format!("the open packets are {open}"),
            };
            Error::failed(format!("no task `{typed}`")).in_file(self.feature.file("tasks.md")).help(help)
        })
    }

    pub(super) fn packet(&self, typed: &str) -> Result<&Task> {
        let task = self.task(typed)?;
        if task.is_packet() {
            return Ok(task);
        }
        let children = some_of(task.children.iter().map(|&child| &self.plan.tasks[child].id));
        Err(Error::refused(format!("{} is a Work Item, not a packet", task.id))
            .help(format!("name one of its sub-tasks: {children}")))
    }

    pub(super) fn open_packets(&self) -> impl Iterator<Item = &Task> {
        self.plan.packets().filter(|packet| !packet.is_done())
    }

    pub(super) fn work_item<'a>(&'a self, task: &'a Task) -> &'a Task {
        self.plan.lineage(task).last().unwrap_or(task)
    }

    pub(super) fn history(&self, id: &str) -> Option<&History> {
        self.flow.packets.get(id)
    }

    pub(super) fn own_claims(&self) -> impl Iterator<Item = &Claim> {
        self.claims.iter().filter(|claim| claim.folder == self.feature.path)
    }

    pub(super) fn claim_on(&self, id: &str) -> Option<&Claim> {
        self.own_claims().find(|claim| claim.packet == id)
    }

    /// The claims that count towards the cap.
    pub(super) fn workers(&self) -> impl Iterator<Item = &Claim> {
        self.claims.iter().filter(|claim| !claim.is_parents())
    }

    pub(super) fn is_at_cap(&self) -> bool {
        self.workers().count() >= usize::from(self.project.settings.limits.workers.get())
    }

    /// The tier that `work reopen` gave, else the one in tasks.md. None if any tier may claim.
    pub(super) fn tier(&self, task: &Task) -> Result<Option<Assignment>> {
        match self.history(&task.id).and_then(|history| history.tier) {
            Some(tier) => Ok(Some(tier)),
            None => self.plan.tier(task).transpose().map_err(|cause| self.in_field(task, TaskField::Tier, cause)),
        }
    }

    pub(super) fn writes(&self, task: &Task) -> Result<Option<Writes>> {
        let writes = self.plan.writes(task);
        match writes.iter().flat_map(|writes| &writes.0).find_map(|glob| Some((glob, glob.fault()?))) {
            Some((glob, fault)) => Err(self.in_field(task, TaskField::Writes, format!("bad glob `{glob}`: {fault}"))),
            None => Ok(writes),
        }
    }

    fn in_field(&self, task: &Task, field: TaskField, cause: String) -> Error {
        let line = self.plan.field(task, field).map(|value| value.span.line);
        Error::failed(cause).in_file(self.feature.file("tasks.md")).at_line(line).help(format!("correct `_{field}:_`"))
    }

    /// `1.2` for a claim of this feature, and `other 1.2` for another's.
    pub(super) fn label(&self, claim: &Claim) -> String {
        let feature = if claim.folder == self.feature.path { String::new() } else { format!("{} ", claim.feature) };
        format!("{feature}{} ({})", claim.packet, claim.worker)
    }

    fn is_deferred(&self, task: &Task) -> bool {
        self.flow.stop_of(&task.id).is_some_and(|(_, stop)| stop.cause == StopCause::Deferred)
    }

    pub(super) fn order(&self) -> Order<'_> {
        let left_open: HashSet<&str> =
            self.flow.gates.last().iter().flat_map(|gate| &gate.left_open).map(|task| task.id.as_str()).collect();
        let is_settled = |task: &Task| task.is_done() || self.is_deferred(task);
        let is_aside =
            |task: &&Task| self.is_deferred(task) || left_open.contains(task.id.as_str()) && !task.is_optional;
        let mut set_aside = BTreeMap::new();
        for packet in self.open_packets().filter(is_aside) {
            for task in self.plan.lineage(packet).take(2).filter(|task| !task.is_done()) {
                set_aside.entry(task.index).or_insert(packet);
            }
        }
        Order {
            board: self,
            set_aside,
            of_new: self.plan.schedule(|task| is_settled(task) || left_open.contains(task.id.as_str())),
            of_left_open: self.plan.schedule(is_settled),
            left_open,
        }
    }
}

impl<'a> Order<'a> {
    pub fn was_left_open(&self, packet: &Task) -> bool {
        self.left_open.contains(packet.id.as_str())
    }

    /// The open packets that this stage is about, most urgent first.
    pub fn wanted(&self) -> Vec<&'a Task> {
        let is_aside = |packet: &Task| self.board.flow.stage == Stage::Fixing && self.was_left_open(packet);
        let mut wanted: Vec<&Task> =
            self.board.open_packets().filter(|packet| !is_aside(packet) && !self.board.is_deferred(packet)).collect();
        wanted.sort_by_key(|packet| (self.was_left_open(packet), packet.is_optional));
        wanted
    }

    pub fn standing(&self, packet: &'a Task) -> Standing<'a> {
        let board = self.board;
        if packet.is_done() {
            Standing::Done
        } else if let Some((id, stop)) = board.flow.stop_of(&packet.id) {
            Standing::Stopped(id, stop)
        } else if let Some(claim) = board.claim_on(&packet.id) {
            Standing::Claimed(claim)
        } else if let Some(why) = board.plan.blocked(packet) {
            Standing::Blocked(why)
        } else if let Some(blocker) = self.blocker(packet) {
            Standing::Waiting(blocker)
        } else {
            let writes = (!board.claims.is_empty()).then(|| board.plan.writes(packet)).flatten();
            let overlaps = |claim: &&Claim| match (&writes, &claim.writes) {
                (Some(ours), Some(theirs)) => ours.overlap(theirs).is_some(),
                _ => true,
            };
            board.claims.iter().find(overlaps).map_or(Standing::Ready, Standing::Overlapping)
        }
    }

    /// A packet that is set aside still holds up one that names it in `_Depends:_`.
    fn blocker(&self, packet: &'a Task) -> Option<&'a Task> {
        let plan = &self.board.plan;
        let schedule = if self.was_left_open(packet) { &self.of_left_open } else { &self.of_new };
        schedule.blocker(packet).or_else(|| {
            let named = plan.lineage(packet).flat_map(|task| &task.depends).filter_map(|it| plan.named(it));
            let earlier = named.map(|range| range.start..range.end.min(packet.index)).filter(|range| !range.is_empty());
            let mut aside = earlier.flat_map(|range| self.set_aside.range(range)).map(|(_, aside)| *aside);
            aside.find(|aside| aside.index < packet.index)
        })
    }
}
