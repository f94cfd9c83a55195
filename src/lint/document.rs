//! A file that the rules read.

use std::sync::OnceLock;

use encoding_rs::Encoding;

use super::Span;
use super::header::{Entry, Fault, Header};
use super::loader::{Loader, Quirk, loader};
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
    /// Markdown that lies among skills, agents or memory files, under a name that its host does not load.
    Stray,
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
    pub has_cr_ends: bool,
    pub is_link: bool,
    line_starts: OnceLock<Vec<usize>>,
    header: OnceLock<Result<Header, Fault>>,
}

impl Document {
    pub fn new(path: RelPath, class: Class, text: Text, is_link: bool) -> Self {
        let Class { kind, readers, base, skill_dir } = class;
        let Text { content: text, encoding, has_bom, has_cr_ends } = text;
        let (line_starts, header) = Default::default();
        Self {
            path,
            kind,
            readers,
            base,
            skill_dir,
            text,
            encoding,
            has_bom,
            has_cr_ends,
            is_link,
            line_starts,
            header,
        }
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
            Kind::Hooks | Kind::Spec | Kind::Ledger | Kind::Stray => false,
        }
    }

    /// Its frontmatter, or the keys of a TOML file.
    pub fn header(&self) -> Result<&Header, &Fault> {
        self.header.get_or_init(|| Header::parse(self)).as_ref()
    }

    /// Whether its frontmatter is like that of a skill or an agent.
    pub fn has_description(&self) -> bool {
        self.header().is_ok_and(|header| header.text("description").is_some())
    }

    /// The name by which hosts know this skill or agent.
    pub fn name(&self) -> &str {
        let stated = self.header().ok().and_then(|header| header.text("name"));
        let stem = || match self.file_name().split('.').next().unwrap_or_default() {
            "agent" => split_path(self.folder()).1,
            stem => stem,
        };
        stated.or(self.skill_name()).unwrap_or_else(stem)
    }

    /// Where its name is stated, else the start of the file.
    pub fn name_span(&self) -> Span {
        self.header().ok().and_then(|header| header.get("name")).map_or(0..0, Entry::span)
    }

    /// The name and loader of each of its readers.
    pub fn loaders(&self) -> impl Iterator<Item = (&'static str, &'static Loader)> {
        self.readers.iter().map(|reader| (reader.host().name.as_str(), loader(*reader)))
    }

    /// The name of a reader that has `quirk` for files of this kind.
    pub fn reader_that(&self, quirk: Quirk) -> Option<&'static str> {
        let has_quirk = |loader: &Loader| match self.kind {
            Kind::Skill => loader.skills.quirks.contains(&quirk),
            Kind::Agent => loader.agents.quirks.contains(&quirk),
            _ => false,
        };
        self.loaders().find(|(_, loader)| has_quirk(loader)).map(|(name, _)| name)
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

/// What stands before and after `dir` in `path`, if `dir` is there as whole parts.
pub fn below<'a>(path: &'a str, dir: &str) -> Option<(&'a str, &'a str)> {
    let mut part_starts = [0].into_iter().chain(memchr::memchr_iter(b'/', path.as_bytes()).map(|at| at + 1));
    part_starts.find_map(|at| {
        let after = path[at..].strip_prefix(dir)?;
        let after = if after.is_empty() { after } else { after.strip_prefix('/')? };
        Some((&path[..at.saturating_sub(1)], after))
    })
}

/// The path that `relative` names as seen from `folder`; none if it leaves the project.
pub fn resolve(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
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
