//! Where Markdown has code, and what is said around a place in it.

use super::Span;
use crate::files::markdown::{self, LineKind};

/// How far a sentence is followed either way, so that the work for one place is bounded.
const REACH: usize = 300;
const MAX_PLACEHOLDER_BYTES: usize = 80;

/// The code in a text. Spans are in order.
#[derive(Default)]
pub struct Layout {
    /// Fenced blocks, their marks included.
    pub fences: Vec<Span>,
    /// What stands between backticks.
    pub inline: Vec<Span>,
    /// The opening line of a fence that is never closed.
    pub unclosed: Option<Span>,
}

impl Layout {
    pub fn of(text: &str) -> Self {
        let mut layout = Self::default();
        // The length of the opening run of backticks, and where its content starts.
        let mut open: Option<(usize, usize)> = None;
        for line in markdown::lines(text) {
            if line.kind != LineKind::Prose || (open.is_some() && starts_block(line.text)) {
                open = None;
            }
            if matches!(line.kind, LineKind::Prose | LineKind::FenceOpen { .. }) {
                // It ended with its quote or its list item.
                layout.fences.extend(layout.unclosed.take().map(|first| first.start..line.start));
            }
            match line.kind {
                LineKind::FenceOpen { .. } => layout.unclosed = Some(line.start..line.start + line.text.len()),
                LineKind::FenceClose => layout.fences.extend(layout.unclosed.take().map(|first| first.start..line.end)),
                LineKind::Code => {}
                LineKind::Prose => {
                    let mut from = 0;
                    while let Some(at) = memchr::memchr(b'`', &line.text.as_bytes()[from..]).map(|at| from + at) {
                        let run = line.text[at..].bytes().take_while(|byte| *byte == b'`').count();
                        from = at + run;
                        match open {
                            None => open = Some((run, line.start + from)),
                            Some((length, start)) if length == run => {
                                layout.inline.push(start..line.start + at);
                                open = None;
                            }
                            Some(_) => {}
                        }
                    }
                }
            }
        }
        layout.fences.extend(layout.unclosed.as_ref().map(|first| first.start..text.len()));
        layout
    }

    pub fn fence_at(&self, offset: usize) -> Option<&Span> {
        containing(&self.fences, offset)
    }

    pub fn inline_at(&self, offset: usize) -> Option<&Span> {
        containing(&self.inline, offset)
    }

    pub fn is_code(&self, offset: usize) -> bool {
        self.fence_at(offset).or_else(|| self.inline_at(offset)).is_some()
    }
}

fn containing(spans: &[Span], offset: usize) -> Option<&Span> {
    spans.get(spans.partition_point(|span| span.end <= offset)).filter(|span| span.start <= offset)
}

/// Whether `line` cannot be the wrapped rest of the line above it.
pub fn starts_block(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t']);
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = after_number.len() < line.len() && after_number.starts_with(['.', ')']);
    let is_bullet = ["- ", "* ", "+ ", "---"].iter().any(|mark| line.starts_with(mark));
    line.is_empty() || is_numbered || is_bullet || line.starts_with(['#', '|', '\n'])
}

/// The sentence around a place, in lower case and with its line breaks as spaces.
pub struct Sentence {
    pub before: String,
    pub after: String,
}

impl Sentence {
    pub fn around(text: &str, span: &Span) -> Self {
        let from = text.ceil_char_boundary(span.start.saturating_sub(REACH));
        let to = text.floor_char_boundary(span.end.saturating_add(REACH));
        let is_break = |at: usize, mark: &str| match mark {
            "\n" => starts_block(&text[at + 1..text.floor_char_boundary(at + REACH)]),
            "." => text[at + 1..].starts_with([' ', '\n']) && !text[..at].ends_with("e.g"),
            "<" => text[at..].starts_with("<!--"),
            ">" => text[..at].ends_with("--"),
            _ => true,
        };
        let breaks = |part: Span| {
            let marks = text[part.clone()].match_indices(['\n', '.', '。', '<', '>']);
            marks.map(move |(at, mark)| (part.start + at, mark)).filter(|(at, mark)| is_break(*at, mark))
        };
        let start = breaks(from..span.start).next_back().map_or(from, |(at, mark)| at + mark.len());
        let end = breaks(span.end..to).next().map_or(to, |(at, _)| at);
        let tidy = |part: &str| part.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        Self { before: tidy(&text[start..span.start]), after: tidy(&text[span.end..end]) }
    }

    pub fn mentions(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.before.contains(word) || self.after.contains(word))
    }

    /// The word just before the place, whatever punctuation lies between.
    pub fn word_before(&self) -> &str {
        self.before.rsplit(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty()).unwrap_or_default()
    }
}

/// Each `{{name}}` or `{{ dotted.name }}`, and the name in it.
pub fn placeholders(text: &str) -> impl Iterator<Item = (Span, &str)> {
    memchr::memmem::find_iter(text.as_bytes(), "{{").filter_map(|start| {
        let (inside, _) = text[start + 2..text.floor_char_boundary(start + MAX_PLACEHOLDER_BYTES)].split_once("}}")?;
        let name = inside.trim();
        let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c));
        is_name.then(|| (start..start + inside.len() + 4, name))
    })
}

/// The longest start of `text` whose characters are ASCII letters, digits or among `more`.
pub fn leading<'a>(text: &'a str, more: &str) -> &'a str {
    let length = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || more.as_bytes().contains(byte)).count();
    &text[..length]
}

pub fn char_before(text: &str, offset: usize) -> Option<char> {
    text[..offset].chars().next_back()
}

/// Whether `c` has no width, or changes the direction of the text around it.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2064}' | '\u{2066}'..='\u{2069}')
        || matches!(c, '\u{feff}' | '\u{e0000}'..='\u{e007f}' | '\u{e0100}'..='\u{e01ef}')
}
