//! A file that the rules read.

use std::sync::OnceLock;

use encoding_rs::Encoding;

use super::Span;
use crate::config::Target;
use crate::files::{RelPath, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A SKILL.md.
    Skill,
    /// Another text file in a skill's folder.
    Bundled,
    /// A subagent, in Markdown or TOML.
    Agent,
    /// AGENTS.md, CLAUDE.md and their kin, and the files of a host's rules folder.
    Memory,
    /// A file in the Kiro folder's `steering/`, the roadmap among them.
    Steering,
    /// A file in the Kiro folder's `settings/`: templates of specs and steering, and rules.
    Template,
    /// A Jinja source in `.cf-gen/` or in a folder of `extends`.
    Override,
    /// A host's JSON file that may hold hooks.
    Hooks,
    /// A Markdown file, spec.json or flow.json below the Kiro folder's `specs/`.
    Spec,
    /// The Kiro folder's deferred.md.
    Ledger,
}

/// What a file is, going by its path.
#[derive(Clone, Debug)]
pub struct Class {
    pub kind: Kind,
    /// The configured hosts that load it, else the host whose folder it is in. May be empty.
    pub readers: Vec<Target>,
    /// The folder that holds its `.claude`, `.kiro` or the like; empty for the project root.
    pub base: String,
    /// The folder of the skill that it is part of.
    pub skill_dir: Option<String>,
}

#[derive(Debug)]
pub struct Document {
    pub path: RelPath,
    pub kind: Kind,
    pub readers: Vec<Target>,
    pub base: String,
    pub skill_dir: Option<String>,
    /// Without a byte order mark, and with LF line ends.
    pub text: String,
    pub encoding: &'static Encoding,
    pub has_bom: bool,
    pub is_link: bool,
    line_starts: OnceLock<Vec<usize>>,
}

impl Document {
    pub fn new(path: RelPath, class: Class, text: Text, is_link: bool) -> Self {
        let Class { kind, readers, base, skill_dir } = class;
        let Text { content: text, encoding, has_bom } = text;
        Self { path, kind, readers, base, skill_dir, text, encoding, has_bom, is_link, line_starts: OnceLock::new() }
    }

    pub fn file_name(&self) -> &str {
        split_path(self.path.as_str()).1
    }

    /// Empty for the project root.
    pub fn folder(&self) -> &str {
        split_path(self.path.as_str()).0
    }

    /// The name of the folder of the skill that this is part of.
    pub fn skill_name(&self) -> Option<&str> {
        self.skill_dir.as_deref().map(|folder| split_path(folder).1)
    }

    pub fn is_markdown(&self) -> bool {
        has_extension(self.file_name(), &["md", "mdc"])
    }

    /// Whether a model is given this as instructions.
    pub fn is_prompt(&self) -> bool {
        match self.kind {
            Kind::Skill | Kind::Agent | Kind::Memory | Kind::Steering => true,
            Kind::Bundled | Kind::Template | Kind::Override => self.is_markdown(),
            Kind::Hooks | Kind::Spec | Kind::Ledger => false,
        }
    }

    /// The span of `part`, which is a slice of [`Document::text`].
    pub fn span_of(&self, part: &str) -> Span {
        let start = (part.as_ptr() as usize).wrapping_sub(self.text.as_ptr() as usize);
        debug_assert!(start <= self.text.len(), "{part:?} is not a slice of {}", self.path);
        start..start.saturating_add(part.len())
    }

    /// The line, counted from 1, that holds the byte at `offset`.
    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|start| *start <= offset)
    }

    /// Line `number` without its line end; empty if there is no such line.
    pub fn line(&self, number: usize) -> &str {
        let start_of = |index: usize| self.line_starts().get(index).copied();
        let start = number.checked_sub(1).and_then(start_of).unwrap_or(self.text.len());
        let end = start_of(number).map_or(self.text.len(), |next| next.saturating_sub(1));
        &self.text[start..end.max(start)]
    }

    fn line_starts(&self) -> &[usize] {
        let after_line_ends = || memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1);
        self.line_starts.get_or_init(|| [0].into_iter().chain(after_line_ends()).collect())
    }
}

/// The folder, which may be empty, and the last part.
pub fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, own)| extensions.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)))
}

/// The readable files of one feature's spec.
pub struct SpecFolder<'a> {
    /// From the project root.
    pub path: &'a str,
    pub documents: Vec<&'a Document>,
}

impl<'a> SpecFolder<'a> {
    /// The file called `name`, such as `tasks.md`, in any letter case.
    pub fn file(&self, name: &str) -> Option<&'a Document> {
        self.documents.iter().copied().find(|document| document.file_name().eq_ignore_ascii_case(name))
    }
}
