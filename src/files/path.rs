//! Paths inside a project, and the guarantee that they stay inside it.

use std::fmt::{self, Display};
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize};

use super::yaml;
use crate::error::{Error, Result};

const MAX_LINKS: usize = 40;

/// A path below the project root: forward slashes, never empty, and no `.` or `..`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, schemars::JsonSchema)]
pub struct RelPath(String);

impl RelPath {
    /// For a path that is written in cf-gen's own code.
    pub fn literal(path: &'static str) -> Self {
        Self(path.to_owned())
    }

    /// `path` as seen from `root`, if it lies below it.
    pub fn between(root: &Path, path: &Path) -> Option<Self> {
        path.strip_prefix(root).ok()?.to_str()?.parse().ok()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn join(&self, child: &str) -> Result<Self> {
        format!("{self}/{child}").parse().map_err(Error::failed)
    }

    /// Whether this is `folder` or lies below it.
    pub fn is_within(&self, folder: &str) -> bool {
        self.0.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    pub fn under(&self, root: &Path) -> PathBuf {
        root.join(&self.0)
    }

    /// Where this path really is, once links are followed. It need not exist yet.
    ///
    /// `root` is canonical. A path that ends up outside it, or in `.git`, is refused.
    pub fn resolve(&self, root: &Path) -> Result<Self> {
        let real = follow_links(root.to_owned(), Path::new(&self.0), &mut 0)
            .map_err(|error| Error::io("follow the link", self, &error))?;
        match Self::between(root, &real) {
            Some(inside) if !inside.0.split('/').any(|part| part.eq_ignore_ascii_case(".git")) => Ok(inside),
            _ => Err(Error::refused(format!("leads to {}, outside the project's files", real.display()))
                .in_file(self)
                .help("replace the link with a real file or folder, or point it at one inside the project")),
        }
    }
}

/// Unlike `canonicalize`, this also follows a link whose target does not exist yet.
fn follow_links(mut real: PathBuf, path: &Path, links_seen: &mut usize) -> io::Result<PathBuf> {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                real.pop();
            }
            Component::Prefix(_) | Component::RootDir => real.push(component),
            Component::Normal(name) => match fs::read_link(real.join(name)) {
                Err(_) => real.push(name),
                Ok(_) if *links_seen == MAX_LINKS => return Err(io::Error::other("the links form a loop")),
                Ok(target) => {
                    *links_seen += 1;
                    real = follow_links(real, dunce::simplified(&target), links_seen)?;
                }
            },
        }
    }
    Ok(real)
}

impl FromStr for RelPath {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let parts: Vec<&str> = typed.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        let is_absolute = typed.starts_with(['/', '\\']) || typed.get(1..2) == Some(":");
        if is_absolute || parts.is_empty() || parts.contains(&"..") || typed.contains(char::is_control) {
            return Err(format!("{typed:?} is not a relative path inside the project"));
        }
        Ok(Self(parts.join("/")))
    }
}

impl<'de> Deserialize<'de> for RelPath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        yaml::parsed(deserializer)
    }
}

impl Display for RelPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
