//! Where a path really leads.

use std::path::{Component, Path, PathBuf};

pub const MAX_PATH_BYTES: usize = 4096;

/// The absolute `path` without links or `..`, though it need not exist. None if it is too long to be a path.
pub fn real_path(path: &Path) -> Option<PathBuf> {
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
