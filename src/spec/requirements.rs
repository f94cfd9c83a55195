//! requirements.md and bugfix.md: the criteria, and what a reference to them means.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::id::Id;
use super::reference::{Reference, Target};
use super::syntax::{self, Labelled, Span, fold, heading, is_decoration, is_prose, narrow};
use crate::files::markdown::Line;

const CRITERIA_LABELS: &[&str] = &[
    "acceptancecriteri",
    "受け入れ基準",
    "受け入れ条件",
    "受入基準",
    "受入条件",
    "受入れ基準",
    "验收标准",
    "驗收標準",
    "критерииприемки",
    "критерииприёмки",
    "criteriosdeaceptación",
    "critériosdeaceitação",
    "critèresdacceptation",
    "akzeptanzkriterien",
    "criteridiaccettazione",
    "인수기준",
    "수용기준",
];
const FREEZE_LABELS: &[&str] = &["freezepolicy", "凍結ポリシー", "凍結方針", "フリーズポリシー"];

#[derive(Debug, Default)]
pub struct Requirements {
    pub requirements: Vec<Requirement>,
    /// In the order of the file. A requirement that lists no criteria is its own one criterion.
    pub criteria: Vec<Criterion>,
    /// The heading of the Freeze Policy section.
    pub freeze_policy: Option<Span>,
    by_key: HashMap<String, Range<usize>>,
    /// The prefixes in use, the empty one included.
    prefixes: HashSet<String>,
}

#[derive(Debug)]
pub struct Requirement {
    pub id: String,
    pub title: String,
    pub span: Span,
    /// Indexes into [`Requirements::criteria`].
    pub criteria: Range<usize>,
}

#[derive(Debug)]
pub struct Criterion {
    /// As tasks cite it: `1.2`, `FR-1.2`. Unique, unless the file repeats an id.
    pub id: String,
    /// Whole, with wrapped lines joined, and without its number or checkbox.
    pub text: String,
    /// Its first line.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resolution {
    /// Indexes into [`Requirements::criteria`].
    Found(Range<usize>),
    /// It is numbered as this file's ids are, and is not there.
    Dangling {
        /// The criteria of the requirement that it names, else all.
        nearest: Range<usize>,
    },
    /// It is in a scheme that this file does not use, so it may point elsewhere.
    Foreign,
}

impl Requirements {
    pub fn parse(text: &str) -> Self {
        let lines: Vec<Line> = syntax::visible_lines(text).collect();
        let headings =
            || lines.iter().filter(|line| is_prose(line)).filter_map(|line| Some((line, heading(line.text)?)));
        let mut parsed = Self {
            freeze_policy: headings()
                .find(|(_, (_, title))| FREEZE_LABELS.iter().any(|label| fold(title).contains(label)))
                .map(|(line, _)| Span::of_line(line)),
            ..Self::default()
        };
        // Numbered headings are requirements only in a file that names none in another way.
        let needs_word = headings().any(|(_, (_, title))| heading_id(title).is_some_and(|id| id.is_announced));
        let starts = |line: &Line| {
            let id = heading(line.text).filter(|_| is_prose(line)).and_then(|(_, title)| heading_id(title));
            id.is_some_and(|id| id.is_announced || !needs_word)
        };
        let mut rest = lines.as_slice();
        while let [line, following @ ..] = rest {
            rest = following;
            let Some((level, title)) = heading(line.text).filter(|_| starts(line)) else {
                parsed.add_loose_criterion(line, following);
                continue;
            };
            let ends = |next: &Line| {
                let closes = |(next_level, title)| next_level <= level && !is_criteria_label(title);
                starts(next) || is_prose(next) && heading(next.text).is_some_and(closes)
            };
            let (body, others) = following.split_at(following.iter().position(ends).unwrap_or(following.len()));
            rest = others;
            if let Some(id) = heading_id(title) {
                parsed.add_requirement(&id, line, body);
            }
        }
        parsed
    }

    pub fn resolve(&self, reference: &Reference) -> Resolution {
        let (first, last) = match &reference.target {
            Target::All => return Resolution::Found(0..self.criteria.len()),
            Target::One(key) => (key, key),
            Target::Range(first, last) => (first, last),
        };
        match (self.by_key.get(first), self.by_key.get(last)) {
            (Some(first), Some(last)) => Resolution::Found(first.start.min(last.start)..first.end.max(last.end)),
            _ if self.prefixes.contains(first.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default()) => {
                let missing = if self.by_key.contains_key(first) { last } else { first };
                let above = missing.rsplit_once('.').and_then(|(requirement, _)| self.by_key.get(requirement));
                Resolution::Dangling { nearest: above.cloned().unwrap_or(0..self.criteria.len()) }
            }
            _ => Resolution::Foreign,
        }
    }

    /// The criteria that `references` name, each once, in the order of the file.
    pub fn cited<'r>(&self, references: impl IntoIterator<Item = &'r Reference>) -> Vec<&Criterion> {
        self.cited_indexes(references).map(|index| &self.criteria[index]).collect()
    }

    /// Like [`Requirements::cited`], as indexes into `criteria`.
    pub fn cited_indexes<'r>(
        &self,
        references: impl IntoIterator<Item = &'r Reference>,
    ) -> impl Iterator<Item = usize> {
        let found = references.into_iter().filter_map(|reference| match self.resolve(reference) {
            Resolution::Found(range) => Some(range),
            Resolution::Dangling { .. } | Resolution::Foreign => None,
        });
        let mut ranges: Vec<_> = found.collect();
        ranges.sort_by_key(|range| range.start);
        let mut covered = 0;
        ranges.into_iter().flat_map(move |range| {
            let fresh = range.start.max(covered)..range.end;
            covered = covered.max(range.end);
            fresh
        })
    }

    fn add_requirement(&mut self, id: &Id, line: &Line, body: &[Line]) {
        let (first, label, key, prefix) = (self.criteria.len(), id.label(), id.key(), &id.prefix);
        let title = without_separator(id.rest).trim_end_matches(is_decoration).to_owned();
        let listed = body.iter().position(announces_criteria).map_or(body, |label| &body[label + 1..]);
        let items = items(listed, listed.len() < body.len());
        let mut numbers = HashSet::new();
        for (position, item) in (1..).zip(items) {
            let (id, key) = match &item.id {
                Some(own) if own.is_dotted() => (own.label(), own.key()),
                own => {
                    // Where the numbering starts again, tasks count by position.
                    let fresh = own.as_ref().map(|own| own.number.clone()).filter(|number| !numbers.contains(number));
                    let number = fresh.unwrap_or_else(|| position.to_string());
                    numbers.insert(number.clone());
                    (format!("{label}.{number}"), format!("{key}.{number}"))
                }
            };
            if let Some(own) = item.id.as_ref().filter(|own| own.is_dotted()) {
                // Under `FR-1`, both `1.2` and `FR-1.2` are cited.
                self.index(own.number.clone(), self.criteria.len());
                self.index(format!("{prefix}{}", own.number), self.criteria.len());
            }
            self.add_criterion(key, Criterion { id, text: item.text, span: item.span });
        }
        if self.criteria.len() == first {
            let prose = body.iter().map(|line| line.text).filter(|line| !syntax::is_rule(line));
            let prose = syntax::unwrap_lines(&prose.collect::<Vec<_>>().join("\n"));
            let text = format!("{title}\n{prose}").trim().to_owned();
            self.criteria.push(Criterion { id: label.clone(), text, span: Span::of_line(line) });
        }
        let criteria = first..self.criteria.len();
        for index in criteria.clone() {
            self.index(key.clone(), index);
        }
        self.prefixes.insert(id.prefix.clone());
        self.requirements.push(Requirement { id: label, title, span: Span::of_line(line), criteria });
    }

    /// A criterion with a full id under no requirement's heading, as Kiro's bugfix.md has them.
    fn add_loose_criterion(&mut self, line: &Line, following: &[Line]) {
        let names_itself = |line: &Line| marker(line).is_some_and(|(id, _)| id.is_some_and(|id| is_full(&id)));
        if !names_itself(line) {
            return;
        }
        let length = following.iter().position(names_itself).unwrap_or(following.len());
        if let Some(Item { id: Some(id), text, span }) = Item::read(line, &following[..length]) {
            self.prefixes.insert(id.prefix.clone());
            self.add_criterion(id.key(), Criterion { id: id.label(), text, span });
        }
    }

    fn add_criterion(&mut self, key: String, criterion: Criterion) {
        self.index(key, self.criteria.len());
        self.criteria.push(criterion);
    }

    /// Files a criterion under its key and under each shorter one: `1.2.3`, `1.2` and `1`.
    fn index(&mut self, mut key: String, index: usize) {
        loop {
            let range = self.by_key.entry(key.clone()).or_insert(index..index);
            if range.end == index {
                range.end += 1;
            }
            let Some(dot) = key.rfind('.') else { return };
            key.truncate(dot);
        }
    }
}

/// Whether an id means something outside any list: `1.2` or `FR-1`, but not `1` or `S3`.
fn is_full(id: &Id) -> bool {
    id.is_dotted() && id.prefix.is_empty() || id.is_announced && is_set_off(id)
}

fn is_set_off(id: &Id) -> bool {
    id.rest.starts_with(|c| matches!(narrow(c), ':' | '.' | ')' | '*'))
}

fn heading_id(title: &str) -> Option<Id<'_>> {
    let id = Id::requirement(title.trim_start_matches(|c: char| !c.is_alphanumeric()))?;
    // "OAuth2 login" and "S3 storage" are titles.
    let is_word = !id.prefix.is_empty() && !id.written.contains('-') && !is_set_off(&id);
    (!is_word && id.prefix != "AC").then_some(id)
}

fn without_separator(text: &str) -> &str {
    let text = text.strip_prefix("**").unwrap_or(text);
    let text = text.trim_start().trim_start_matches(|c| matches!(narrow(c), ':' | '.' | ')' | '、' | '—' | '–'));
    let text = text.strip_prefix("**").unwrap_or(text).trim_start();
    text.strip_prefix("- ").unwrap_or(text)
}

fn is_criteria_label(label: &str) -> bool {
    let label = fold(label);
    CRITERIA_LABELS.iter().any(|known| label.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(known))
}

fn announces_criteria(line: &Line) -> bool {
    let text = syntax::bullet(line.text).unwrap_or(line.text).trim();
    let stands_alone = match Labelled::parse(text) {
        Some(label) => label.value(label.rest).is_empty(),
        None => text.starts_with("**") || text.len() < 30,
    };
    is_prose(line) && (heading(text).is_some() || stands_alone) && is_criteria_label(text)
}

struct Item<'a> {
    id: Option<Id<'a>>,
    text: String,
    span: Span,
}

impl<'a> Item<'a> {
    /// The item that starts at `line`, with as much of `following` as continues it.
    fn read(line: &Line<'a>, following: &[Line]) -> Option<Self> {
        let (id, first) = marker(line)?;
        let mut text = first.to_owned();
        let mut after_blank = false;
        for next in following {
            let is_blank = next.text.trim().is_empty();
            let is_nested = syntax::indent(next.text) > syntax::indent(line.text) || !is_prose(next);
            let is_break = heading(next.text).is_some() || syntax::is_rule(next.text) || next.text.starts_with("**");
            if !is_blank && !is_nested && (after_blank || is_break || id.is_none() && syntax::is_item(next.text)) {
                break;
            }
            after_blank = is_blank;
            text.push('\n');
            text.push_str(next.text);
        }
        Some(Self { id, text: syntax::unwrap_lines(&text), span: Span::of_line(line) })
    }
}

/// The id and the text of a line that may start a criterion.
fn marker<'a>(line: &Line<'a>) -> Option<(Option<Id<'a>>, &'a str)> {
    let unboxed = |text: &'a str| syntax::checkbox(text).map_or(text, |(_, rest)| rest.trim_start());
    let bulleted = syntax::bullet(line.text).map(unboxed);
    let titled = heading(line.text).map(|(_, title)| title);
    let text = bulleted.or(titled).unwrap_or(line.text).trim();
    let id = Id::requirement(text.trim_start_matches('*')).filter(|id| {
        let is_numbered = is_set_off(id) || id.rest.starts_with('、') || id.is_dotted();
        is_numbered && (titled.is_none() || id.is_dotted())
    });
    match id {
        _ if !is_prose(line) => None,
        Some(id) => Some((Some(id.clone()), unboxed(without_separator(id.rest)))),
        None => bulleted.map(|text| (None, text)),
    }
}

/// The outermost numbered items of `lines`. If none is numbered, bullets count under a label that announces criteria.
fn items<'a>(lines: &[Line<'a>], is_labelled: bool) -> Vec<Item<'a>> {
    let marked = |numbered: bool| {
        let mut outer = usize::MAX;
        let starts = lines.iter().enumerate().filter(|(_, line)| {
            let Some((id, _)) = marker(line).filter(|(id, _)| id.is_some() == numbered) else { return false };
            let is_outer = syntax::indent(line.text) <= outer.saturating_add(1);
            outer = outer.min(syntax::indent(line.text));
            is_outer || id.is_some_and(|id| id.is_dotted())
        });
        starts.map(|(index, _)| index).collect::<Vec<_>>()
    };
    let mut starts = marked(true);
    if starts.is_empty() && is_labelled {
        starts = marked(false);
    }
    let ends = starts.iter().skip(1).copied().chain([lines.len()]);
    starts.iter().zip(ends).filter_map(|(&start, end)| Item::read(&lines[start], &lines[start + 1..end])).collect()
}
