//! cf-gen's block in a memory file. Every byte outside it stays as it is.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::compile::{BLOCK_BEGIN as BEGIN, BLOCK_END as END};
use crate::error::{Error, Result};
use crate::files::markdown::{self, Line, LineKind};
use crate::files::{LineEnding, content_hash};

/// What cf-gen added besides the block, and takes away with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Placement {
    NewFile,
    /// Nothing.
    InPlace,
    AfterBlankLine,
    /// A blank line, and the line end that the user's last line lacked.
    AfterLineEnd,
}

pub struct Block<'a> {
    text: &'a str,
    /// With the markers.
    pub span: Range<usize>,
    inside: Range<usize>,
    /// The line of the opening marker.
    pub line: usize,
}

impl<'a> Block<'a> {
    /// Markers are whole lines outside code. Anything but none or one pair is an error.
    pub fn find(text: &'a str) -> Result<Option<Self>> {
        let is_begin = |line: &Line| line.text.trim_end() == BEGIN;
        let is_marker = |line: &Line| line.kind == LineKind::Prose && matches!(line.text.trim_end(), BEGIN | END);
        let markers: Vec<Line> = markdown::lines(text).filter(is_marker).take(3).collect();
        let (line, problem) = match markers.as_slice() {
            [] => return Ok(None),
            [first, ..] if !is_begin(first) => (first, format!("`{END}` has no `{BEGIN}` before it")),
            [only] => (only, format!("`{BEGIN}` has no `{END}` after it")),
            [_, second, ..] if is_begin(second) => (second, format!("a second `{BEGIN}`")),
            [begin, end] => {
                let (span, inside) = (begin.start..end.end, begin.end..end.start);
                return Ok(Some(Self { text, span, inside, line: begin.number }));
            }
            [_, _, third, ..] => (third, format!("a second `{}`", third.text.trim_end())),
        };
        Err(Error::refused(format!("{problem}, so cf-gen cannot tell its text from yours"))
            .at_line(line.number)
            .help("leave one pair of markers around cf-gen's text, or delete the markers and that text"))
    }

    /// With LF line ends.
    pub fn body(&self) -> String {
        self.text[self.inside.clone()].replace("\r\n", "\n")
    }

    pub fn with_body(&self, body: &str) -> String {
        [&self.text[..self.inside.start], &self.ending().apply(&whole_lines(body)), &self.text[self.inside.end..]]
            .concat()
    }

    /// For a block that no lock knows.
    pub fn likely_placement(&self) -> Placement {
        if self.span.len() == self.text.len() {
            Placement::NewFile
        } else if self.span.start == 0 || self.body().trim().is_empty() {
            Placement::InPlace
        } else {
            Placement::AfterBlankLine
        }
    }

    /// The text without the block; none if the file came with the block and holds nothing else.
    pub fn removed(&self, placement: Placement) -> Option<String> {
        let (mut before, after) = (&self.text[..self.span.start], &self.text[self.span.end..]);
        let line_end = self.ending().apply("\n");
        let without_blank_line = before.strip_suffix(&line_end).filter(|rest| rest.ends_with('\n'));
        match (placement, without_blank_line) {
            (Placement::NewFile, _) if before.is_empty() && after.is_empty() => return None,
            (Placement::AfterLineEnd, Some(rest)) if after.is_empty() => {
                before = rest.strip_suffix(&line_end).unwrap_or(rest);
            }
            (Placement::AfterBlankLine | Placement::AfterLineEnd, Some(rest)) => before = rest,
            _ => {}
        }
        Some([before, after].concat())
    }

    fn ending(&self) -> LineEnding {
        LineEnding::of(&self.text[self.span.start..])
    }
}

/// Blank lines next to the markers do not count, since formatters add them.
pub fn hash(body: &str) -> String {
    content_hash(body.trim())
}

/// Adds a block at the end of `text`, or before a fence that never closes and would hide it.
pub fn insert(text: &str, body: &str) -> (String, Placement) {
    let (before, after) = text.split_at(unclosed_fence(text).map_or(text.len(), |fence| fence.start));
    let (gap, placement) = match before.chars().next_back() {
        None => ("", Placement::InPlace),
        Some('\n') => ("\n", Placement::AfterBlankLine),
        Some(_) => ("\n\n", Placement::AfterLineEnd),
    };
    let block = LineEnding::of(text).apply(&format!("{gap}{BEGIN}\n{}{END}\n", whole_lines(body)));
    ([before, &block, after].concat(), placement)
}

/// Refuses a file whose block is out of sight, behind a fence that was left open above it.
pub fn refuse_hidden(text: &str) -> Result<()> {
    match unclosed_fence(text).filter(|fence| text[fence.start..].lines().any(|line| line.trim_end() == END)) {
        Some(fence) => Err(Error::refused("this code fence never closes, and hides cf-gen's block")
            .at_line(fence.number)
            .help("close the fence")),
        None => Ok(()),
    }
}

/// Refuses a body that could not be found again between its markers.
pub fn refuse_unreadable(body: &str) -> Result<()> {
    match Block::find(&insert("", body).0) {
        Ok(Some(block)) if hash(&block.body()) == hash(body) => Ok(()),
        _ => Err(Error::refused("the text for the block holds a cf-gen marker or a code fence that never closes")
            .help("take the markers out of your override, and close its fences")),
    }
}

fn unclosed_fence(text: &str) -> Option<Line<'_>> {
    markdown::lines(text).fold(None, |open, line| match line.kind {
        // One that opens a quote or a list item ends with it.
        LineKind::FenceOpen { .. } => markdown::margin(line.text).trim().is_empty().then_some(line),
        LineKind::Code => open,
        LineKind::FenceClose | LineKind::Prose => None,
    })
}

fn whole_lines(body: &str) -> String {
    if body.is_empty() || body.ends_with('\n') { body.to_owned() } else { format!("{body}\n") }
}
