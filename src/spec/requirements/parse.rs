//! Finds the requirements in a file, and gives each criterion its id.

use std::collections::HashSet;

use super::item::{self, Item, is_criteria_label, is_set_off, without_separator};
use super::{Criterion, Requirement, Requirements};
use crate::files::markdown::Line;
use crate::spec::id::Id;
use crate::spec::syntax::{self, Span, fold, heading, is_decoration, is_prose};

const FREEZE_LABELS: &[&str] = &["freezepolicy", "凍結ポリシー", "凍結方針", "フリーズポリシー"];
/// A line in bold ranks below every heading.
const BOLD_LEVEL: usize = 7;

impl Requirements {
    pub fn parse(text: &str) -> Self {
        let lines: Vec<Line> = syntax::visible_lines(text).collect();
        let is_freeze = |(_, title)| FREEZE_LABELS.iter().any(|label| fold(title).contains(label));
        let freeze_policy = lines.iter().find(|line| title(line).is_some_and(is_freeze)).map(Span::of_line);
        let top =
            lines.iter().find_map(|line| title(line).filter(|it| it.0 == 1).map(|(_, text)| Span::of(text, line)));
        let mut parsed = Self { title: top, freeze_policy, ..Self::default() };
        // Bold lines, and then numbered headings, open requirements only in a file that has no surer way.
        let rank = |(level, id): &(usize, Id)| u8::from(id.is_announced) * (1 + u8::from(*level < BOLD_LEVEL));
        let surest = lines.iter().filter_map(opening).map(|found| rank(&found)).max();
        let opens = |line| opening(line).filter(|found| Some(rank(found)) == surest);
        let mut outside = Vec::new();
        let mut rest = lines.as_slice();
        while let [line, following @ ..] = rest {
            rest = following;
            let Some((level, id)) = opens(line) else {
                outside.push(*line);
                continue;
            };
            let length = following.iter().position(|next| match opens(next) {
                Some((next_level, next_id)) => next_level <= level || next_id.key() != id.key(),
                None => title(next)
                    .is_some_and(|(own, title)| own <= level.min(BOLD_LEVEL - 1) && !is_criteria_label(title)),
            });
            let (body, others) = following.split_at(length.unwrap_or(following.len()));
            parsed.add_requirement(&id, line, body);
            rest = others;
        }
        parsed.add_loose_criteria(&outside);
        let numbers = outside.iter().filter_map(title).flat_map(|(_, text)| text.split(|c: char| !c.is_ascii_digit()));
        parsed.unread_numbers = numbers.map(str::to_owned).collect();
        parsed
    }

    fn add_requirement(&mut self, id: &Id, line: &Line, body: &[Line]) {
        let (first, label, key) = (self.criteria.len(), id.label(), id.key());
        let mut numbering = Numbering::default();
        for Item { id: own, text, span } in item::criteria(body, &id.number) {
            if let Some(own) = own.as_ref().filter(|own| own.is_dotted()) {
                // Under `FR-1`, both `1.2` and `FR-1.2` are cited.
                self.index(own.number.clone(), self.criteria.len());
                self.index(format!("{}{}", id.prefix, own.number), self.criteria.len());
                self.add_criterion(own.key(), Criterion { id: own.label(), text, span });
            } else {
                let number = numbering.next(own.map(|own| own.number));
                self.add_criterion(
                    format!("{key}.{number}"),
                    Criterion { id: format!("{label}.{number}"), text, span },
                );
            }
        }
        let is_listed = self.criteria.len() > first;
        if !is_listed {
            let title = without_separator(id.rest).trim_end_matches(is_decoration);
            let prose: Vec<&str> = body.iter().map(|line| line.text).filter(|line| !syntax::is_rule(line)).collect();
            let text = format!("{title}\n{}", syntax::unwrap_lines(&prose.join("\n"))).trim().to_owned();
            self.add_criterion(key.clone(), Criterion { id: label.clone(), text, span: Span::of_line(line) });
        }
        let criteria = first..self.criteria.len();
        for index in criteria.clone() {
            self.index(key.clone(), index);
        }
        self.prefixes.insert(id.prefix.clone());
        let is_certain = id.is_announced && has_usual_prefix(id)
            || is_listed && body.iter().any(|line| is_criteria_label(line.text));
        self.requirements.push(Requirement { id: label, is_certain, span: Span::of_line(line), criteria });
    }

    /// Criteria with a full id under no requirement's heading, as in Kiro's bugfix.md or a list of `NFR-1: ...`.
    fn add_loose_criteria(&mut self, lines: &[Line]) {
        let has_headings = !self.requirements.is_empty();
        let names_itself = |line: &Line| {
            let id = item::marker(line).and_then(|(id, _)| id);
            id.is_some_and(|id| if id.is_announced { is_set_off(&id) } else { id.is_dotted() && !has_headings })
        };
        for block in lines.chunk_by(|line, next| next.number == line.number + 1 && !names_itself(next)) {
            let item = block.split_first().filter(|(line, _)| names_itself(line)).and_then(|it| Item::read(it.0, it.1));
            // An id that comes again out here is a mention, as in a summary.
            if let Some(Item { id: Some(id), text, span }) = item
                && !self.by_key.contains_key(&id.key())
            {
                self.prefixes.insert(id.prefix.clone());
                self.add_criterion(id.key(), Criterion { id: id.label(), text, span });
            }
        }
    }

    fn add_criterion(&mut self, key: String, criterion: Criterion) {
        self.leaves.insert(key.clone());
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

/// Numbers a requirement's criteria as they are cited.
#[derive(Default)]
struct Numbering {
    given: HashSet<String>,
    count: usize,
    last_typed: Option<String>,
}

impl Numbering {
    /// The typed number; but the position where there is none, where the list starts again, or where all are `1.`.
    fn next(&mut self, typed: Option<String>) -> String {
        self.count += 1;
        let is_slip = typed == self.last_typed && typed.as_deref() != Some("1");
        self.last_typed.clone_from(&typed);
        let number = typed.filter(|typed| is_slip || !self.given.contains(typed));
        let number = number.unwrap_or_else(|| self.count.to_string());
        self.given.insert(number.clone());
        number
    }
}

/// Other prefixes may number questions or decisions: `Q1`, `ADR-2`.
fn has_usual_prefix(id: &Id) -> bool {
    id.prefix.is_empty() || id.prefix == "US" || id.prefix.starts_with("FR") || id.prefix.starts_with("NFR")
}

/// The level and the text of a heading, or of a line in bold.
fn title<'a>(line: &Line<'a>) -> Option<(usize, &'a str)> {
    let bold = || Some((BOLD_LEVEL, line.text.strip_prefix("**")?));
    heading(line.text).or_else(bold).filter(|_| is_prose(line))
}

/// The level and the id of a line that may open a requirement.
fn opening<'a>(line: &Line<'a>) -> Option<(usize, Id<'a>)> {
    let (level, title) = title(line)?;
    let id = Id::requirement(title.trim_start_matches(|c: char| !c.is_alphanumeric()))?;
    // "OAuth2 login" and "UTF-8 input" are titles.
    let is_word = !has_usual_prefix(&id) && !is_set_off(&id) && !id.rest.trim_start().starts_with(['-', '–', '—']);
    (!is_word && id.prefix != "AC" && (id.is_announced || level < BOLD_LEVEL)).then_some((level, id))
}
