//! Where a path really leads, and which project that is in.

use std::path::{Component, Path, PathBuf};

use crate::config::Project;
use crate::files::RelPath;
use crate::flow::watch::{self, ActiveFeature};

pub const MAX_PATH_BYTES: usize = 4096;

/// A project in which the rules apply.
pub struct ActiveProject {
    pub project: Project,
    /// Never empty.
    pub features: Vec<ActiveFeature>,
}

impl ActiveProject {
    pub fn around(path: &Path) -> Option<Self> {
        Self::at(root_around(path)?)
    }

    /// None if the configuration is broken, or no feature is active.
    pub fn at(root: PathBuf) -> Option<Self> {
        let project = Project::open(root).ok()?;
        let features = watch::active_features(&project);
        (!features.is_empty()).then_some(Self { project, features })
    }

    /// Where `path` of the project really is.
    pub fn real(&self, path: &RelPath) -> PathBuf {
        let path = path.under(&self.project.root);
        real(&path).unwrap_or(path)
    }

    /// `file`, which is real, from the project root. This also follows a link whose target does not exist yet.
    pub fn relative(&self, file: &Path) -> Option<RelPath> {
        let file = RelPath::between(&self.project.root, file)?;
        Some(file.resolve(&self.project.root).unwrap_or(file))
    }
}

/// `path` need not exist.
pub fn root_around(path: &Path) -> Option<PathBuf> {
    Project::root_around(path.ancestors().find(|folder| folder.is_dir())?).ok()
}

/// The absolute `path` without links or `..`, though it need not exist. None if it is too long to be a path.
pub fn real(path: &Path) -> Option<PathBuf> {
    if path.as_os_str().len() > MAX_PATH_BYTES {
        return None;
    }
    dunce::canonicalize(path).ok().or_else(|| {
        let mut real = PathBuf::new();
        for component in path.components() {
            if component == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(component);
            if real.is_symlink() {
                real = dunce::canonicalize(&real).unwrap_or(real);
            }
        }
        // A file system that ignores letter case gives the true spelling only of what exists.
        real.ancestors()
            .find_map(|folder| Some(dunce::canonicalize(folder).ok()?.join(real.strip_prefix(folder).ok()?)))
    })
}

/// Whether `file` is `place` or lies below it, in any letter case, as on Windows and macOS.
pub fn lies_in(file: &Path, place: &Path) -> bool {
    let mut parts = file.iter();
    place.iter().all(|wanted| parts.next().is_some_and(|part| part.eq_ignore_ascii_case(wanted)))
}
