//! How much each clue speaks for a kind of conflict. `benches/fit/run` fits the weights to labelled prompts.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet, HashSetExt};

use super::super::reader::{Clue, ClueKey};

/// In hundredths of a logit. A sentence whose clues add up to more than 0 is more likely a conflict than not.
pub type Weight = i32;

/// The weights of one kind, or those that all kinds share.
pub struct Weights(HashMap<ClueKey, Weight>);

impl Weights {
    /// Reads lines such as `+41 words at least`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let entry = |line: &str| {
            let (weight, clue) = line.split_once(' ').ok_or_else(|| format!("`{line}` has no clue"))?;
            let weight = weight.parse().map_err(|_| format!("`{line}` has no weight"))?;
            Ok((Clue::parse(clue)?.key(), weight))
        };
        text.lines().map(entry).collect::<Result<_, String>>().map(Self)
    }

    fn of(&self, key: ClueKey) -> Weight {
        self.0.get(&key).copied().unwrap_or(0)
    }
}

/// The clues of one sentence that have a weight, each once.
pub struct WeighedClues<'a> {
    clues: Vec<(Clue<'a>, Weight)>,
    pub total: Weight,
}

impl<'a> WeighedClues<'a> {
    /// Each clue weighs what the `shared` weights and its kind's `own` give it together.
    pub fn weigh(clues: &[Clue<'a>], shared: &Weights, own: &Weights) -> Self {
        let mut weighed = Self { clues: Vec::with_capacity(clues.len()), total: 0 };
        let mut seen = HashSet::with_capacity(clues.len());
        for clue in clues {
            let key = clue.key();
            let weight = shared.of(key) + own.of(key);
            if weight != 0 && seen.insert(key) {
                weighed.clues.push((*clue, weight));
                weighed.total += weight;
            }
        }
        weighed
    }

    /// The clues that speak for a conflict, the heaviest first.
    pub fn in_favour(&self) -> impl Iterator<Item = Clue<'a>> {
        let mut heavy: Vec<_> = self.clues.iter().filter(|(_, weight)| *weight > 0).copied().collect();
        heavy.sort_by_key(|(_, weight)| Reverse(*weight));
        heavy.into_iter().map(|(clue, _)| clue)
    }
}
