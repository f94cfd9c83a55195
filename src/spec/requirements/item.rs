//! The list items that are a requirement's criteria.

use crate::files::markdown::Line;
use crate::spec::id::Id;
use crate::spec::syntax::{self, Labelled, Span, fold, heading, is_prose, narrow};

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

pub struct Item<'a> {
    pub id: Option<Id<'a>>,
    pub text: String,
    pub span: Span,
}

impl<'a> Item<'a> {
    /// The item that starts at `line`, with as much of `following` as continues it.
    pub fn read(line: &Line<'a>, following: &[Line]) -> Option<Self> {
        let (id, first) = marker(line)?;
        let mut text = first.to_owned();
        let is_section = heading(line.text).is_some_and(|(level, _)| level > 2);
        let mut after_blank = false;
        for next in following {
            let is_blank = next.text.trim().is_empty();
            let is_nested = is_section || syntax::indent(next.text) > syntax::indent(line.text) || !is_prose(next);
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
pub fn marker<'a>(line: &Line<'a>) -> Option<(Option<Id<'a>>, &'a str)> {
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

/// The criteria in the `body` of requirement `number`: its numbered sub-headings, else its outermost numbered items,
/// else the bullets under a label that announces criteria.
pub fn criteria<'a>(body: &[Line<'a>], number: &str) -> Vec<Item<'a>> {
    let is_own = |id: &Id| id.is_announced || id.number.strip_prefix(number).is_some_and(|it| it.starts_with('.'));
    let label = body.iter().position(announces_criteria);
    let marked = || body.iter().enumerate().filter_map(|(at, line)| Some((at, line, marker(line)?.0)));
    let listed = || marked().filter(|(at, line, _)| Some(*at) > label && heading(line.text).is_none());

    let headings = marked().filter(|(_, line, id)| heading(line.text).is_some() && id.as_ref().is_some_and(is_own));
    let mut starts: Vec<usize> = headings.map(|(at, ..)| at).collect();
    let first = listed().find(|(.., id)| id.is_some()).or_else(|| label.and_then(|_| listed().next()));
    if let Some((_, first_line, first_id)) = first.filter(|_| starts.is_empty()) {
        // The first item sets the form, since a wrapped line may start with "2.5 seconds".
        let peers = listed().filter(|(_, line, id)| {
            let is_outer = syntax::indent(line.text) <= syntax::indent(first_line.text) + 1;
            let has_form = id.as_ref().map(Id::is_dotted) == first_id.as_ref().map(Id::is_dotted);
            has_form && (is_outer || id.as_ref().is_some_and(|id| id.is_dotted() && is_own(id)))
        });
        starts = peers.map(|(at, ..)| at).collect();
    }
    let ends = starts.iter().skip(1).copied().chain([body.len()]);
    starts.iter().zip(ends).filter_map(|(&start, end)| Item::read(&body[start], &body[start + 1..end])).collect()
}

pub fn is_set_off(id: &Id) -> bool {
    id.rest.starts_with(|c| matches!(narrow(c), ':' | '.' | ')' | '*'))
}

pub fn without_separator(text: &str) -> &str {
    let text = text.strip_prefix("**").unwrap_or(text);
    let text = text.trim_start().trim_start_matches(|c| matches!(narrow(c), ':' | '.' | ')' | '、' | '—' | '–'));
    let text = text.strip_prefix("**").unwrap_or(text).trim_start();
    text.strip_prefix("- ").unwrap_or(text)
}

pub fn is_criteria_label(label: &str) -> bool {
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
