//! Questions about waits that pass through other tasks.

use std::collections::HashSet;

use super::schedule::{Awaited, Wait};
use super::{Schedule, Task};
use crate::spec::reference::Reference;

const MAX_CYCLES: usize = 20;
/// How many tasks a search may visit before it gives up.
const SEARCH_BUDGET: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edges {
    /// Only what `_Depends:_` says.
    Stated,
    /// Also what follows from a packet's place in the file or in a wave.
    All,
}

/// Each task waits for the next, and the last for the first.
pub struct Cycle<'a> {
    pub tasks: Vec<&'a Task>,
    /// The entries of `_Depends:_` along the way. Fewer than the packets, if their order closes the cycle.
    pub stated: Vec<&'a Reference>,
}

#[derive(Clone, Copy)]
enum Visit {
    New,
    OnPath(usize),
    Finished,
}

impl<'a> Schedule<'a> {
    /// The first few cycles among the tasks that are not settled.
    pub fn cycles(&self, edges: Edges) -> Vec<Cycle<'a>> {
        let tasks = &self.plan.tasks;
        let waits_of = |task: &Task| {
            let mut waits = self.waits(task);
            waits.retain(|wait| edges == Edges::All || wait.stated.is_some() || !task.is_packet());
            waits
        };
        let mut cycles = Vec::new();
        let mut visits = vec![Visit::New; tasks.len()];
        // Finished tasks leave this set, so that no range is walked twice.
        let mut unfinished = self.awaited.clone();
        let mut path: Vec<(&Task, Vec<Wait>)> = Vec::new();
        for root in tasks.iter().filter(|task| self.first_open[task.index].is_some()) {
            if let Visit::New = visits[root.index] {
                visits[root.index] = Visit::OnPath(0);
                path.push((root, waits_of(root)));
            }
            while let Some((task, waits)) = path.last_mut() {
                let Some(wait) = waits.last() else {
                    visits[task.index] = Visit::Finished;
                    self.slots_of(task).for_each(|slot| _ = unfinished.remove(&slot));
                    path.pop();
                    continue;
                };
                let next = match &wait.on {
                    Awaited::Task(index) => self.first_open[*index].map(|_| *index),
                    Awaited::Slots(range) => unfinished.range(range.clone()).next().map(|&slot| self.slots[slot]),
                };
                match next.map(|index| (index, visits[index])) {
                    Some((index, Visit::New)) => {
                        visits[index] = Visit::OnPath(path.len());
                        path.push((&tasks[index], waits_of(&tasks[index])));
                    }
                    Some((_, Visit::OnPath(start))) if cycles.len() < MAX_CYCLES => {
                        cycles.push(Cycle {
                            tasks: path[start..].iter().map(|(task, _)| *task).collect(),
                            stated: path[start..].iter().filter_map(|(_, waits)| waits.last()?.stated).collect(),
                        });
                        path.last_mut().and_then(|(_, waits)| waits.pop());
                    }
                    _ => _ = waits.pop(),
                }
            }
        }
        cycles
    }

    /// Whether it is certain that neither packet waits for the other, even through other tasks.
    pub fn may_run_together(&self, a: &Task, b: &Task) -> bool {
        !self.may_wait_for(a, b) && !self.may_wait_for(b, a)
    }

    fn may_wait_for(&self, packet: &Task, other: &Task) -> bool {
        let wanted: Vec<usize> = self.plan.lineage(other).skip(1).flat_map(|it| self.slots_of(it).skip(1)).collect();
        let wanted: Vec<usize> = wanted.into_iter().chain(self.slots_of(other)).collect();
        let mut seen = HashSet::new();
        let mut pending = vec![packet.index];
        while let Some(index) = pending.pop() {
            for wait in self.waits(&self.plan.tasks[index]) {
                let next: Vec<usize> = match wait.on {
                    Awaited::Task(index) => self.first_open[index].map(|_| index).into_iter().collect(),
                    Awaited::Slots(range) if wanted.iter().any(|slot| range.contains(slot)) => return true,
                    Awaited::Slots(range) => {
                        self.awaited.range(range).take(SEARCH_BUDGET + 1).map(|&slot| self.slots[slot]).collect()
                    }
                };
                pending.extend(next.into_iter().filter(|index| seen.insert(*index)));
                if seen.contains(&other.index) || seen.len() > SEARCH_BUDGET {
                    return true;
                }
            }
        }
        false
    }
}
