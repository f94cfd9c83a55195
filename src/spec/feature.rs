//! Finding the spec folders of a project.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use super::DocumentKind;
use crate::error::{self, Error, Result};
use crate::files::RelPath;

/// Any of these makes a folder a spec.
const SPEC_FILES: [&str; 7] =
    ["spec.json", "requirements.md", "bugfix.md", "design.md", "tasks.md", "brief.md", "flow.json"];

#[derive(Clone, Debug)]
pub struct Feature {
    /// The name of its folder.
    pub name: String,
    pub path: RelPath,
    /// It lies one folder deeper, as in `specs/archive/NAME`.
    pub is_archived: bool,
}

impl Feature {
    /// Every spec under `kiro_dir`: the current ones by name, then the archived ones.
    pub fn all(root: &Path, kiro_dir: &RelPath) -> Result<Vec<Self>> {
        let (mut current, mut archived) = (Vec::new(), Vec::new());
        for folder in Self::folders(root, &kiro_dir.join("specs")?, false)? {
            if folder.is_spec(root) {
                current.push(folder);
            } else {
                archived.extend(Self::folders(root, &folder.path, true)?.into_iter().filter(|it| it.is_spec(root)));
            }
        }
        current.append(&mut archived);
        Ok(current)
    }

    /// The spec that `typed` names: `NAME`, `archive/NAME`, or its path from the project root.
    pub fn named(root: &Path, kiro_dir: &RelPath, typed: &str) -> Result<Self> {
        let all = Self::all(root, kiro_dir)?;
        let ending = typed.parse::<RelPath>().map(|path| format!("/{path}")).ok();
        let is_named = |feature: &&Self| ending.as_ref().is_some_and(|it| format!("/{}", feature.path).ends_with(it));
        match all.iter().filter(is_named).collect::<Vec<_>>().as_slice() {
            [] if all.is_empty() => Err(Error::failed(format!("no spec `{typed}`: {kiro_dir}/specs has none"))
                .help("start one with the kiro-spec-init skill")),
            [] => Err(Error::failed(error::unknown("feature", typed, all.iter().map(|feature| &feature.name)))),
            [first, second, ..] if first.is_archived => {
                Err(Error::failed(format!("`{typed}` names both {} and {}", first.path, second.path))
                    .help("give the path of the one that you mean"))
            }
            [first, ..] => Ok((*first).clone()),
        }
    }

    /// A file of this spec, which need not exist.
    pub fn file(&self, name: &'static str) -> RelPath {
        self.path.join(name).unwrap_or_else(|_| self.path.clone())
    }

    /// requirements.md, unless the spec has only Kiro's bugfix.md.
    pub fn requirements_file(&self, root: &Path) -> RelPath {
        let [requirements, bugfix] = ["requirements.md", "bugfix.md"].map(|name| self.file(name));
        if !requirements.under(root).exists() && bugfix.under(root).exists() { bugfix } else { requirements }
    }

    /// The first of its files that is not found only because of its letter case, and the right name.
    pub fn miscased_file(&self, root: &Path) -> Option<(RelPath, &'static str)> {
        let names =
            fs::read_dir(self.path.under(root)).ok()?.flatten().filter_map(|it| it.file_name().into_string().ok());
        let miscased = names.filter_map(|name| Some((self.path.join(&name).ok()?, right_case(&name)?)));
        miscased.filter(|(_, right)| !self.file(right).under(root).exists()).min()
    }

    fn is_spec(&self, root: &Path) -> bool {
        SPEC_FILES.iter().any(|name| self.file(name).under(root).exists())
    }

    fn folders(root: &Path, parent: &RelPath, is_archived: bool) -> Result<Vec<Self>> {
        let entries = match fs::read_dir(parent.under(root)) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Ok(Vec::new());
            }
            other => other.map_err(|error| Error::io("list the folder", parent, &error))?,
        };
        let names =
            entries.flatten().filter(|it| it.path().is_dir()).filter_map(|it| it.file_name().into_string().ok());
        let mut folders: Vec<Self> = names
            .filter(|name| !name.starts_with('.'))
            .filter_map(|name| Some(Self { path: parent.join(&name).ok()?, name, is_archived }))
            .collect();
        folders.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(folders)
    }
}

/// The name of the spec's file that `name` is, if it is written in another letter case.
pub fn right_case(name: &str) -> Option<&'static str> {
    let mut known =
        SPEC_FILES.into_iter().chain([DocumentKind::QuickStart, DocumentKind::Handoff].map(DocumentKind::file_name));
    known.find(|known| known.eq_ignore_ascii_case(name) && *known != name)
}
