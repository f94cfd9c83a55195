//! Differences between texts, and where in the sources a hand edit belongs.

use std::time::Duration;

use serde_json::Value;
use similar::{DiffTag, TextDiff};

use super::draft::Change;
use crate::compile::{Origin, Rendered};
use crate::files::{RelPath, Text};

/// After this a diff is still correct, but may not be the shortest.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct HandEdit {
    /// The first line of the file that differs.
    pub line: Option<usize>,
    /// Unified hunks, from cf-gen's text to the file's.
    pub diff: String,
    /// For each template that made changed lines, the first of them.
    pub origins: Vec<Origin>,
    pub sources: SourceState,
}

/// Since the file was written. Only its hash is recorded, so a change of the sources shows in the diff as well.
#[derive(Clone, Copy)]
pub enum SourceState {
    Unchanged,
    Changed,
}

impl SourceState {
    pub(super) fn of(mut recorded: impl Iterator<Item = impl AsRef<str>>, wanted_hash: &str) -> Self {
        if recorded.any(|hash| hash.as_ref() == wanted_hash) { Self::Unchanged } else { Self::Changed }
    }
}

impl HandEdit {
    /// `found` stands after `lines_above` lines of its file.
    pub(super) fn between(wanted: &Rendered, found: &str, lines_above: usize, sources: SourceState) -> Self {
        let diff = compare(&wanted.text, found);
        let mut edit =
            Self { line: None, diff: diff.unified_diff().context_radius(1).to_string(), origins: Vec::new(), sources };
        for change in diff.ops().iter().filter(|change| change.tag() != DiffTag::Equal) {
            edit.line.get_or_insert(lines_above + change.new_range().start + 1);
            // Added lines belong with the line before them.
            let index = change.old_range().start.saturating_sub(usize::from(change.tag() == DiffTag::Insert));
            let is_new = |origin: &&Origin| edit.origins.iter().all(|known| known.template != origin.template);
            edit.origins.extend(wanted.origins.get(index).filter(is_new).cloned());
        }
        edit
    }

    pub(super) fn of_value(ours: &Value, theirs: &Value) -> Self {
        Self { line: None, diff: format!("-{ours}\n+{theirs}\n"), origins: Vec::new(), sources: SourceState::Unchanged }
    }
}

impl Change {
    /// The first line of the present file that would change.
    pub fn first_line(&self) -> Option<usize> {
        let (before, after) = (readable(self.before.as_ref()?), readable(self.after.as_ref()?));
        let same = before.lines().zip(after.lines()).take_while(|(old, new)| old == new).count();
        Some((same + 1).min(before.lines().count().max(1)))
    }

    /// A unified diff in git's style.
    pub fn diff(&self, path: &RelPath) -> String {
        let side = |prefix, bytes: &Option<Vec<u8>>| match bytes {
            Some(bytes) => (format!("{prefix}/{path}"), readable(bytes)),
            None => ("/dev/null".to_owned(), String::new()),
        };
        let ((old_name, old), (new_name, new)) = (side("a", &self.before), side("b", &self.after));
        compare(&old, &new).unified_diff().header(&old_name, &new_name).to_string()
    }
}

pub fn compare<'a>(old: &'a str, new: &'a str) -> TextDiff<'a, 'a, str> {
    TextDiff::configure().timeout(PATIENCE).diff_lines(old, new)
}

/// Text to show, of any bytes.
pub fn readable(bytes: &[u8]) -> String {
    Text::decode(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into_owned(), |text| text.content)
}
