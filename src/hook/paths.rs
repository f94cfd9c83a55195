//! Which project a path is in.

use std::path::{Path, PathBuf};

use crate::config::Project;
use crate::error::Result;
use crate::files::{RelPath, real_path};
use crate::flow::watch::{self, ActiveFeature, LiveClaim};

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

    pub fn live_claims(&self) -> Result<Vec<LiveClaim>> {
        watch::live_claims(&self.project, &self.features)
    }

    /// Where `path` of the project really is.
    pub fn real(&self, path: &RelPath) -> PathBuf {
        let path = path.under(&self.project.root);
        real_path(&path).unwrap_or(path)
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

/// Whether `file` is `place` or lies below it, in any letter case, as on Windows and macOS.
pub fn lies_in(file: &Path, place: &Path) -> bool {
    let mut parts = file.iter();
    place.iter().all(|wanted| parts.next().is_some_and(|part| part.eq_ignore_ascii_case(wanted)))
}
