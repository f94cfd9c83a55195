//! The project as it will be: the disk, with the changes planned so far laid over it.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::config::STATE_DIR;
use crate::error::{Error, Result};
use crate::files::{LineEnding, MAX_FILE_BYTES, ReadError, RelPath, Text, content_hash, read_bytes};

const BOM: &str = "\u{feff}";

/// Why a file changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A copy of a file that is about to be replaced or removed.
    Backup,
    Config,
    /// Output that was never written.
    New,
    /// Output that was written, and is gone.
    Missing,
    /// Output whose sources have changed.
    Stale,
    /// Output that the sources no longer make.
    Orphan,
    /// cc-sdd's, and set aside.
    Adopted,
    /// cc-sdd's, and brought back.
    Restored,
    Lock,
}

#[derive(Debug)]
pub struct Change {
    pub reason: Reason,
    /// None if there is no such file.
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    /// The file whose mode it takes, if that exists.
    pub mode_of: RelPath,
}

/// Every path given to a draft has been resolved.
pub struct Draft {
    pub root: PathBuf,
    pub changes: BTreeMap<RelPath, Change>,
}

impl Draft {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), changes: BTreeMap::new() }
    }

    pub fn read(&self, path: &RelPath) -> Result<Option<Vec<u8>>> {
        match self.changes.get(path) {
            Some(change) => Ok(change.after.clone()),
            None => read_disk(&self.root, path),
        }
    }

    pub fn set(&mut self, path: &RelPath, after: Option<Vec<u8>>, reason: Reason) -> Result<()> {
        self.set_like(path, after, reason, path)
    }

    pub fn copy(&mut self, from: &RelPath, to: &RelPath, reason: Reason) -> Result<()> {
        self.set_like(to, self.read(from)?, reason, from)
    }

    fn set_like(&mut self, path: &RelPath, after: Option<Vec<u8>>, reason: Reason, mode_of: &RelPath) -> Result<()> {
        if after.as_ref().is_some_and(|bytes| bytes.len() as u64 > MAX_FILE_BYTES) {
            let cause = format!("would grow past the limit of {} MiB", MAX_FILE_BYTES >> 20);
            return Err(Error::failed(cause).in_file(path).help("make the file smaller"));
        }
        let before = match self.changes.remove(path) {
            Some(earlier) => earlier.before,
            None => read_disk(&self.root, path)?,
        };
        if before != after {
            self.changes.insert(path.clone(), Change { reason, before, after, mode_of: mode_of.clone() });
        }
        Ok(())
    }

    /// Copies `path` to `.cf-gen/saved/PATH.N`, never over an earlier save, and returns the copy's path.
    pub fn save(&mut self, path: &RelPath) -> Result<RelPath> {
        let bytes = self.read(path)?;
        let mut number = 1_u64;
        loop {
            let copy = RelPath::literal(STATE_DIR).join(&format!("saved/{path}.{number}"))?.resolve(&self.root)?;
            if self.read(&copy)?.is_none_or(|earlier| Some(earlier) == bytes) {
                self.copy(path, &copy, Reason::Backup)?;
                return Ok(copy);
            }
            number += 1;
        }
    }
}

pub fn read_disk(root: &Path, path: &RelPath) -> Result<Option<Vec<u8>>> {
    match read_bytes(&path.under(root)) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.is_missing() => Ok(None),
        Err(ReadError::Io(error)) if error.kind() == ErrorKind::NotADirectory => {
            let obstacle = folders_of(path).find(|folder| folder.under(root).is_file()).unwrap_or_else(|| path.clone());
            Err(Error::refused("is a file, where cf-gen needs a folder").in_file(obstacle).help("move it away"))
        }
        Err(error @ ReadError::NotAFile) => Err(error.in_file(path).help("move it away")),
        Err(error) => Err(error.in_file(path)),
    }
}

/// The folders around `path`, the nearest first.
pub fn folders_of(path: &RelPath) -> impl Iterator<Item = RelPath> {
    path.as_str().rmatch_indices('/').filter_map(|(end, _)| path.as_str()[..end].parse().ok())
}

/// The files below `folder`, sorted. Links to folders are not followed.
pub fn files_below(root: &Path, folder: &RelPath) -> Vec<RelPath> {
    let mut files = Vec::new();
    let mut pending = vec![folder.under(root)];
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            match entry.file_type() {
                Ok(kind) if kind.is_dir() => pending.push(entry.path()),
                _ => files.extend(RelPath::between(root, &entry.path())),
            }
        }
    }
    files.sort();
    files
}

/// A file's hash, whatever its line ends, and whatever an editor has done to the last of them.
pub fn hash_of(bytes: &[u8]) -> String {
    Text::decode(bytes)
        .map_or_else(|_| content_hash(bytes), |text| content_hash([text.content.trim_end(), "\n"].concat()))
}

/// `text` with the line ends of the file that it replaces.
pub fn with_endings_of(replaced: Option<&[u8]>, text: &str) -> Vec<u8> {
    LineEnding::of(&String::from_utf8_lossy(replaced.unwrap_or_default())).apply(text).into_bytes()
}

/// A file of the user's, to be changed in place: its line ends are as they were saved.
#[derive(Clone, Copy, Default)]
pub struct Editable<'a> {
    bom: &'a str,
    pub text: &'a str,
}

impl<'a> Editable<'a> {
    pub fn new(bytes: &'a [u8], file: &RelPath) -> Result<Self> {
        let encoding = Text::decode(bytes).map_err(|error| error.in_file(file))?.encoding;
        let whole = str::from_utf8(bytes).map_err(|_| {
            Error::failed(format!("is {} text, which cf-gen cannot change in place", encoding.name()))
                .in_file(file)
                .help("save the file as UTF-8")
        })?;
        Ok(whole.strip_prefix(BOM).map_or(Self { bom: "", text: whole }, |text| Self { bom: BOM, text }))
    }

    pub fn with_text(self, text: &str) -> Vec<u8> {
        [self.bom, text].concat().into_bytes()
    }
}
