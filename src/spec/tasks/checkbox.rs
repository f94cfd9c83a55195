//! A task's checkbox, and changing it without touching another byte.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::files::Text;
use crate::files::markdown::Line;
use crate::spec::syntax::{Span, narrow};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskState {
    Open,
    /// Kiro's `[~]`, `[-]` and `[!]`: queued, in progress or failed.
    Started(char),
    Done,
}

#[derive(Clone, Debug)]
pub struct Checkbox {
    pub state: TaskState,
    /// The bytes between the brackets.
    inside: Range<usize>,
}

impl Checkbox {
    pub(super) fn new(mark: &str, line: &Line) -> Self {
        let state = match mark.trim().chars().next().map(narrow) {
            None => TaskState::Open,
            Some(mark @ ('-' | '~' | '!' | '/')) => TaskState::Started(mark),
            Some(_) => TaskState::Done,
        };
        Self { state, inside: Span::of(mark, line).range() }
    }

    /// `original`, the bytes that the plan was decoded from, with this box ticked or cleared.
    ///
    /// Line ends, a byte order mark and UTF-16 are kept. None if `original` has no such place. Set several boxes
    /// from the last to the first, since `[]` grows.
    pub fn set(&self, original: &[u8], is_done: bool) -> Option<Vec<u8>> {
        let (encoding, bom) = Encoding::for_bom(original).unwrap_or((UTF_8, 0));
        let mut text = encoding.decode_without_bom_handling_and_without_replacement(&original[bom..])?.into_owned();
        let in_saved = Text::offsets_in(&text);
        let inside = in_saved(self.inside.start)..in_saved(self.inside.end);
        text.get(inside.clone())?;
        text.replace_range(inside, if is_done { "x" } else { " " });
        let mut bytes = original[..bom].to_vec();
        match encoding {
            _ if encoding == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            _ if encoding == UTF_16BE => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            _ => bytes.extend(text.bytes()),
        }
        Some(bytes)
    }
}
