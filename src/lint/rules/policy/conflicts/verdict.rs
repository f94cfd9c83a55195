//! Decides, by the weight of their clues, which of the reader's orders are conflicts.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

use super::super::prose::Prose;
use super::super::reader::{Basis, Clue, ClueSource, Order, Scene, Term};
use super::weights::{WeighedClues, Weights};
use super::{ALL, READER};

/// How many of its words a finding names, if no pattern but a cue has found it.
const TELLING_WORDS: usize = 3;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/lint/rules/policy/weights");
static SHARED: LazyLock<Weights> = LazyLock::new(|| load("shared"));
static BY_KIND: LazyLock<Vec<Weights>> = LazyLock::new(|| ALL.iter().map(|conflict| load(conflict.name())).collect());

fn load(name: &str) -> Weights {
    let text = FILES.get_file(format!("{name}.txt")).and_then(|file| file.contents_utf8());
    Weights::parse(text.expect("each kind has built-in weights")).expect("the built-in weights are valid")
}

/// What a file is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Memory, rules and steering.
    AllWork,
    /// A command, an agent or a skill, which the user has asked for.
    OneJob,
}

/// The file that a sentence stands in.
pub struct Setting {
    pub reach: Reach,
    /// In lower case.
    pub name: String,
}

impl Setting {
    /// The clues of `order` in its `scene`, and those of this file.
    pub fn clues<'a>(&'a self, scene: &Scene<'_, 'a>, order: &Order) -> Vec<Clue<'a>> {
        let mut clues = scene.clues(order);
        clues.push(Clue::fact(match self.reach {
            Reach::AllWork => "for-all-work",
            Reach::OneJob => "for-one-job",
        }));
        if self.reach == Reach::OneJob {
            let words = self.name.split(|c: char| !c.is_ascii_lowercase()).filter(|word| !word.is_empty());
            clues.extend(words.map(|word| Clue::new(ClueSource::File, Term::of(word))));
        }
        clues
    }
}

pub struct Verdict {
    pub order: Order,
    /// Whether its clues speak for it. If not, a pattern has matched all the same.
    pub is_likely: bool,
    /// The words that weigh most, if only a cue has found it.
    pub telling_words: Vec<String>,
}

/// A verdict for each order that a pattern finds in `prose`, and for each that a cue finds and its clues bear out.
pub fn verdicts(prose: &Prose, setting: &Setting, limits: &[u32]) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    READER.visit(&prose.text, &prose.markdown, limits, |scene, orders| {
        let weigh = |order: &Order| WeighedClues::weigh(&setting.clues(scene, order), &SHARED, &BY_KIND[order.kind]);
        let unexcused = orders.into_iter().filter(|order| order.exceptions.is_empty());
        let (cued, matched): (Vec<_>, Vec<_>) = unexcused.partition(|order| order.basis == Basis::Cue);
        let mut is_settled = false;
        for order in matched {
            // Real prompts have too few orders of a rare kind for the weights to know them.
            let is_likely = (order.is_blunt && !scene.is_heading()) || weigh(&order).total > 0;
            is_settled |= is_likely;
            verdicts.push(Verdict { order, is_likely, telling_words: Vec::new() });
        }
        if is_settled {
            return;
        }
        // Kinds share cues, as retries and review rounds do, and one sentence is seldom both.
        let candidates = cued.into_iter().map(|order| (weigh(&order), order));
        if let Some((weighed, order)) = candidates.max_by_key(|(weighed, _)| weighed.total)
            && weighed.total > 0
        {
            let order = Order { span: scene.span(), ..order };
            verdicts.push(Verdict { order, is_likely: true, telling_words: telling_words(&weighed) });
        }
    });
    verdicts
}

fn telling_words(weighed: &WeighedClues) -> Vec<String> {
    let words = weighed.in_favour().filter(|clue| clue.source == ClueSource::Words).take(TELLING_WORDS);
    // The terms of Japanese are its characters, which no space parts.
    let join = |terms: Vec<String>| terms.join(if terms.iter().all(|term| term.is_ascii()) { " " } else { "" });
    words.map(|clue| join(clue.terms())).collect()
}
