//! The list items that are a requirement's criteria.

use crate::spec::dialect::{self, indent};
use crate::spec::id::Id;
use crate::spec::label::Labelled;
use crate::spec::span::LineSpan;
use crate::spec::words::fold;
use crate::syntax::markdown::{Line, LineKind, checkbox, narrow};

/// A plain line that is shorter than this may be a label.
const MAX_PLAIN_LABEL_BYTES: usize = 30;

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

/// A criterion as it is written, before it has its full id.
pub struct Item<'a> {
    /// None for a bullet.
    pub id: Option<Id<'a>>,
    pub text: String,
    pub span: LineSpan,
}

/// The start of a line that may open a criterion.
pub struct Marker<'a> {
    /// None for a bullet.
    pub id: Option<Id<'a>>,
    /// What follows the id and the checkbox.
    text: &'a str,
}

impl<'a> Item<'a> {
    /// The item that starts at `line`, with as much of `following` as continues it.
    pub fn read(line: &Line<'a>, following: &[Line]) -> Option<Self> {
        let Marker { id, text } = Marker::read(line)?;
        let mut text = text.to_owned();
        let is_section = line.heading().is_some_and(|(level, _)| level > 2);
        let mut after_blank = false;
        for next in following {
            let is_nested = is_section || indent(next.text) > indent(line.text) || !next.is_prose();
            let is_next_bullet = id.is_none() && dialect::is_item(next.text);
            let is_apart = after_blank || is_next_bullet || dialect::is_break(next) || next.text.starts_with("**");
            if is_apart && !is_nested && !next.is_blank() {
                break;
            }
            after_blank = next.is_blank();
            text.extend(["\n", next.text]);
        }
        Some(Self { id, text: dialect::unwrap_lines(&text), span: LineSpan::of_line(line) })
    }
}

impl<'a> Marker<'a> {
    pub fn read(line: &Line<'a>) -> Option<Self> {
        if !line.is_prose() {
            return None;
        }
        let bulleted = dialect::bullet(line.text).map(without_checkbox);
        let title = line.heading().map(|(_, title)| title);
        let text = bulleted.or(title).unwrap_or(line.text).trim();
        if let Some(id) = Id::requirement(text.trim_start_matches('*')) {
            let is_numbered_item = title.is_none() && (is_set_off(&id) || id.rest.starts_with('、'));
            if id.is_dotted() || is_numbered_item {
                return Some(Self { text: without_checkbox(without_separator(id.rest)), id: Some(id) });
            }
        }
        Some(Self { id: None, text: bulleted? })
    }
}

fn without_checkbox(text: &str) -> &str {
    checkbox(text).map_or(text, |(_, rest)| rest.trim_start())
}

/// A line of a requirement's body that may open a criterion.
struct Candidate<'a> {
    /// Its place in the body.
    position: usize,
    indent: usize,
    id: Option<Id<'a>>,
}

/// The criteria in the `body` of requirement `number`.
///
/// They are its outermost numbered items, or else the bullets under a label that announces criteria. Numbered
/// sub-headings come before both, but for the items that a label announces ahead of the first such heading.
pub fn criteria<'a>(body: &[Line<'a>], number: &str) -> Vec<Item<'a>> {
    let body = with_indented_list(body);
    let label = body.iter().position(announces_criteria);
    let (mut headings, mut listed) = (Vec::new(), Vec::new());
    for (position, line) in body.iter().enumerate() {
        let Some(Marker { id, .. }) = Marker::read(line) else { continue };
        if line.heading().is_some() {
            if id.is_some_and(|id| is_own(&id, number)) {
                headings.push(position);
            }
        } else if label.is_none_or(|label| position > label) {
            let previous = body[..position].last();
            if id.as_ref().zip(previous).is_some_and(|(id, previous)| is_mid_sentence(id, number, previous)) {
                continue;
            }
            listed.push(Candidate { position, indent: indent(line.text), id });
        }
    }
    if let Some(&first_heading) = headings.first() {
        listed.retain(|item| label.is_some() && item.id.is_some() && item.position < first_heading);
    }

    let mut starts = peers(&listed, number, label.is_some());
    starts.extend(headings);
    let ends = starts.iter().skip(1).copied().chain([body.len()]);
    starts.iter().zip(ends).filter_map(|(&start, end)| Item::read(&body[start], &body[start + 1..end])).collect()
}

/// `body`, in which indented code directly below the label counts as prose: it is a list that was indented too far.
fn with_indented_list<'a>(body: &[Line<'a>]) -> Vec<Line<'a>> {
    let mut body = body.to_vec();
    let mut after_label = false;
    for line in &mut body {
        if after_label && line.kind == LineKind::IndentedCode {
            line.kind = LineKind::Prose;
        } else if !line.is_blank() {
            after_label = announces_criteria(line);
        }
    }
    body
}

/// The positions of the items that have the form of the first, since a wrapped line may start with "2.5 seconds".
fn peers(listed: &[Candidate], number: &str, has_label: bool) -> Vec<usize> {
    let first = match listed.iter().find(|item| item.id.is_some()) {
        Some(numbered) => numbered,
        None if has_label && !listed.is_empty() => &listed[0],
        None => return Vec::new(),
    };
    let is_peer = |item: &&Candidate| {
        let has_same_form = item.id.as_ref().map(Id::is_dotted) == first.id.as_ref().map(Id::is_dotted);
        let is_outermost = item.indent <= first.indent + 1;
        let has_full_id = item.id.as_ref().is_some_and(|id| id.is_dotted() && is_own(id, number));
        has_same_form && (is_outermost || has_full_id)
    };
    listed.iter().filter(is_peer).map(|item| item.position).collect()
}

/// Whether `id`, which starts a line of requirement `number`, only goes on with the sentence of the `previous` line.
fn is_mid_sentence(id: &Id, number: &str, previous: &Line) -> bool {
    let runs_on = id.rest.strip_prefix(' ').is_some_and(|words| words.starts_with(char::is_lowercase));
    let is_wrapped = !previous.is_blank() && (runs_on || previous.text.trim_end().ends_with(','));
    id.is_dotted() && !is_below(id, number) && is_wrapped
}

/// Whether `id` may name a criterion of requirement `number`.
fn is_own(id: &Id, number: &str) -> bool {
    id.is_announced || is_below(id, number)
}

fn is_below(id: &Id, number: &str) -> bool {
    id.number.strip_prefix(number).is_some_and(|rest| rest.starts_with('.'))
}

/// Whether punctuation parts `id` from the words after it.
pub fn is_set_off(id: &Id) -> bool {
    id.rest.starts_with(|c| matches!(narrow(c), ':' | '.' | ')' | '*'))
}

/// `text` without the punctuation and emphasis that follow an id.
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

/// Whether `line` is a heading or a label such as `**Acceptance Criteria:**`, with no value of its own.
fn announces_criteria(line: &Line) -> bool {
    if let Some((_, title)) = line.heading() {
        return is_criteria_label(title);
    }
    let text = dialect::bullet(line.text).unwrap_or(line.text).trim();
    let stands_alone = match Labelled::parse(text) {
        Some(label) => label.value().is_empty(),
        None => text.starts_with("**") || text.len() < MAX_PLAIN_LABEL_BYTES,
    };
    line.is_prose() && stands_alone && is_criteria_label(text)
}
