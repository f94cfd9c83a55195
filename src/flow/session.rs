//! A change to one feature, made under the project's mutex and written in an order that survives a kill.

use std::collections::HashSet;
use std::ops::{Deref, DerefMut};

use super::claims::{self, Claim, Roster};
use super::events::{self, Ending, Event, EventKind};
use super::git::Git;
use super::scope::{self, Changes};
use super::snapshot::Snapshot;
use super::stage::Step;
use super::state::{FLOW_FILE, Flow, History};
use super::{Board, RunDir, Stage, stored};
use crate::config::Project;
use crate::error::{Error, Result};
use crate::files::{Mutex, Text, read_bytes, remove_staged};
use crate::spec::{Feature, Plan, Task};

/// Nothing is written before [`Session::commit`], so a refusal changes nothing.
pub struct Session<'p> {
    board: Board<'p>,
    /// As they were found.
    roster: Roster,
    flow_before: Flow,
    ticked: Option<Vec<u8>>,
    events: Vec<Event>,
    _lock: Mutex,
}

impl<'p> Session<'p> {
    pub fn open(project: &'p Project, name: &str) -> Result<Self> {
        let feature = Feature::named(&project.root, &project.settings.kiro_dir, name)?;
        let _lock = RunDir::of(project).lock()?;
        remove_staged(&feature.path.under(&project.root));
        let roster = Roster::load(project)?;
        let flow_before = Flow::load(&project.root, &feature.path)?;
        let board = Board::load(project, feature, flow_before.clone(), roster.live.clone())?;
        Ok(Self { flow_before, board, roster, ticked: None, events: Vec::new(), _lock })
    }

    /// `action` completes the words "… is refused".
    pub fn step(&mut self, step: Step, action: &str) -> Result<()> {
        self.flow.stage = self.stage_after(step, action)?;
        let (finished, git) = (self.flow.finished.take(), Git::at(&self.project.root));
        self.flow.finished = (self.flow.stage == Stage::Done).then(|| finished.unwrap_or_else(|| git.mark()));
        Ok(())
    }

    pub fn history_mut(&mut self, id: &str) -> &mut History {
        self.flow.packets.entry(id.to_owned()).or_default()
    }

    pub fn record(&mut self, event: Event) {
        self.events.push(event);
    }

    /// An event about the packet `id`, with its worker if it has one.
    pub fn event(&self, kind: EventKind, id: &str) -> Event {
        // After a renumbering, the claim under this number may be another task's.
        let claim = self.claim_on(id).filter(|_| self.require_same_task(id).is_ok());
        match (claim, self.task(id)) {
            (Some(claim), _) => Event::of_claim(kind, claim),
            (None, Ok(task)) => self.event_of_task(kind, task),
            (None, Err(_)) => Event { packet: Some(id.to_owned()), ..Event::now(kind) },
        }
    }

    fn event_of_task(&self, kind: EventKind, task: &Task) -> Event {
        Event {
            packet: Some(task.id.clone()),
            work_item: Some(self.work_item(task).id.clone()),
            tier: self.tier(task).ok().flatten(),
            ..Event::now(kind)
        }
    }

    /// Records PACKET_CREATE for the packets that the log does not know yet.
    pub fn notice_packets(&mut self) -> Result<()> {
        if !self.project.settings.telemetry {
            return Ok(());
        }
        let logged = events::read(self.project, &self.feature.name)?.map(|log| log.events).unwrap_or_default();
        let created = logged.into_iter().filter(|event| event.event == EventKind::PacketCreate);
        let mut known: HashSet<String> = created.filter_map(|event| event.packet).collect();
        let new = self.plan.packets().filter(|packet| known.insert(packet.id.clone()));
        let events: Vec<Event> = new.map(|packet| self.event_of_task(EventKind::PacketCreate, packet)).collect();
        self.events.extend(events);
        Ok(())
    }

    /// Takes back the claim on `id` that a tick by hand has just ended, so that it can be published.
    pub fn revive_claim(&mut self, id: &str) {
        let is_it = |(claim, ending): &(Claim, Ending)| {
            *ending == Ending::Ticked && claim.folder == self.feature.path && claim.packet == id
        };
        if let Some(index) = self.roster.lapsed.iter().position(is_it) {
            let (claim, _) = self.roster.lapsed.remove(index);
            self.roster.live.push(claim.clone());
            self.claims.push(claim);
        }
    }

    pub fn claim_mut(&mut self, id: &str) -> Option<&mut Claim> {
        let Board { claims, feature, .. } = &mut self.board;
        claims.iter_mut().find(|claim| claim.folder == feature.path && claim.packet == id)
    }

    /// Does nothing if `id` has no claim.
    pub fn end_claim(&mut self, id: &str, ending: Ending, changes: Option<&Changes>) {
        let Some(claim) = self.claim_on(id).cloned() else { return };
        self.claims.retain(|other| *other != claim);
        self.record(ending_event(&claim, ending, changes));
    }

    /// Ticks or clears a packet's box. The boxes above it follow their sub-tasks.
    pub fn set_box(&mut self, packet: usize, is_done: bool) -> Result<()> {
        let file = self.feature.file("tasks.md");
        let edited = || Error::failed("changed while this command ran").in_file(&file).help("run the command again");
        let text_of = |bytes: &[u8]| Text::decode(bytes).map(|text| text.content).map_err(|error| error.in_file(&file));
        let mut bytes = read_bytes(&file.under(&self.project.root)).map_err(|error| error.in_file(&file))?;
        if text_of(&bytes)? != self.tasks {
            return Err(edited());
        }
        let mut below = packet;
        for task in self.plan.lineage(&self.plan.tasks[packet]) {
            let others = task.children.iter().filter(|&&child| child != below).map(|&child| &self.plan.tasks[child]);
            let follows = match is_done {
                true => others.filter(|other| task.is_optional || !other.is_optional).all(Task::is_done),
                false => task.is_packet() || task.is_optional || !self.plan.tasks[below].is_optional,
            };
            if !follows {
                break;
            }
            if task.is_done() != is_done {
                bytes = task.checkbox.set(&bytes, is_done).ok_or_else(edited)?;
            }
            below = task.index;
        }
        let tasks = text_of(&bytes)?;
        if tasks != self.tasks {
            (self.board.plan, self.board.tasks, self.ticked) = (Plan::parse(&tasks), tasks, Some(bytes));
        }
        Ok(())
    }

    /// Each file is replaced in one step, and the files written so far are a sound state by themselves.
    pub fn commit(mut self) -> Result<Board<'p>> {
        let (project, tasks_file) = (self.project, self.feature.file("tasks.md"));
        // A link that leads out of the project is refused before anything is written.
        self.ticked.iter().try_for_each(|_| tasks_file.resolve(&project.root).map(drop))?;
        // First, or clearing a box could bring a lapsed claim back to life.
        if !self.roster.lapsed.is_empty() {
            claims::save(project, &self.roster.live)?;
        }
        self.flow.packets.retain(|_, history| !history.is_blank());
        self.board.flow.note_titles(&self.board.plan);
        if self.flow != self.flow_before {
            stored::write_json(&project.root, &self.feature.file(FLOW_FILE), &self.flow)?;
        }
        if let Some(bytes) = &self.ticked {
            stored::write(&project.root, &tasks_file, bytes)?;
        }
        if self.claims != self.roster.live {
            claims::save(project, &self.claims)?;
        }
        for (claim, ending) in self.roster.lapsed.iter().filter(|_| project.settings.telemetry) {
            let changes = (*ending == Ending::Ticked).then(|| scope::changes(project, claim).ok()).flatten();
            let event = Event { time: self.began(), ..ending_event(claim, *ending, changes.as_ref()) };
            events::append(project, &claim.feature, &[event])?;
        }
        let live: HashSet<String> = self.claims.iter().map(Claim::snapshot_key).collect();
        let earlier = self.roster.live.iter().chain(self.roster.lapsed.iter().map(|(claim, _)| claim));
        earlier
            .map(Claim::snapshot_key)
            .filter(|key| !live.contains(key))
            .for_each(|key| Snapshot::discard(project, &key));
        let stage = Some(self.flow.stage);
        self.events.iter_mut().for_each(|event| event.stage = stage);
        events::append(project, &self.feature.name, &self.events)?;
        Ok(self.board)
    }

    /// For a refusal that its claim is to remember.
    pub fn commit_claims_only(mut self) -> Result<()> {
        self.board.flow = self.flow_before.clone();
        self.board.flow.follow_renumbering(&self.board.plan);
        self.commit().map(drop)
    }

    /// Keeps the log in the order of time.
    fn began(&self) -> jiff::Timestamp {
        self.events.first().map_or_else(stored::now, |event| event.time)
    }
}

fn ending_event(claim: &Claim, ending: Ending, changes: Option<&Changes>) -> Event {
    let kind =
        if matches!(ending, Ending::Done | Ending::Ticked) { EventKind::WorkDone } else { EventKind::WorkBlocked };
    let strays = |changes: &Changes| changes.outside.iter().chain(&claim.strays).collect::<HashSet<_>>().len();
    Event {
        ending: Some(ending),
        files_changed: changes.map(|changes| changes.inside.len()),
        out_of_scope: changes.filter(|_| claim.writes.is_some()).map(strays),
        duplicate_claims: Some(claim.rivals.len()).filter(|rivals| *rivals > 0),
        ..Event::of_claim(kind, claim)
    }
}

impl<'p> Deref for Session<'p> {
    type Target = Board<'p>;

    fn deref(&self) -> &Board<'p> {
        &self.board
    }
}

impl DerefMut for Session<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.board
    }
}
