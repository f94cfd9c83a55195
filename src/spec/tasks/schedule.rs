//! What each packet waits for. A wait for many tasks is one range, so a long plan costs no more per task.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Plan, Task};
use crate::spec::reference::{Reference, Target};

/// A plan at one moment: which tasks are settled, and so which packets may start.
pub struct Schedule<'a> {
    plan: &'a Plan,
    /// Task indexes: every task in the order of the file, then those of Kiro's waves in the order of the waves.
    slots: Vec<usize>,
    /// For a task in a wave: the slots of the earlier waves.
    earlier_waves: Vec<Option<Range<usize>>>,
    /// For each task: itself or its first sub-task, if that is a packet still to do.
    first_open: Vec<Option<usize>>,
    /// The slots that hold up a wait for a range.
    awaited: BTreeSet<usize>,
}

#[derive(Clone, Debug)]
enum Wait {
    Task(usize),
    Slots(Range<usize>),
}

impl Plan {
    /// `is_settled` says which tasks hold nothing up any more: [`Task::is_done`], and any that the flow set aside.
    pub fn schedule(&self, is_settled: impl Fn(&Task) -> bool) -> Schedule<'_> {
        let count = self.tasks.len();
        let mut first_open = vec![None; count];
        for task in self.tasks.iter().rev().filter(|task| !is_settled(task)) {
            let mut needed = task.children.iter().filter(|&&child| task.is_optional || !self.tasks[child].is_optional);
            first_open[task.index] =
                if task.is_packet() { Some(task.index) } else { needed.find_map(|&child| first_open[child]) };
        }
        let mut slots: Vec<usize> = (0..count).collect();
        let mut earlier_waves = vec![None; count];
        for wave in &self.waves {
            let earlier = count..slots.len();
            for index in wave.iter().filter_map(|task| self.named(task)).map(|range| range.start) {
                if earlier_waves[index].is_none() {
                    earlier_waves[index] = Some(earlier.clone());
                    slots.push(index);
                }
            }
        }
        let holds_up = |slot: &usize| {
            let task = &self.tasks[slots[*slot]];
            let is_needed = !task.is_optional && !self.lineage(task).any(&is_settled);
            is_needed && first_open[task.index].is_some() && (task.is_packet() || *slot >= count)
        };
        let awaited = (0..slots.len()).filter(holds_up).collect();
        Schedule { plan: self, slots, earlier_waves, first_open, awaited }
    }

    /// The indexes of the tasks that `reference` names. None if it names no task of this plan.
    pub fn named(&self, reference: &Reference) -> Option<Range<usize>> {
        match &reference.target {
            Target::All => None,
            Target::One(key) => self.by_key.get(key).map(|&index| index..index + 1),
            Target::Range(first, last) => {
                let (first, last) = (*self.by_key.get(first)?, *self.by_key.get(last)?);
                let mut end = first.max(last);
                while let Some(&child) = self.tasks[end].children.last() {
                    end = child;
                }
                Some(first.min(last)..end + 1)
            }
        }
    }
}

impl<'a> Schedule<'a> {
    /// A packet that must be finished before `packet` may start. None if it is ready.
    pub fn blocker(&self, packet: &Task) -> Option<&'a Task> {
        let index = self.waits(packet).into_iter().find_map(|wait| match wait {
            Wait::Task(index) => self.first_open[index],
            Wait::Slots(range) => self.first_open[self.slots[*self.awaited.range(range).next()?]],
        })?;
        Some(&self.plan.tasks[index])
    }

    /// What the packet waits for by its place, then by its own and inherited `_Depends:_`.
    fn waits(&self, packet: &Task) -> Vec<Wait> {
        let lineage = || self.plan.lineage(packet);
        let by_wave = lineage().find_map(|task| self.earlier_waves[task.index].clone());
        // Under a `(P)` task, sub-tasks wait only for one another.
        let by_order = || lineage().find(|task| task.is_parallel).map_or(0, |task| task.index)..packet.index;
        let mut waits = vec![Wait::Slots(by_wave.unwrap_or_else(by_order))];
        for holder in lineage() {
            waits.extend(holder.depends.iter().filter_map(|reference| self.wait(holder, reference)));
        }
        waits
    }

    fn wait(&self, holder: &Task, reference: &Reference) -> Option<Wait> {
        if reference.target == Target::All {
            return Some(Wait::Slots(0..holder.index));
        }
        let named = self.plan.named(reference)?;
        let first = &self.plan.tasks[named.start];
        // A task that names its own sub-tasks, or the task above it, says only what the outline says.
        let is_below = |a: &Task, b: &Task| self.plan.lineage(a).skip(1).any(|task| task.index == b.index);
        match reference.target {
            _ if is_below(first, holder) => None,
            Target::One(_) if is_below(holder, first) => Some(Wait::Slots(first.index..holder.index)),
            Target::One(_) => Some(Wait::Task(named.start)),
            _ => Some(Wait::Slots(named)),
        }
    }
}
