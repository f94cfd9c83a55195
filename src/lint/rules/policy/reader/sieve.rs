//! Rules out, for all patterns at once, those for which a sentence lacks the words.

use super::lexicon::Tag;
use super::pattern::Pattern;

/// A pattern's further slots are left to the matcher.
const SLOTS: usize = 4;
/// Room for 640 patterns.
const WORDS: usize = 10;

/// For each slot, a bit for each pattern.
type Filled = [[u64; WORDS]; SLOTS];

pub struct Sieve {
    /// By concept, the slots that it fills: the words of a [`Filled`] that are not zero, with their indices.
    filled_by: Vec<Vec<(usize, u64)>>,
    /// The slots that short patterns do not have.
    spare: Filled,
}

impl Sieve {
    pub fn new<'a>(patterns: impl Iterator<Item = &'a Pattern>, concepts: usize) -> Self {
        let mut sieve = Self { filled_by: vec![Vec::new(); concepts], spare: Filled::default() };
        for (index, pattern) in patterns.enumerate() {
            let (word, bit, mut slots) = (index / 64, 1 << (index % 64), pattern.slots());
            for slot in 0..SLOTS {
                let concepts = slots.next();
                sieve.spare[slot][word] |= if concepts.is_none() { bit } else { 0 };
                for concept in concepts.into_iter().flatten() {
                    let fills = &mut sieve.filled_by[usize::from(concept.0)];
                    match fills.iter_mut().find(|(at, _)| *at == slot * WORDS + word) {
                        Some((_, bits)) => *bits |= bit,
                        None => fills.push((slot * WORDS + word, bit)),
                    }
                }
            }
        }
        sieve
    }

    /// The indices of the patterns that are left, in order.
    pub fn candidates(&self, tags: &[Tag]) -> impl Iterator<Item = usize> + use<> {
        let mut filled = self.spare;
        for tag in tags {
            for (at, bits) in &self.filled_by[usize::from(tag.concept.0)] {
                filled.as_flattened_mut()[*at] |= bits;
            }
        }
        (0..WORDS).flat_map(move |word| {
            let mut bits = filled.iter().fold(u64::MAX, |bits, slot| bits & slot[word]);
            std::iter::from_fn(move || {
                let lowest = (bits != 0).then(|| word * 64 + bits.trailing_zeros() as usize);
                bits &= bits.wrapping_sub(1);
                lowest
            })
        })
    }
}
