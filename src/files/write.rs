//! Replaces a file in one step, so that a kill or a full disk never leaves half of it.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Writes `bytes` to `path`, creating its folders and keeping an existing file's mode.
///
/// A link at `path` would be replaced: pass the result of [`RelPath::resolve`](super::RelPath::resolve).
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // `make_in` gives the usual mode for a new file; `tempfile_in` would give 0600.
    let mut staged = tempfile::Builder::new()
        .prefix(".cf-gen-")
        .suffix(".tmp")
        .make_in(folder, |staged| fs::File::create_new(staged))?;
    if let Ok(existing) = fs::metadata(path) {
        staged.as_file().set_permissions(existing.permissions())?;
    }
    staged.write_all(bytes)?;
    staged.as_file().sync_data()?;
    staged.persist(path)?;
    Ok(())
}
