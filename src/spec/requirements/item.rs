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

/// The criteria in the `body` of requirement `number`: its outermost numbered items, else the bullets under its label.
pub fn criteria<'a>(body: &[Line<'a>], number: &str) -> Vec<Item<'a>> {
    let label = body.iter().position(announces_criteria);
    let lines = label.map_or(body, |label| &body[label + 1..]);
    let marked = |numbered: bool| {
        let mut first: Option<(usize, bool)> = None;
        let starts = lines.iter().enumerate().filter(|(_, line)| {
            let Some((id, _)) = marker(line).filter(|(id, _)| id.is_some() == numbered) else { return false };
            let dotted = id.filter(Id::is_dotted);
            let (margin, list_is_dotted) = *first.get_or_insert((syntax::indent(line.text), dotted.is_some()));
            let is_outer = syntax::indent(line.text) <= margin + 1;
            // A wrapped line may start with "2.5 seconds".
            let is_own =
                |id: &Id| id.is_announced || id.number.strip_prefix(number).is_some_and(|it| it.starts_with('.'));
            match dotted {
                Some(id) if list_is_dotted => is_outer || is_own(&id),
                Some(id) => is_outer && is_own(&id),
                None => is_outer,
            }
        });
        starts.map(|(index, _)| index).collect::<Vec<_>>()
    };
    let mut starts = marked(true);
    if starts.is_empty() && label.is_some() {
        starts = marked(false);
    }
    let ends = starts.iter().skip(1).copied().chain([lines.len()]);
    starts.iter().zip(ends).filter_map(|(&start, end)| Item::read(&lines[start], &lines[start + 1..end])).collect()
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
