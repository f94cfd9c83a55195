//! The Evaluator Quick-Start and the phase handoff: a section for each field.

use super::record::{Entry, field_named};
use super::syntax::{self, Labelled, Span, fold, heading, is_prose};
use crate::files::markdown::{self, Line, LineKind};
use crate::policy::{Field, Record, policy};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DocumentKind {
    QuickStart,
    Handoff,
}

impl DocumentKind {
    /// Its name in the spec folder.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::QuickStart => "quickstart.md",
            Self::Handoff => "handoff.md",
        }
    }

    pub fn format(self) -> &'static Record {
        let name = match self {
            Self::QuickStart => "EVALUATOR QUICK START",
            Self::Handoff => "PHASE HANDOFF",
        };
        policy().record(name).expect("the built-in policy has both documents")
    }
}

#[derive(Debug)]
pub struct Document {
    /// Its sections, under the policy's names for them.
    pub entry: Entry,
    /// The fences marked `sh cf-verify` that hold a command, in order.
    pub scripts: Vec<VerifyScript>,
}

#[derive(Debug)]
pub struct VerifyScript {
    /// Without the indentation of its fence.
    pub code: String,
    /// The line that opens the fence.
    pub span: Span,
}

impl Document {
    pub fn parse(kind: DocumentKind, text: &str) -> Self {
        let format = kind.format();
        let lines: Vec<Line> = syntax::visible_lines(text).collect();
        let span = lines.iter().find(|line| !line.text.trim().is_empty()).map(Span::of_line);
        let mut entry = Entry { format, span: span.unwrap_or(Span { line: 1, ..Span::default() }), fields: Vec::new() };
        // The open field, and the level of its heading if it has one.
        let mut current: Option<(usize, Option<usize>)> = None;
        let mut is_plain_text = false;
        for (position, line) in lines.iter().enumerate() {
            if let LineKind::FenceOpen { .. } = line.kind {
                // The policy shows these documents whole in one fence.
                is_plain_text = lines.get(position + 1).is_some_and(|next| fold(next.text) == fold(&format.name));
            }
            let is_text = is_prose(line) || is_plain_text;
            let title = heading(line.text).filter(|_| is_text);
            let open_level = current.and_then(|(_, level)| level);
            let label = is_text.then(|| label(format, line.text)).flatten().filter(|(field, _)| {
                // Inside a section, only a heading of its rank, or a field not yet seen, starts another.
                let is_peer = title.is_some_and(|(level, _)| open_level.is_none_or(|open| level <= open));
                let is_apart = title.is_some() || open_level.is_none() || !syntax::is_item(line.text);
                is_peer || is_apart && entry.field(&field.name).is_none_or(|_| open_level.is_none() && title.is_some())
            });
            match (label, title) {
                (Some((field, value)), _) => current = Some((entry.add(field, value, line), title.map(|it| it.0))),
                (None, Some((level, _))) if open_level.is_none_or(|open| level <= open) => current = None,
                _ => entry.continue_field(current.map(|(index, _)| index), line.text),
            }
        }
        Self { entry: entry.trimmed(), scripts: scripts(&lines) }
    }
}

/// The field that `line` opens, as a heading, a bold line or `Label: value`, and the value on that line.
fn label<'a>(format: &'static Record, line: &'a str) -> Option<(&'static Field, &'a str)> {
    let title = heading(line).map(|(_, title)| title);
    let text = title.unwrap_or_else(|| syntax::item_text(line));
    match Labelled::parse(text) {
        _ if syntax::indent(line) > 1 => None,
        Some(label) => Some((field_named(format, label.name)?, label.value(label.rest))),
        None if title.is_some() || text.starts_with("**") && text.ends_with("**") => {
            Some((field_named(format, text)?, ""))
        }
        None => None,
    }
}

fn scripts(lines: &[Line]) -> Vec<VerifyScript> {
    let fences = lines.chunk_by(|_, next| next.kind == LineKind::Code);
    let scripts = fences.filter_map(|fence| {
        let (opening, code) = fence.split_first()?;
        let LineKind::FenceOpen { info } = opening.kind else { return None };
        info.split(|c: char| c.is_whitespace() || c == ',').find(|word| word.eq_ignore_ascii_case("cf-verify"))?;
        let margin = markdown::margin(opening.text);
        let code: String = code.iter().flat_map(|line| [without_margin(line.text, margin), "\n"]).collect();
        let has_command = code.lines().map(str::trim).any(|line| !line.is_empty() && !line.starts_with('#'));
        has_command.then(|| VerifyScript { code, span: Span::of_line(opening) })
    });
    scripts.collect()
}

/// Below a list marker, the margin is blank.
fn without_margin<'a>(line: &'a str, margin: &str) -> &'a str {
    let shared =
        line.chars().zip(margin.chars()).take_while(|(c, above)| c.is_whitespace() || (*c, *above) == ('>', '>'));
    &line[shared.map(|(c, _)| c.len_utf8()).sum()..]
}
