//! Which projects the paths on the command line lie in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::config::{CONFIG_FILE, Project, Target};
use crate::error::{Error, Result};
use crate::files::RelPath;

/// What is asked for in one project.
#[derive(Clone)]
pub enum Selection {
    Everything,
    Paths(Vec<RelPath>),
}

impl Selection {
    pub fn paths(&self) -> &[RelPath] {
        match self {
            Self::Everything => &[],
            Self::Paths(paths) => paths,
        }
    }

    pub fn covers(&self, path: &str) -> bool {
        let is_below = |asked: &RelPath| Path::new(path).starts_with(asked.as_str());
        matches!(self, Self::Everything) || self.paths().iter().any(is_below)
    }
}

/// The selections by project root. `current` is the root of the project around the current folder.
pub fn select(current: &Path, paths: &[PathBuf]) -> Result<BTreeMap<PathBuf, Selection>> {
    let mut selections = BTreeMap::new();
    if paths.is_empty() {
        selections.insert(current.to_owned(), Selection::Everything);
    }
    for typed in paths {
        let missing = |error| Error::io("open", typed.display(), &error).help("name a file or folder that exists");
        typed.symlink_metadata().map_err(missing)?;
        let path = std::path::absolute(typed).map_err(missing)?;
        let path = keeping_links_in_host_folders(&path).map_err(missing)?;
        let root = root_of(&path, current)?;
        let inside = RelPath::between(&root, &path);
        match (selections.entry(root).or_insert(Selection::Paths(Vec::new())), inside) {
            (Selection::Paths(paths), Some(inside)) => paths.push(inside),
            (selection, _) => *selection = Selection::Everything,
        }
    }
    Ok(selections)
}

/// Canonical, except that `.claude/skills/x` or `CLAUDE.md` stays what it is called, even as a link.
fn keeping_links_in_host_folders(path: &Path) -> std::io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in path.components() {
        let is_in_host_folder = real.ancestors().take(3).any(is_hidden);
        real.push(part);
        if part.as_os_str() == ".." || (real.is_dir() && !is_in_host_folder && !is_hidden(&real)) {
            real = dunce::canonicalize(&real)?;
        }
    }
    Ok(real)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn root_of(path: &Path, current: &Path) -> Result<PathBuf> {
    if path.starts_with(current) {
        let mut nearer = path.ancestors().take_while(|folder| *folder != current);
        return Ok(nearer.find(|folder| folder.join(CONFIG_FILE).is_file()).unwrap_or(current).to_owned());
    }
    let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let root = Project::root_around(folder)?;
    if [CONFIG_FILE, ".kiro", ".git"].iter().any(|mark| root.join(mark).exists()) {
        return Ok(root);
    }
    // With no project around it, the path must still show which host's folder or which skill it is in.
    let is_host_folder = |folder: &&Path| {
        let mut skill_dirs = Target::ALL.iter().flat_map(|target| &target.host().skills.reads);
        skill_dirs.any(|dir| dir.as_str().split('/').next().is_some_and(|top| folder.ends_with(top)))
    };
    let host_folder = folder.ancestors().find(is_host_folder);
    let skill_folder = || Some(folder).filter(|folder| folder.join("SKILL.md").exists());
    Ok(host_folder.or_else(skill_folder).and_then(Path::parent).map_or(root, Path::to_owned))
}
