//! Carries out a plan: write the journal, stage every file beside its place, then rename.
//!
//! Until the first rename nothing of the project has changed, so a full disk costs nothing. After
//! it, the journal lets the next run recognise both the old and the new text as cf-gen's.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::draft::{Change, Reason, folders_of, read_disk};
use super::journal::Journal;
use super::lock::{self, FORMAT};
use super::plan::Plan;
use crate::error::{Error, Result};
use crate::files::{Mutex, RelPath, content_hash};

/// Keeps other cf-gen runs out of a folder until it is dropped, and leaves no file in it.
pub enum FolderGuard {
    Folder {
        _held: File,
    },
    /// For systems that cannot lock a folder.
    StandIn {
        _held: Mutex,
    },
}

impl FolderGuard {
    pub fn acquire(root: &Path) -> Result<Self> {
        if let Ok(folder) = File::open(root).and_then(|folder| folder.lock().map(|()| folder)) {
            return Ok(Self::Folder { _held: folder });
        }
        let name = format!("cf-gen-{}.lock", content_hash(root.as_os_str().as_encoded_bytes()));
        let held = Mutex::acquire(&std::env::temp_dir().join(name));
        held.map(|held| Self::StandIn { _held: held }).map_err(|error| Error::io("lock", root.display(), &error))
    }
}

impl Plan {
    /// Does nothing if there is nothing to do. The caller has seen to it that there is no conflict.
    pub fn apply(&self) -> Result<()> {
        if self.is_idle() {
            return Ok(());
        }
        let root = self.draft.root.as_path();
        let journal_file = Journal::path_for(&self.lock_file)?.resolve(root)?;
        let mut paths = self.owned.interrupted.clone().unwrap_or_default();
        paths.extend(self.draft.changes.keys().cloned());
        let locks = [&self.next].into_iter().chain(&self.owned.locks).cloned().collect();
        let journal = Journal { version: FORMAT, locks, paths, is_adoption: self.is_adoption };

        if let Err(error) = self.stage(&journal, &journal_file) {
            self.tidy(&journal);
            // An earlier run's journal is still needed, and this one holds all that it said.
            if self.owned.interrupted.is_none() {
                self.close(&journal_file);
            }
            let help = error.help.clone().unwrap_or_else(|| "mend that and run the command again".to_owned());
            return Err(error.help(format!("nothing was changed; {help}")));
        }
        self.commit().map_err(|error| error.help("mend that and run the command again; it will finish the job"))?;
        self.tidy(&journal);
        self.close(&journal_file);
        Ok(())
    }

    fn stage(&self, journal: &Journal, journal_file: &RelPath) -> Result<()> {
        let root = self.draft.root.as_path();
        let staged = staged_path(root, journal_file);
        write_new(&staged, lock::to_json(journal)?.as_bytes(), None)
            .and_then(|_| fs::rename(&staged, journal_file.under(root)))
            .inspect_err(|_| drop(fs::remove_file(&staged)))
            .map_err(|error| Error::io("write", journal_file, &error))?;
        for (path, change) in &self.draft.changes {
            let Some(bytes) = &change.after else {
                // A folder that takes no new file will not give one up either.
                write_new(&staged_path(root, path), &[], None).map_err(|error| Error::io("remove", path, &error))?;
                continue;
            };
            let like = fs::metadata(change.mode_of.under(root)).ok();
            write_new(&staged_path(root, path), bytes, like)
                .and_then(|file| if self.holds_users_text(path, change) { file.sync_data() } else { Ok(()) })
                .map_err(|error| Error::io("write", path, &error))?;
        }
        for (path, change) in &self.draft.changes {
            if read_disk(root, path)? != change.before {
                return Err(Error::refused("changed while cf-gen was working").in_file(path).help("run it again"));
            }
        }
        Ok(())
    }

    /// Only these are flushed to disk before the rename. The rest can be generated again.
    fn holds_users_text(&self, path: &RelPath, change: &Change) -> bool {
        match change.reason {
            Reason::Backup | Reason::Restored => true,
            Reason::Lock => false,
            _ => {
                change.before.is_some()
                    && !self.next.files.contains_key(path)
                    && !self.next.templates.contains_key(path)
            }
        }
    }

    fn commit(&self) -> Result<()> {
        let root = self.draft.root.as_path();
        let mut changes: Vec<_> = self.draft.changes.iter().collect();
        changes.sort_by_key(|(_, change)| turn(change));
        for (path, change) in changes {
            match change.after {
                Some(_) => fs::rename(staged_path(root, path), path.under(root)).map_err(|error| ("replace", error)),
                None => fs::remove_file(path.under(root)).map_err(|error| ("remove", error)),
            }
            .map_err(|(action, error)| Error::io(action, path, &error))?;
        }
        Ok(())
    }

    /// Removes staged copies, and the folders that cf-gen's files no longer need.
    fn tidy(&self, journal: &Journal) {
        let root = self.draft.root.as_path();
        for path in &journal.paths {
            // Most are gone already, by their rename.
            let _ = fs::remove_file(staged_path(root, path));
        }
        let recorded = self.owned.paths();
        self.prune(journal.paths.iter().chain(&recorded).filter(|path| !path.under(root).exists()));
    }

    fn close(&self, journal_file: &RelPath) {
        // One that stays is harmless, and the next run tries again.
        let _ = fs::remove_file(journal_file.under(&self.draft.root));
        self.prune([journal_file]);
    }

    fn prune<'a>(&self, gone: impl IntoIterator<Item = &'a RelPath>) {
        let folders: BTreeSet<RelPath> = gone.into_iter().flat_map(folders_of).collect();
        let theirs = &self.owned.empty_folders() | &self.found_empty;
        for folder in folders.iter().rev().filter(|folder| !theirs.contains(folder)) {
            // This fails, as it should, on a folder that still holds something.
            let _ = fs::remove_dir(folder.under(&self.draft.root));
        }
    }
}

/// The order in which a kill loses nothing: a copy exists before its original goes, and the records go last.
fn turn(change: &Change) -> u8 {
    match (change.reason, &change.after) {
        (Reason::Backup, Some(_)) => 0,
        (Reason::Config, Some(_)) => 1,
        (Reason::Config, None) => 4,
        (Reason::Lock, _) => 5,
        (_, Some(_)) => 2,
        (_, None) => 3,
    }
}

pub fn is_staged(path: &RelPath) -> bool {
    path.as_str().ends_with(".cf-gen-tmp")
}

fn staged_path(root: &Path, path: &RelPath) -> PathBuf {
    let name = path.as_str().rsplit('/').next().unwrap_or_default();
    path.under(root).with_file_name(format!(".{name}.cf-gen-tmp"))
}

/// Never writes through whatever is at `path`, which could be a link.
fn write_new(path: &Path, bytes: &[u8], like: Option<fs::Metadata>) -> io::Result<File> {
    let mut file = File::create_new(path).or_else(|error| {
        match (error.kind(), path.parent()) {
            (io::ErrorKind::AlreadyExists, _) => fs::remove_file(path)?,
            (io::ErrorKind::NotFound, Some(folder)) => fs::create_dir_all(folder)?,
            _ => return Err(error),
        }
        File::create_new(path)
    })?;
    if let Some(like) = like {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only root needs to.
            let _ = fchown(&file, Some(like.uid()), Some(like.gid()));
        }
        file.set_permissions(like.permissions())?;
    }
    file.write_all(bytes)?;
    Ok(file)
}
