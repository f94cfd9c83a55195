//! Reads prose for kinds of order, in English and Japanese.
//!
//! One pass tags each sentence's words with concepts; a kind of order is a few patterns over those tags.

mod blocks;
mod context;
mod lexicon;
mod mood;
mod nouns;
mod pattern;
mod plain;
mod sentence;
mod sieve;
mod tokens;

use std::collections::HashMap;
use std::ops::Range;

use context::{Context, Outline};
use lexicon::Lexicon;
use pattern::{Pattern, Reading};
use sentence::{Grammar, Sentence};
use sieve::Sieve;
use tokens::Scanner;

/// In half words. Words that lie further apart have met by chance.
const MAX_ORDER_WIDTH: usize = 48;

/// How people word one kind of order. `lexicon.rs` and `pattern.rs` give the notation.
pub struct Wordings {
    /// Added to the shared vocabulary.
    pub words: &'static str,
    /// Any of these is the order…
    pub orders: &'static [&'static str],
    /// …and so is any of these looser ones, in a sentence that is a plain order…
    pub hints: &'static [&'static str],
    /// …unless the sentence also matches one of these.
    pub unless: &'static [&'static str],
    /// The policy allows it once a human has evaluated the build.
    pub is_fine_later: bool,
}

pub struct Order {
    /// An index into the kinds that the reader was made with.
    pub kind: usize,
    pub span: Range<usize>,
}

struct Kind {
    unless: Vec<Pattern>,
    limit: u32,
    is_fine_later: bool,
}

/// How much a pattern asks of a sentence by itself.
#[derive(Clone, Copy)]
enum Grip {
    Order,
    Hint,
}

pub struct Reader {
    lexicon: Lexicon,
    grammar: Grammar,
    kinds: Vec<Kind>,
    /// Each with the index of its kind.
    patterns: Vec<(usize, Grip, Pattern)>,
    sieve: Sieve,
}

impl Reader {
    /// Each kind comes with the highest count that it allows.
    pub fn new(shared_words: &'static str, wordings: &[(&Wordings, u32)]) -> Self {
        let mut lexicon = Lexicon::new();
        sentence::add_numbers(&mut lexicon);
        lexicon.add_vocabulary(shared_words);
        wordings.iter().for_each(|(kind, _)| lexicon.add_vocabulary(kind.words));
        let (mut kinds, mut patterns) = (Vec::new(), Vec::new());
        for (index, &(kind, limit)) in wordings.iter().enumerate() {
            for (grip, sources) in [(Grip::Order, kind.orders), (Grip::Hint, kind.hints)] {
                patterns.extend(sources.iter().map(|source| (index, grip, Pattern::parse(source, &mut lexicon))));
            }
            let unless = kind.unless.iter().map(|source| Pattern::parse(source, &mut lexicon)).collect();
            kinds.push(Kind { unless, limit, is_fine_later: kind.is_fine_later });
        }
        lexicon.finish();
        let sieve = Sieve::new(patterns.iter().map(|(.., pattern)| pattern), lexicon.concept_count());
        Self { grammar: Grammar::of(&lexicon), lexicon, kinds, patterns, sieve }
    }

    pub fn pass(&self) -> Pass<'_> {
        Pass { reader: self, sentence: Sentence::new(&self.lexicon, &self.grammar), seen: HashMap::new() }
    }

    /// The orders in a sentence, at most one of a kind.
    fn judge(&self, sentence: &Sentence, context: Context, orders: &mut Vec<Order>) {
        let mut decided = None;
        for (index, grip, pattern) in self.sieve.candidates(&sentence.tags).map(|index| &self.patterns[index]) {
            let kind = &self.kinds[*index];
            if decided == Some(index) || (kind.is_fine_later && context.is_later) {
                continue;
            }
            let reading = Reading { sentence, limit: kind.limit, is_negated: context.is_negated };
            let holds = |found: &Range<usize>| match grip {
                Grip::Order => sentence.width(found.clone()) <= MAX_ORDER_WIDTH,
                Grip::Hint => !context.is_negated && sentence.is_plain_order(found),
            };
            let Some(found) = pattern.find(&reading).filter(holds) else { continue };
            decided = Some(index);
            if kind.unless.iter().all(|exception| exception.find(&reading).is_none()) {
                let (first, last) = (&sentence.tokens[found.start], &sentence.tokens[found.end - 1]);
                orders.push(Order { kind: *index, span: first.span.start..last.span.end });
            }
        }
    }
}

/// One thread's way through some files. Prompts share their fragments, so it reads a repeated block only once.
pub struct Pass<'a> {
    reader: &'a Reader,
    sentence: Sentence<'a>,
    seen: HashMap<(&'a str, Context), Verdict>,
}

/// The orders in a block, and what it does to the blocks under it.
#[derive(Default)]
struct Verdict {
    orders: Vec<Order>,
    sets: Context,
}

impl<'a> Pass<'a> {
    pub fn orders(&mut self, markdown: &'a str) -> Vec<Order> {
        let (mut orders, mut outline) = (Vec::new(), Outline::default());
        for block in blocks::blocks(markdown) {
            let (prose, start) = (markdown.get(block.span.clone()).unwrap_or_default(), block.span.start);
            let context = outline.enter(&block, prose);
            let read = || Verdict::on(prose, context, self.reader, &mut self.sentence);
            let verdict = self.seen.entry((prose, context)).or_insert_with(read);
            let moved = |order: &Order| Order { span: start + order.span.start..start + order.span.end, ..*order };
            orders.extend(verdict.orders.iter().map(moved));
            outline.leave(&block, prose, context, verdict.sets);
        }
        orders
    }
}

impl Verdict {
    fn on(prose: &str, mut context: Context, reader: &Reader, sentence: &mut Sentence) -> Self {
        let (mut verdict, mut scanner) = (Self::default(), Scanner::new(prose));
        while sentence.read(&mut scanner) {
            let previous = std::mem::replace(&mut verdict.sets, Context::set_by(sentence));
            let is_later = context.is_later || previous.is_later || verdict.sets.is_later;
            if !context.is_warning {
                reader.judge(sentence, Context { is_later, ..context }, &mut verdict.orders);
            }
            // `Never:` negates an item's first sentence; the next ones explain it.
            context.is_warning |= context.is_negated;
        }
        verdict
    }
}
