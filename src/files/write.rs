//! Replaces a file in one step, so that a kill or a full disk never leaves half of it.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

const STAGED_PREFIX: &str = ".cf-gen-";
const STAGED_SUFFIX: &str = ".tmp";

/// Writes `bytes` to `path`, creating its folders and keeping an existing file's mode.
///
/// A link at `path` would be replaced: pass the result of [`RelPath::resolve`](super::RelPath::resolve).
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // `make_in` gives the usual mode for a new file; `tempfile_in` would give 0600.
    let mut staged = tempfile::Builder::new()
        .prefix(STAGED_PREFIX)
        .suffix(STAGED_SUFFIX)
        .make_in(folder, |staged| fs::File::create_new(staged))?;
    if let Ok(existing) = fs::metadata(path) {
        staged.as_file().set_permissions(existing.permissions())?;
    }
    staged.write_all(bytes)?;
    staged.as_file().sync_data()?;
    staged.persist(path)?;
    Ok(())
}

/// Removes what a killed [`write_atomically`] left in `folder`. The caller must be its only writer.
pub fn remove_staged(folder: &Path) {
    let is_staged = |name: &str| name.starts_with(STAGED_PREFIX) && name.ends_with(STAGED_SUFFIX);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_staged) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
