//! Patterns over the tags of a sentence.
//!
//! docs/policy-patterns.md gives the notation.

use std::cmp::Reverse;
use std::ops::Range;

use super::lexicon::{Concept, Lexicon, Tag};
use super::notes::Mood;
use super::sentence::Sentence;
use super::tokens::Pause;

/// How far apart the slots of a link may lie, in half words.
const NEXT_WIDTH: usize = 1;
const SOON_WIDTH: usize = 8;
const NEAR_WIDTH: usize = 22;

/// The highest number that is read as a count.
///
/// A higher number counts something other than attempts, rounds or workers: lines, tokens or test cases.
const MAX_COUNT: u32 = 50;

/// Where a slot stands in relation to the one before it.
#[derive(Clone, Copy)]
enum Link {
    /// `+`: directly after it.
    Next,
    /// `>`: a few words later in the clause.
    Soon,
    /// `>>`: anywhere later.
    Later,
    /// `&`: nearby in the clause, on either side.
    Near,
    /// `@`: its object.
    Object,
}

/// A place in a pattern that one tag must fill.
struct Slot {
    /// How it is linked to the slot before it.
    link: Option<Link>,
    /// The moods that it may have; empty if any will do.
    moods: &'static [Mood],
    concepts: Vec<Concept>,
    is_in_command: bool,
    is_over_limit: bool,
}

pub struct Pattern {
    /// As it is written.
    pub source: &'static str,
    required: Vec<Vec<Slot>>,
    excluded: Vec<Vec<Slot>>,
}

/// A sentence, and what its surroundings add to it.
pub struct Reading<'a> {
    pub sentence: &'a Sentence<'a>,
    pub limit: u32,
    /// It is an item of a list under `Never:`.
    pub is_negated: bool,
}

impl Pattern {
    pub fn parse(source: &'static str, lexicon: &mut Lexicon) -> Result<Self, String> {
        let mut pattern = Self { source, required: Vec::new(), excluded: Vec::new() };
        for term in source.split(';').map(str::trim) {
            match term.strip_prefix('-') {
                Some(term) => pattern.excluded.push(parse_term(term, lexicon)?),
                None => pattern.required.push(parse_term(term, lexicon)?),
            }
        }
        Ok(pattern)
    }

    /// The concepts of each slot that must be filled.
    pub fn slots(&self) -> impl Iterator<Item = &[Concept]> {
        self.required.iter().flatten().map(|slot| slot.concepts.as_slice())
    }

    /// Whether a prohibition can match it.
    pub fn looks_for_negation(&self) -> bool {
        self.required.iter().flatten().any(|slot| slot.moods.contains(&Mood::Forbidden))
    }

    /// The tokens from the first slot to the last.
    pub fn find(&self, reading: &Reading) -> Option<Range<usize>> {
        let (first, others) = self.required.split_first()?;
        let looks_for_negation = self.looks_for_negation();
        let counts = |tag: &Tag| looks_for_negation || !reading.sentence.is_ruled_out(tag);
        let mut found = reading.find(first, counts)?;
        for term in others {
            found = join(&found, &reading.find(term, counts)?);
        }
        if self.excluded.iter().any(|term| reading.find(term, |_| true).is_some()) {
            return None;
        }
        Some(found)
    }
}

fn parse_term(mut rest: &str, lexicon: &mut Lexicon) -> Result<Vec<Slot>, String> {
    let (mut slots, mut link) = (Vec::new(), None);
    loop {
        let (source, tail) = rest.split_at(rest.find(['+', '>', '&', '@']).unwrap_or(rest.len()));
        slots.push(parse_slot(source.trim(), link, lexicon)?);
        let links = [(">>", Link::Later), (">", Link::Soon), ("+", Link::Next), ("&", Link::Near), ("@", Link::Object)];
        let Some(next) = links.iter().find_map(|(sign, link)| Some((tail.strip_prefix(sign)?, Some(*link)))) else {
            return Ok(slots);
        };
        (rest, link) = next;
    }
}

fn parse_slot(source: &str, link: Option<Link>, lexicon: &mut Lexicon) -> Result<Slot, String> {
    let moods: &[Mood] = match source.chars().next() {
        Some('!' | '*') => &[Mood::Ordered],
        Some('~') => &[Mood::Forbidden],
        Some('?') => &[Mood::Ordered, Mood::Forbidden],
        _ => &[],
    };
    let is_in_command = source.starts_with('*');
    let source = source.trim_start_matches(['!', '*', '~', '?']);
    let concepts = source.split('|').map(str::trim).map(|choice| match choice.strip_prefix('[') {
        Some(phrases) => Ok(lexicon.add_unnamed(phrases.trim_end_matches(']'))),
        None => lexicon.concept(if choice == "#" { "number" } else { choice }),
    });
    let concepts = concepts.collect::<Result<_, _>>()?;
    Ok(Slot { link, moods, concepts, is_in_command, is_over_limit: source == "#" })
}

fn join(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.min(b.start)..a.end.max(b.end)
}

impl Reading<'_> {
    /// The tokens that match `term`, among the tags that count.
    fn find(&self, term: &[Slot], counts: impl Fn(&Tag) -> bool) -> Option<Range<usize>> {
        // Moods cost the most, so they are left until the words are known to be in place.
        self.find_where(term, |_, _| true)?;
        self.find_where(term, |slot, tag| {
            counts(tag)
                && (slot.moods.is_empty() || slot.moods.contains(&self.mood(tag)))
                && (!slot.is_in_command || self.sentence.is_in_command(tag))
        })
    }

    /// Matches slot by slot, keeping every tag that the term so far can end on; backtracking would not be linear.
    fn find_where(&self, term: &[Slot], fits: impl Fn(&Slot, &Tag) -> bool) -> Option<Range<usize>> {
        let sentence = self.sentence;
        let mut reached: Vec<(&Tag, Range<usize>)> = Vec::new();
        for slot in term {
            let earlier = reached.len();
            for tag in slot.concepts.iter().flat_map(|concept| sentence.all(*concept)) {
                let mut found = tag.start..tag.end;
                if let Some(link) = slot.link {
                    let before = reached[..earlier].iter().find(|(before, _)| self.is_linked(before, link, tag));
                    let Some((_, before)) = before else { continue };
                    found = join(&found, before);
                }
                if (!slot.is_over_limit || self.is_over_limit(tag)) && fits(slot, tag) {
                    reached.push((tag, found));
                }
            }
            reached.drain(..earlier);
            if reached.is_empty() {
                return None;
            }
        }
        reached.into_iter().map(|(_, found)| found).min_by_key(|found| (found.start, Reverse(found.end)))
    }

    fn is_over_limit(&self, number: &Tag) -> bool {
        self.sentence.count(number.start).is_some_and(|count| count > self.limit && count <= MAX_COUNT)
    }

    fn mood(&self, tag: &Tag) -> Mood {
        match self.sentence.mood(tag) {
            _ if self.sentence.is_verb_used_as_noun(tag) => Mood::Mentioned,
            Mood::Ordered if self.is_negated && tag.start == 0 => Mood::Forbidden,
            // The rest of the item may well say what to do instead.
            Mood::Ordered if self.is_negated => Mood::Mentioned,
            mood => mood,
        }
    }

    fn is_next(&self, first: &Tag, second: &Tag) -> bool {
        if second.start > first.end + 1 {
            return false;
        }
        let Some((width, pause)) = self.sentence.gap(first, second) else { return false };
        // A label's value follows its colon, but a number counts only what is joined to it.
        let is_number = first.concept == self.sentence.grammar.number;
        let is_joined = pause == Pause::None || (!is_number && !matches!(pause, Pause::Comma | Pause::Semicolon));
        width <= NEXT_WIDTH && is_joined
    }

    fn is_linked(&self, first: &Tag, link: Link, second: &Tag) -> bool {
        let is_within = |first, second, most| {
            self.sentence.gap(first, second).is_some_and(|(width, pause)| width <= most && pause <= Pause::Comma)
        };
        match link {
            Link::Next => self.is_next(first, second),
            Link::Soon => is_within(first, second, SOON_WIDTH),
            Link::Later => first.end <= second.start,
            Link::Near => is_within(first, second, NEAR_WIDTH) || is_within(second, first, NEAR_WIDTH),
            Link::Object => self.sentence.is_object(first, second),
        }
    }
}
