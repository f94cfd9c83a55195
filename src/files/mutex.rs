//! Keeps two cf-gen processes out of each other's way.

use std::fs::File;
use std::io;
use std::path::Path;

/// Held until it is dropped. The system releases it when the process dies.
pub struct Mutex {
    _held: File,
}

impl Mutex {
    /// Waits for the lock on `path`, a file that is created if need be and never renamed over.
    pub fn acquire(path: &Path) -> io::Result<Self> {
        let file = File::options().create(true).append(true).read(true).open(path)?;
        file.lock()?;
        Ok(Self { _held: file })
    }
}
