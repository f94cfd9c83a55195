//! A packet's write scope: the globs of `_Writes:_`.

use std::fmt::{self, Display};
use std::sync::OnceLock;

use globset::{GlobBuilder, GlobMatcher};
use serde::{Deserialize, Serialize};

use super::syntax::{item_text, narrow, says_none};

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];
const MAX_GLOB_BYTES: usize = 1024;

/// Empty for `_Writes: none_`, a packet that only reads.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Writes(pub Vec<WriteGlob>);

/// From the project root, with forward slashes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct WriteGlob(String);

impl Writes {
    pub fn parse(value: &str) -> Self {
        let typed: Vec<&str> = value.lines().flat_map(|line| entries(item_text(line))).collect();
        match typed.as_slice() {
            [only] if says_none(only) && !only.starts_with(['.', '*', '/', '\\']) => Self::default(),
            _ => Self(typed.into_iter().map(WriteGlob::new).collect()),
        }
    }

    /// The first two globs, one from each side, that overlap.
    pub fn overlap<'a>(&'a self, other: &'a Self) -> Option<(&'a WriteGlob, &'a WriteGlob)> {
        self.0.iter().find_map(|ours| Some((ours, other.0.iter().find(|theirs| ours.overlaps(theirs))?)))
    }

    /// A test for paths from the project root. A glob that names a folder covers all below it.
    pub fn matcher(&self) -> impl Fn(&str) -> bool + use<> {
        // A hook asks once and exits, so a glob is compiled only when nothing cheaper can answer.
        let globs: Vec<_> = self.0.iter().map(|glob| (glob.clone(), OnceLock::new())).collect();
        move |path| {
            globs.iter().any(|(glob, _)| glob.plainly_covers(path))
                || globs.iter().filter(|(glob, _)| glob.may_match(path)).any(|(glob, compiled)| {
                    let mut path_and_folders = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
                    let compiled = compiled.get_or_init(|| glob.compile()).as_ref();
                    compiled.is_some_and(|compiled| path_and_folders.any(|path| compiled.is_match(path)))
                })
        }
    }
}

impl WriteGlob {
    fn new(typed: &str) -> Self {
        // Beside a slash, a backslash is a formatter's escape and not a Windows separator.
        let is_escaped = typed.contains('/') || typed.starts_with('\\') || typed.contains("\\*\\*");
        let typed = if is_escaped { typed.replace("\\*", "*").replace("\\_", "_") } else { typed.to_owned() };
        let root = if typed.starts_with('/') { "/" } else { "" };
        let parts: Vec<&str> = typed.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        Self(if parts.is_empty() { "**".to_owned() } else { format!("{root}{}", parts.join("/")) })
    }

    /// The folders and the file name before the first wildcard: `src/store` for `src/store/*.rs`.
    pub fn literal_prefix(&self) -> impl Iterator<Item = &str> {
        self.0.split('/').take_while(|part| !part.contains(WILDCARDS))
    }

    /// Whether the literal prefix of one contains the other's.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.literal_prefix().zip(other.literal_prefix()).all(|(ours, theirs)| ours == theirs)
    }

    /// Why this glob can match no file of the project.
    pub fn fault(&self) -> Option<String> {
        let is_absolute = self.0.starts_with(['/', '~']) || self.0.get(1..3) == Some(":/");
        if is_absolute || self.0.split('/').any(|part| part == "..") {
            return Some("it does not start from the project root".to_owned());
        }
        if self.0.len() > MAX_GLOB_BYTES {
            return Some(format!("it is longer than the limit of {MAX_GLOB_BYTES} bytes"));
        }
        GlobBuilder::new(&self.0).build().err().map(|error| error.kind().to_string())
    }

    fn plainly_covers(&self, path: &str) -> bool {
        let rest = path.strip_prefix(self.0.strip_suffix("/**").unwrap_or(&self.0));
        self.0 == "**" || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    fn may_match(&self, path: &str) -> bool {
        let has_pattern = self.0.strip_suffix("/**").unwrap_or(&self.0).contains(WILDCARDS);
        has_pattern && self.literal_prefix().zip(path.split('/')).all(|(ours, theirs)| ours == theirs)
    }

    fn compile(&self) -> Option<GlobMatcher> {
        if self.0.len() > MAX_GLOB_BYTES || self.0.matches('{').count() > 32 {
            return None;
        }
        // `[id]` is a folder's name far more often than a set of characters.
        let pattern: String = self.0.split('/').map(escape_bracketed).collect::<Vec<_>>().join("/");
        Some(GlobBuilder::new(&pattern).literal_separator(true).build().ok()?.compile_matcher())
    }
}

fn escape_bracketed(part: &str) -> String {
    if part.starts_with('[') && part.ends_with(']') { globset::escape(part) } else { part.to_owned() }
}

/// What is in backticks, and what lies between commas outside them. A remark in brackets is left out.
fn entries(line: &str) -> Vec<&str> {
    let mut depth = 0usize;
    let mut is_quoted = false;
    let pieces = line.split(|c| {
        match narrow(c) {
            '`' => is_quoted = !is_quoted,
            '{' | '(' if !is_quoted => depth += 1,
            '}' | ')' if !is_quoted => depth = depth.saturating_sub(1),
            ',' | ';' | '、' => return !is_quoted && depth == 0,
            _ => {}
        }
        false
    });
    let mut found = Vec::new();
    for piece in pieces {
        if piece.contains('`') {
            found.extend(piece.split('`').skip(1).step_by(2));
        } else {
            let piece = piece.split('（').next().and_then(|piece| piece.split(" (").next()).unwrap_or_default();
            // Several globs with only spaces between them, or one path with a space in it.
            let are_paths = piece.split_whitespace().all(|word| word.contains(['/', '.', '*']) || word == "and");
            match are_paths {
                true => found.extend(piece.split_whitespace().filter(|word| *word != "and")),
                false => found.push(piece),
            }
        }
    }
    found.into_iter().map(str::trim).filter(|entry| !entry.is_empty()).collect()
}

impl Display for WriteGlob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl Display for Writes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let globs: Vec<&str> = self.0.iter().map(|glob| glob.0.as_str()).collect();
        if globs.is_empty() { f.pad("none") } else { f.pad(&globs.join(", ")) }
    }
}
