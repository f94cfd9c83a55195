//! A sentence in its place, and the clues that it gives.

use std::ops::Range;

use super::clue::{Clue, ClueSource, Term};
use super::context::{Context, Outline};
use super::lexicon::Tag;
use super::notes::Mood;
use super::passages::PassageKind;
use super::sentence::Sentence;
use super::tokens::{Pause, Scanner, Token, Writing};
use super::{Basis, Order};

/// How many of the nearest headings and introductions give clues, and how much of each is read.
const TITLES: usize = 2;
const MAX_TITLE_BYTES: usize = 120;
/// Room for the clues of most sentences.
const USUAL_CLUES: usize = 128;

// Each name holds up to its number. Widths are in half words.

const WIDTHS: [(usize, &str); 7] = [
    (6, "3-words"),
    (12, "6-words"),
    (20, "10-words"),
    (30, "15-words"),
    (44, "22-words"),
    (64, "32-words"),
    (usize::MAX, "more-words"),
];
const LEADS: [(usize, &str); 3] = [(0, "match-first"), (15, "match-early"), (usize::MAX, "match-late")];
const COUNTS: [(usize, &str); 5] =
    [(2, "count-to-2"), (3, "count-3"), (10, "count-to-10"), (50, "count-to-50"), (usize::MAX, "count-higher")];

pub struct Scene<'a, 'text> {
    pub text: &'text str,
    pub sentence: &'a Sentence<'a>,
    pub context: Context,
    pub outline: &'a Outline,
    pub passage: PassageKind,
    /// Whether no sentence of its passage stands before it.
    pub is_first: bool,
    /// Whether its passage says what a named thing does.
    pub is_in_index: bool,
}

impl<'text> Scene<'_, 'text> {
    pub fn span(&self) -> Range<usize> {
        self.sentence.span_of(0..self.sentence.tokens.len())
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.passage, PassageKind::Heading { .. })
    }

    /// The clues to whether `order`, which was found here, is meant. Some may be there twice.
    pub fn clues(&self, order: &Order) -> Vec<Clue<'text>> {
        let tokens = &self.sentence.tokens;
        let mut clues = Vec::with_capacity(USUAL_CLUES);
        clues.extend(self.facts(order).into_iter().map(Clue::fact));
        clues.push(Clue::new(ClueSource::Opening, term(self.text, &tokens[0])));
        for token in tokens.iter().filter(|token| has_meaning_alone(token)) {
            clues.push(Clue::new(ClueSource::Words, term(self.text, token)));
        }
        for [first, second] in tokens.array_windows().filter(|[_, second]| second.pause == Pause::None) {
            clues.push(Clue::pair(term(self.text, first), term(self.text, second)));
        }
        for tag in self.sentence.tags.iter().filter(|tag| !tokens[tag.start].is_quoted) {
            let name = self.sentence.lexicon.name_for(order.kind, tag.concept);
            clues.extend(name.map(|name| Clue::new(ClueSource::Concept, name)));
        }
        self.add_words_above(&mut clues);
        clues
    }

    fn facts(&self, order: &Order) -> Vec<&'static str> {
        let sentence = self.sentence;
        let all = 0..sentence.tokens.len();
        let mut facts = vec!["any"];
        facts.push(match self.passage {
            PassageKind::Heading { .. } => "heading",
            PassageKind::Paragraph => "paragraph",
            PassageKind::Item { .. } => "item",
            PassageKind::TableRow => "row",
        });
        facts.push(match order.basis {
            Basis::Pattern => "by-order",
            Basis::Hint => "by-hint",
            Basis::Entry => "by-entry",
            Basis::Cue => "by-cue",
        });
        facts.extend(band(&WIDTHS, sentence.width(all.clone())));
        facts.extend(band(&LEADS, sentence.width(0..order.tokens.start)));
        for count in all.clone().filter_map(|index| sentence.count(index)) {
            facts.extend(band(&COUNTS, count as usize));
        }
        let start = Tag { concept: sentence.grammar.verb, start: order.tokens.start, end: order.tokens.start + 1 };
        for (holds, fact) in [
            (order.patterns.len() > 1, "several-patterns"),
            (!self.is_first, "later-sentence"),
            (self.context.topics.has(order.kind), "below-its-topic"),
            (self.context.is_about_product, "below-product-topic"),
            (self.context.is_negated, "below-negation"),
            (self.context.is_advised, "below-advice"),
            (sentence.mood(&start) == Mood::Mentioned, "mentioned"),
            (sentence.says_more_than(&order.tokens), "says-more"),
            (sentence.is_command(), "command"),
            (sentence.is_plain_order(&all), "plain-order"),
            (sentence.is_simple(), "simple"),
            (sentence.is_narrative(), "narrative"),
            (self.is_in_index, "index-entry"),
        ] {
            if holds {
                facts.push(fact);
            }
        }
        facts
    }

    fn add_words_above(&self, clues: &mut Vec<Clue<'text>>) {
        let mut tokens = Vec::new();
        for title in self.outline.titles().take(TITLES) {
            let title = &self.text[title];
            let title = &title[..title.floor_char_boundary(MAX_TITLE_BYTES)];
            Scanner::new(title).sentence(&mut tokens);
            let words = tokens.iter().filter(|token| has_meaning_alone(token));
            clues.extend(words.map(|token| Clue::new(ClueSource::Above, term(title, token))));
        }
    }
}

/// The term of a `token` of `text`. All numbers are one term, since facts and concepts say what matters about them.
fn term<'text>(text: &'text str, token: &Token) -> Term<'text> {
    if token.number.is_some() {
        Term::of("#")
    } else {
        Term { text: &text[token.span.clone()], spelling: token.spelling }
    }
}

fn has_meaning_alone(token: &Token) -> bool {
    !matches!(token.script, Writing::Hiragana | Writing::Katakana)
}

fn band(bands: &[(usize, &'static str)], value: usize) -> Option<&'static str> {
    bands.iter().find(|(most, _)| value <= *most).map(|(_, name)| *name)
}
