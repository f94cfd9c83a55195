//! How much each clue speaks for a kind of conflict. `benches/fit/run` fits the weights to labelled prompts.

use std::cmp::Reverse;

use foldhash::HashMap;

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

    fn of(&self, clue: &Clue) -> Weight {
        self.0.get(&clue.key()).copied().unwrap_or(0)
    }
}

/// The clues of one sentence, each once, with their weights.
pub struct Evidence<'a>(Vec<(Clue<'a>, Weight)>);

impl<'a> Evidence<'a> {
    /// Each clue weighs what all the `tables` give it together.
    pub fn weigh(mut clues: Vec<Clue<'a>>, tables: [&Weights; 2]) -> Self {
        clues.sort_unstable_by_key(Clue::key);
        clues.dedup_by_key(|clue| clue.key());
        Self(clues.into_iter().map(|clue| (clue, tables.iter().map(|table| table.of(&clue)).sum())).collect())
    }

    pub fn total(&self) -> Weight {
        self.0.iter().map(|(_, weight)| weight).sum()
    }

    /// The clues that speak for a conflict, the heaviest first.
    pub fn in_favour(&self) -> impl Iterator<Item = Clue<'a>> {
        let mut heavy: Vec<_> = self.0.iter().filter(|(_, weight)| *weight > 0).copied().collect();
        heavy.sort_by_key(|(_, weight)| Reverse(*weight));
        heavy.into_iter().map(|(clue, _)| clue)
    }
}
