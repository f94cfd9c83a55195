//! `KIRO_DIR/.run`: state that belongs to this checkout, and that git ignores.

use std::fs;
use std::path::{Path, PathBuf};

use super::stored;
use crate::config::Project;
use crate::error::{Error, Result};
use crate::files::{Mutex, RelPath};

pub struct RunDir<'a> {
    project: &'a Project,
}

impl<'a> RunDir<'a> {
    /// Touches no file.
    pub fn of(project: &'a Project) -> Self {
        Self { project }
    }

    /// A file in it, from the project root.
    pub fn file(&self, name: &str) -> Result<RelPath> {
        self.project.settings.kiro_dir.join(&format!(".run/{name}"))
    }

    /// Makes the folders for `name` and the .gitignore, and says where to write.
    pub fn prepare(&self, name: &str) -> Result<PathBuf> {
        let root = &self.project.root;
        let ignore = self.file(".gitignore")?;
        if !ignore.under(root).exists() {
            stored::write(root, &ignore, b"*\n")?;
        }
        let file = self.file(name)?;
        let path = file.resolve(root)?.under(root);
        fs::create_dir_all(path.parent().unwrap_or(Path::new(".")))
            .map_err(|error| Error::io("write", file, &error))?;
        Ok(path)
    }

    /// Waits until no other command is changing the flow.
    pub(super) fn lock(&self) -> Result<Mutex> {
        let file = self.file("flow.lock")?;
        Mutex::acquire(&self.prepare("flow.lock")?).map_err(|error| Error::io("lock", file, &error))
    }
}
