//! A project's documents, each read once.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rayon::iter::Either;
use rayon::prelude::*;

use super::discover::Found;
use super::loader::lists;
use super::names::{Names, is_workflow_skill};
use super::{Document, Kind, SpecFolder};
use crate::compile::{self, Output};
use crate::config::lint::Glob;
use crate::config::{Project, Sources};
use crate::error::Result;
use crate::files::{ReadError, RelPath, Text};

pub struct Workspace {
    pub project: Project,
    /// Sorted by path.
    pub documents: Vec<Document>,
    pub unreadable: Vec<Unreadable>,
    outputs: OnceLock<Result<Vec<Output>>>,
    names: OnceLock<Names>,
}

/// A file that would be a document, had it been readable.
pub struct Unreadable {
    pub path: RelPath,
    pub kind: Kind,
    pub error: ReadError,
}

impl Workspace {
    pub fn read(project: Project, files: Vec<Found>) -> Self {
        let (documents, unreadable) = files.into_par_iter().partition_map(|Found { path, class, is_link }| {
            match Text::read(&path.under(&project.root)) {
                Ok(text) => Either::Left(Document::new(path, class, text, is_link)),
                Err(error) => Either::Right(Unreadable { path, kind: class.kind, error }),
            }
        });
        Self { project, documents, unreadable, outputs: OnceLock::new(), names: OnceLock::new() }
    }

    pub fn document(&self, path: &str) -> Option<&Document> {
        let index = self.documents.binary_search_by(|document| document.path.as_str().cmp(path)).ok()?;
        self.documents.get(index)
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Document> {
        self.documents.iter().filter(move |document| document.kind == kind)
    }

    /// Whether a file or folder is there, be it ignored, unreadable or no document.
    pub fn exists(&self, path: &str) -> bool {
        self.document(path).is_some() || self.project.root.join(path).exists()
    }

    pub fn spec_folders(&self) -> Vec<SpecFolder<'_>> {
        let mut folders: BTreeMap<&str, Vec<&Document>> = BTreeMap::new();
        for document in self.of_kind(Kind::Spec) {
            folders.entry(document.folder()).or_default().push(document);
        }
        folders.into_iter().map(|(path, documents)| SpecFolder { path, documents }).collect()
    }

    /// Whether the `policy` rules read `document`: any prompt, but of skills only `kiro-*` and those asked for.
    pub fn is_under_policy(&self, document: &Document) -> bool {
        let asked_for = &self.project.settings.lint.policy_skills;
        let is_covered = |name: &str| is_workflow_skill(name) || Glob::any_matches(asked_for, name);
        document.is_prompt() && document.skill_name().is_none_or(is_covered)
    }

    /// Whether cf-gen.yaml vouches for a name that this version does not know.
    pub fn knows(&self, name: &str) -> bool {
        lists(&self.project.settings.lint.known, name)
    }

    pub fn names(&self) -> &Names {
        self.names.get_or_init(|| Names::of(self))
    }

    /// What `cf-gen generate` would make; None without a cf-gen.yaml. `input/template` reports the error, so
    /// other rules just skip it.
    pub fn outputs(&self) -> Option<&Result<Vec<Output>>> {
        let project = &self.project;
        let compile = || compile::project(&Sources::load(project)?, &project.settings, &project.links());
        project.is_configured().then(|| self.outputs.get_or_init(compile))
    }
}
