//! What on disk is cf-gen's, by every record there is: the lock, both sides of a conflicted one,
//! the journal of a killed run, and the manifest that came with copied files.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::ops::Range;
use std::path::Path;

use super::block::Block;
use super::journal::Journal;
use super::lock::{self, BlockRecord, EntriesRecord, Lock};
use crate::error::{Error, Result};
use crate::files::{RelPath, Text};

#[derive(Default)]
pub struct Owned {
    /// The newest first.
    pub locks: Vec<Lock>,
    /// The paths of runs that finished.
    pub settled: BTreeSet<RelPath>,
    /// The paths that a killed run was working on; none if the last run finished.
    pub interrupted: Option<BTreeSet<RelPath>>,
    /// The killed run was setting cc-sdd's files aside.
    pub was_adopting: bool,
    /// Recorded paths that now lead out of the project, and are left alone.
    pub unreachable: BTreeSet<RelPath>,
}

impl Owned {
    /// Reads `lock_file`, its journal and `manifests`, as far as they exist.
    pub fn load(root: &Path, lock_file: &RelPath, manifests: &[RelPath]) -> Result<Self> {
        let mut owned = Self::default();
        for file in [lock_file].into_iter().chain(manifests) {
            for lock in read(root, file, Lock::parse)?.unwrap_or_default() {
                let lock = owned.admit(root, file, lock)?;
                owned.settled.extend(lock.paths().cloned());
                owned.locks.push(lock);
            }
        }
        let file = Journal::path_for(lock_file)?;
        if let Some(journal) = read(root, &file, lock::parse_versioned::<Journal>)? {
            for lock in journal.locks.into_iter().rev() {
                let lock = owned.admit(root, &file, lock)?;
                owned.locks.retain(|known| *known != lock);
                owned.locks.insert(0, lock);
            }
            owned.was_adopting = journal.is_adoption;
            owned.interrupted = Some(journal.paths.iter().filter_map(|path| path.resolve(root).ok()).collect());
        }
        Ok(owned)
    }

    fn admit(&mut self, root: &Path, file: &RelPath, mut lock: Lock) -> Result<Lock> {
        if lock.age() == Ordering::Greater {
            let (needed, running) = (&lock.cf_gen, lock::this_version());
            return Err(Error::failed(format!("written by cf-gen {needed}, and this is the older {running}"))
                .in_file(file)
                .help(format!("upgrade cf-gen to {needed} or later; this version would undo the newer one's work")));
        }
        self.follow_links(root, &mut lock.files);
        self.follow_links(root, &mut lock.templates);
        self.follow_links(root, &mut lock.blocks);
        self.follow_links(root, &mut lock.settings);
        Ok(lock)
    }

    /// A recorded path may have become a link since. The record of the file that it leads to wins.
    fn follow_links<T>(&mut self, root: &Path, records: &mut BTreeMap<RelPath, T>) {
        for (path, record) in mem::take(records) {
            match path.resolve(root) {
                Ok(real) if real == path || !records.contains_key(&real) => drop(records.insert(real, record)),
                Ok(_) => {}
                Err(_) => drop(self.unreachable.insert(path)),
            }
        }
    }

    pub fn paths(&self) -> BTreeSet<RelPath> {
        self.locks.iter().flat_map(Lock::paths).cloned().collect()
    }

    /// The hashes that cf-gen may have left in a whole file or a template.
    pub fn hashes(&self, path: &RelPath) -> Vec<String> {
        let recorded = self.locks.iter().filter_map(|lock| lock.files.get(path).or(lock.templates.get(path)));
        recorded.cloned().collect()
    }

    pub fn is_template(&self, path: &RelPath) -> bool {
        self.locks.iter().any(|lock| lock.templates.contains_key(path))
    }

    pub fn blocks(&self, path: &RelPath) -> Vec<BlockRecord> {
        self.locks.iter().filter_map(|lock| lock.blocks.get(path)).cloned().collect()
    }

    pub fn entries(&self, path: &RelPath) -> Vec<EntriesRecord> {
        self.locks.iter().filter_map(|lock| lock.settings.get(path)).cloned().collect()
    }

    pub fn config_hashes(&self) -> impl Iterator<Item = &String> {
        self.locks.iter().filter_map(|lock| lock.config.as_ref())
    }

    pub fn empty_folders(&self) -> BTreeSet<RelPath> {
        self.locks.iter().flat_map(|lock| &lock.empty_folders).cloned().collect()
    }

    /// The version that made the files, if it is older than this one.
    pub fn older_version(&self) -> Option<String> {
        self.locks.iter().find(|lock| lock.age() == Ordering::Less).map(|lock| lock.cf_gen.to_string())
    }
}

/// Tells which part of a file is cf-gen's to write: all of it, its block, or nothing.
pub fn generated_part(root: &Path) -> Result<impl Fn(&RelPath, &str) -> Range<usize>> {
    let owned = Owned::load(root, &RelPath::literal(lock::LOCK_FILE), &[])?;
    Ok(move |path: &RelPath, text: &str| {
        let real = path.resolve(root).unwrap_or_else(|_| path.clone());
        if owned.locks.iter().any(|lock| lock.files.contains_key(&real)) {
            return 0..text.len();
        }
        let block = Block::find(text).ok().flatten().filter(|_| !owned.blocks(&real).is_empty());
        block.map_or(0..0, |block| block.span)
    })
}

fn read<T>(root: &Path, file: &RelPath, parse: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
    let text = Text::read_if_present(&file.resolve(root)?.under(root)).map_err(|error| error.in_file(file))?;
    text.map(|text| parse(&text.content).map_err(|error| error.in_file(file))).transpose()
}
