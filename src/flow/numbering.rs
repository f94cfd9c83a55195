//! Tasks are known by their numbers, which an edit of tasks.md may shift. Their titles tell where each went.

use std::collections::HashMap;
use std::mem;

use super::claims::Claim;
use super::state::{Flow, FormerId};
use super::{Board, stored};
use crate::error::{Error, Result};
use crate::spec::{Plan, Task};

pub(super) struct Numbering<'a> {
    plan: &'a Plan,
    /// None for a title that several tasks share.
    by_title: HashMap<&'a str, Option<&'a str>>,
}

impl<'a> Numbering<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        let mut by_title = HashMap::new();
        for task in plan.tasks.iter().filter(|task| !task.title.is_empty()) {
            by_title.entry(task.title.as_str()).and_modify(|id| *id = None).or_insert(Some(task.id.as_str()));
        }
        Self { plan, by_title }
    }

    /// The number that the task once known as `id` and `title` has now. None if it was reworded or removed.
    pub fn find(&self, id: &str, title: &str) -> Option<&'a str> {
        let in_place = self.plan.find(id).filter(|task| task.title == title);
        in_place.map(|task| task.id.as_str()).or_else(|| *self.by_title.get(title)?)
    }
}

impl Flow {
    /// Moves what is on record of each renumbered task to its new number.
    pub fn follow_renumbering(&mut self, plan: &Plan) {
        let (numbering, until) = (Numbering::of(plan), stored::now());
        let mut histories = Vec::from_iter(mem::take(&mut self.packets));
        // A task that is found has the first right to its number.
        histories.sort_by_key(|(id, history)| numbering.find(id, &history.title).is_none());
        for (old, mut history) in histories {
            let mut id = numbering.find(&old, &history.title).unwrap_or(&old).to_owned();
            while self.packets.contains_key(&id) {
                id += " (earlier)";
            }
            if id != old {
                history.former_ids.push(FormerId { id: old, until });
            }
            self.packets.insert(id, history);
        }
        for task in self.gates.last_mut().into_iter().flat_map(|gate| &mut gate.left_open) {
            task.id = numbering.find(&task.id, &task.title).unwrap_or(&task.id).to_owned();
        }
    }

    pub(super) fn note_titles(&mut self, plan: &Plan) {
        for (id, history) in &mut self.packets {
            if let Some(task) = plan.find(id) {
                history.title.clone_from(&task.title);
            }
        }
    }
}

impl Board<'_> {
    /// The packet that a worker means by the number that it claimed.
    pub(super) fn claimed_packet(&self, typed: &str) -> Result<&Task> {
        self.require_same_task(self.plan.find(typed).map_or(typed, |task| &task.id))?;
        self.packet(typed)
    }

    /// The claim on the task that is now `id`, under whatever number it was made.
    pub(super) fn claim_on_task(&self, id: &str) -> Option<&Claim> {
        let numbering = Numbering::of(&self.plan);
        self.own_claims().find(|claim| numbering.find(&claim.packet, &claim.title).unwrap_or(&claim.packet) == id)
    }

    /// Refuses if the number `id` was claimed for a task that has another now.
    pub(super) fn require_same_task(&self, id: &str) -> Result<()> {
        let Some(Claim { title, .. }) = self.claim_on(id) else { return Ok(()) };
        let Some(moved) = Numbering::of(&self.plan).find(id, title).filter(|now| *now != id) else { return Ok(()) };
        let claim = self.command("work claim", &format!("{moved} --worker NAME"));
        Err(Error::refused(format!("tasks.md was renumbered: the task claimed as {id} is now {moved}"))
            .help(format!("{}, then {claim}", self.command("work release", id))))
    }
}
