//! The pieces of a Markdown line, as people type them. Hand-written, since a hook cannot wait for a regex to compile.

use std::ops::Range;

use crate::files::markdown::Line;
use crate::files::offset;

pub const EMPHASIS: [char; 3] = ['*', '_', '`'];
pub const COLONS: [char; 2] = [':', '：'];
/// What a formatter makes of italics that it cannot pair up.
const ESCAPED_ITALICS: &str = "\\_";
const MAX_LABEL_CHARS: usize = 70;
const MAX_INDENT: usize = 200;

/// A stretch of the parsed text, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// The line on which it starts, counted from 1.
    pub line: usize,
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// `part` is a slice of `line.text`.
    pub(super) fn of(part: &str, line: &Line) -> Self {
        let start = line.start + offset(part, line.text);
        Self { line: line.number, start, end: start + part.len() }
    }

    /// `part` is a slice of `text`, which lies at this span. Takes time for the text before `part`.
    pub(super) fn narrowed(self, part: &str, text: &str) -> Self {
        let before = &text[..offset(part, text)];
        let start = self.start + before.len();
        Self { line: self.line + before.matches('\n').count(), start, end: start + part.len() }
    }

    pub(super) fn of_line(line: &Line) -> Self {
        Self::of(line.text.trim(), line)
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// The ASCII twin of a full-width character.
pub fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from_u32(c as u32 - 0xFEE0).unwrap_or(c),
        '\u{3000}' | '\u{a0}' => ' ',
        _ => c,
    }
}

/// What follows `prefix`, which is in lower case, whatever the case or width of `text`.
pub fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let mut rest = text.chars();
    let mut next = || rest.next().and_then(|c| narrow(c).to_lowercase().next());
    prefix.chars().all(|wanted| next() == Some(wanted)).then_some(rest.as_str())
}

/// Only the letters and digits of a label, in lower case, for comparing it.
pub fn fold(label: &str) -> String {
    label.chars().map(narrow).filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn is_decoration(c: char) -> bool {
    c.is_whitespace() || EMPHASIS.contains(&c)
}

/// Whether a value says that there is nothing to list.
pub fn says_none(value: &str) -> bool {
    const WORDS: [&str; 12] =
        ["", "none", "nothing", "na", "no", "noneused", "なし", "無し", "特になし", "使用なし", "无", "無"];
    let said = value.split(['(', '（']).find(|part| !part.trim().is_empty()).unwrap_or_default();
    WORDS.contains(&fold(said).as_str())
}

pub fn indent(line: &str) -> usize {
    let width = |c| match c {
        '\t' => 4,
        '\u{3000}' => 2,
        _ => 1,
    };
    line.chars().take(MAX_INDENT).take_while(|c| c.is_whitespace()).map(width).sum()
}

/// The level and the title of a heading.
pub fn heading(line: &str) -> Option<(usize, &str)> {
    let marked = line.trim_start();
    let title = marked.trim_start_matches('#');
    let level = marked.len() - title.len();
    let is_apart = !title.starts_with(|c: char| c.is_ascii_graphic());
    ((1..=6).contains(&level) && is_apart && indent(line) < 4).then(|| (level, title.trim()))
}

/// What follows the bullet of a list item.
pub fn bullet(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let rest = line.strip_prefix(['-', '*', '+']).filter(|rest| rest.starts_with(char::is_whitespace));
    rest.or_else(|| line.strip_prefix(['・', '•'])).map(str::trim_start)
}

/// The number of an item in an ordered list, and what follows it.
pub fn ordinal(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    let rest = line.trim_start_matches(|c| narrow(c).is_ascii_digit());
    let text = after(rest, ".").or_else(|| after(rest, ")")).filter(|text| text.starts_with(char::is_whitespace))?;
    (rest.len() < line.len()).then(|| (&line[..line.len() - rest.len()], text.trim_start()))
}

/// A line without its list marker, if it has one.
pub fn item_text(line: &str) -> &str {
    bullet(line).or_else(|| ordinal(line).map(|(_, text)| text)).unwrap_or(line).trim()
}

pub fn is_item(line: &str) -> bool {
    bullet(line).is_some() || ordinal(line).is_some()
}

pub fn is_rule(line: &str) -> bool {
    let line = line.trim();
    line.len() >= 3 && ['-', '*', '_'].iter().any(|mark| line.chars().all(|c| c == *mark))
}

/// What is inside the checkbox that starts `text`, and what follows the box.
pub fn checkbox(text: &str) -> Option<(&str, &str)> {
    let inside = after(text, "[")?;
    let (end, _) = inside.char_indices().take(4).find(|(_, c)| narrow(*c) == ']')?;
    let (mark, rest) = (&inside[..end], after(&inside[end..], "]")?);
    let is_mark = |c| matches!(narrow(c), 'x' | 'X' | '-' | '~' | '!' | '/' | '✓' | '✔' | '✅');
    let is_link = rest.starts_with('(') && after(rest, "(p)").is_none();
    (mark.trim().chars().count() <= 1 && mark.trim().chars().all(is_mark) && !is_link).then_some((mark, rest))
}

/// `Name: value`, with any emphasis around the name or around the whole.
pub struct Labelled<'a> {
    pub name: &'a str,
    /// The emphasis that opens the line.
    opener: &'a str,
    /// Still ends with the closing emphasis, if that surrounds the whole.
    pub rest: &'a str,
    is_closed: bool,
}

impl<'a> Labelled<'a> {
    /// `text` has no list marker.
    pub fn parse(text: &'a str) -> Option<Self> {
        let named = text.strip_prefix(ESCAPED_ITALICS).unwrap_or_else(|| text.trim_start_matches(EMPHASIS));
        let opener = &text[..text.len() - named.len()];
        let (colon, _) = named.char_indices().take(MAX_LABEL_CHARS).find(|(_, c)| COLONS.contains(c))?;
        let (name, rest) = (named[..colon].trim_end(), after(&named[colon..], ":")?);
        let bare_name = name.trim_end_matches(EMPHASIS);
        let closer = closer(opener);
        let (rest, is_closed) = match rest.strip_prefix(&closer) {
            Some(value) if !closer.is_empty() => (value.strip_prefix(COLONS).unwrap_or(value), true),
            _ => (rest, bare_name.len() < name.len()),
        };
        (!bare_name.is_empty()).then(|| Self { name: bare_name, opener, rest: rest.trim(), is_closed })
    }

    /// Whether it is set as `_Name: value_`, the form of a task's fields.
    pub fn is_italic(&self) -> bool {
        self.opener == "*" || self.opener.contains('_') && !self.opener.contains("__")
    }

    /// `rest`, perhaps with the lines that continue it, less the closing emphasis.
    pub fn value<'t>(&self, rest: &'t str) -> &'t str {
        let rest = rest.trim();
        if self.is_closed || self.opener.is_empty() {
            return rest;
        }
        let closer = closer(self.opener);
        rest.trim_end_matches(['.', '。', ',', ';', '|', ' ']).strip_suffix(&closer).unwrap_or(rest).trim_end()
    }
}

fn closer(opener: &str) -> String {
    if opener == ESCAPED_ITALICS { opener.to_owned() } else { opener.chars().rev().collect() }
}

/// Joins the lines of a value. Wrapped lines become one; list items keep a line each.
pub fn unwrap_lines(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if !joined.is_empty() {
            joined.push(if is_item(line) || line.starts_with('|') { '\n' } else { ' ' });
        }
        joined.push_str(line);
    }
    joined
}

/// Where `text` has a template's `{{UPPER_SNAKE}}`. A workflow's `${{ X }}` is not one.
pub fn placeholders(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices("{{").filter_map(|(start, _)| {
        let inside = &text[start + 2..];
        let rest = inside.trim_start_matches(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
        let is_placeholder = inside.starts_with(|c: char| c.is_ascii_uppercase()) && rest.starts_with("}}");
        (is_placeholder && !text[..start].ends_with('$')).then(|| start..text.len() - rest.len() + 2)
    })
}

/// The lines outside HTML comments. A comment counts if it starts its line.
pub fn visible_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let last_close = text.rfind("-->");
    let mut in_comment = false;
    crate::files::markdown::lines(text).filter(move |line| {
        let opens = is_prose(line) && line.text.trim_start().starts_with("<!--") && last_close > Some(line.start);
        let is_hidden = in_comment || opens;
        in_comment = is_hidden && !line.text.contains("-->");
        !is_hidden
    })
}

/// The lines outside comments and fences.
pub fn prose_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    visible_lines(text).filter(is_prose)
}

pub fn is_prose(line: &Line) -> bool {
    line.kind == crate::files::markdown::LineKind::Prose
}
