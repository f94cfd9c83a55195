//! Tells a plain order: a short command to the reader that nothing negates, limits or puts off.
//!
//! In such a sentence the right words mean the order however they are arranged.

use std::ops::Range;

use super::lexicon::Tag;
use super::sentence::Sentence;
use super::tokens::Pause;

/// The longest plain order, in half words.
const MAX_WIDTH: usize = 56;
/// The longest sentence that may be a rule without saying so, as `Nits are blocking` is, in half words.
const MAX_TERSE_WIDTH: usize = 28;
/// How much a sentence may say beside a match and still be only that order, in half words.
const MAX_REMAINDER: usize = 4;

impl Sentence<'_> {
    /// Whether this has more than a word or two beside the tokens `found`.
    pub fn says_more_than(&self, found: &Range<usize>) -> bool {
        self.width(0..found.start) + self.width(found.end..self.tokens.len()) > MAX_REMAINDER
    }

    pub fn is_long(&self) -> bool {
        self.width(0..self.tokens.len()) > MAX_WIDTH
    }

    /// Whether this is short and has no aside in brackets, so that its words can only belong together.
    pub fn is_simple(&self) -> bool {
        let is_japanese = self.tokens.iter().any(|token| token.is_japanese());
        let max_width = if is_japanese { MAX_WIDTH } else { MAX_TERSE_WIDTH };
        self.width(0..self.tokens.len()) <= max_width && self.tokens.iter().all(|token| token.pause != Pause::Open)
    }

    /// Whether this is a plain order. `found` are the tokens that a pattern has matched.
    pub fn is_plain_order(&self, found: &Range<usize>) -> bool {
        let grammar = self.grammar;
        let qualifiers = [grammar.taboo, grammar.hearsay, grammar.disowned, grammar.later, grammar.restraint];
        // As in `Do not weigh it up; always delegate`.
        let is_in_earlier_clause = |not: &Tag| self.next_pause(not.start, Pause::Semicolon) <= found.start;
        !self.is_long()
            && !self.tokens[found.start].is_quoted
            && !self.tokens[found.end - 1].is_quoted
            && !qualifiers.into_iter().any(|qualifier| self.has(qualifier))
            && self.all(grammar.not).all(|not| self.is_subordinate(not) || is_in_earlier_clause(not))
            && !self.is_only_named(found.start)
            && self.is_command()
    }

    /// Whether this is a long English statement in which nothing orders, allows, forbids or counts.
    pub fn is_narrative(&self) -> bool {
        let (grammar, end) = (self.grammar, self.tokens.len());
        let marks = [grammar.modal, grammar.permitted, grammar.not, grammar.cap, grammar.until, grammar.number];
        self.width(0..end) > MAX_TERSE_WIDTH
            && !self.tokens.iter().any(|token| token.is_japanese())
            && !marks.into_iter().any(|mark| self.has(mark))
            && !self.is_command()
    }

    /// Whether this starts with the label `Example:`.
    pub fn is_example(&self) -> bool {
        self.starts_at(self.grammar.example, 0) && self.tokens.get(1).is_some_and(|next| next.pause == Pause::Colon)
    }

    /// Whether this heading only names a topic. One that commands or that sets a number does more.
    pub fn is_topic(&self) -> bool {
        let sets_number =
            self.all(self.grammar.number).any(|tag| matches!(self.tokens[tag.start].pause, Pause::Colon | Pause::Open));
        !sets_number && !self.has(self.grammar.share) && !self.is_command()
    }

    /// Whether some clause tells the reader what to do.
    pub fn is_command(&self) -> bool {
        let (grammar, end) = (self.grammar, self.tokens.len());
        if self.tokens[end - 1].is_japanese() {
            let is_about_product =
                self.all(grammar.product).any(|tag| tag.end < end && self.is_one_of(tag.end, "はが"));
            return !is_about_product && (self.ends_as_japanese_order() || self.ends_at(grammar.duty, end));
        }
        let mut clauses = (0..end).filter(|&index| index == 0 || self.tokens[index].pause >= Pause::Comma);
        let is_about_product = self.starts_in(grammar.product, 0..2.min(end)) && !self.is_imperative(0);
        !is_about_product && (self.has(grammar.duty) || clauses.any(|start| self.is_imperative(start)))
    }
}
