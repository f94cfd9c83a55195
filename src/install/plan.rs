//! The plan: outputs, records and disk in; changes and conflicts out. Nothing is written here.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use rayon::prelude::*;

use super::adopt::is_stock_cc_sdd;
use super::conflict::{Conflict, Note};
use super::draft::{Change, Draft, Reason, folders_of, hash_of, read_disk, with_endings_of};
use super::edit::readable;
use super::lock::{self, Lock};
use super::owned::Owned;
use crate::compile::{Content, Output};
use crate::config::{CONFIG_FILE, STATE_DIR};
use crate::error::{Error, Result};
use crate::files::{RelPath, Text};

/// Dry run, diff, check, the drift rules and apply all read this.
pub struct Plan {
    pub conflicts: Vec<Conflict>,
    pub notes: Vec<Note>,
    pub(super) draft: Draft,
    pub(super) owned: Owned,
    /// The lock as it will be.
    pub(super) next: Lock,
    pub(super) lock_file: RelPath,
    pub(super) found_empty: BTreeSet<RelPath>,
    pub(super) mode: Mode,
    /// There is no lock, but cf-gen's files are here: what matches the output is cf-gen's.
    pub(super) is_recovering: bool,
    pub(super) is_adoption: bool,
    manifests: Vec<RelPath>,
}

/// What becomes of text that cf-gen did not write, where it wants to write or remove.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Stop,
    /// As `Stop`, but edited output that is no longer wanted stays, as the user's.
    Release,
    /// Save the file, then go on.
    Force,
}

impl Plan {
    /// `manifests` are records that this run takes over from, and then removes.
    pub(super) fn start(root: &Path, lock_file: RelPath, manifests: Vec<RelPath>, mode: Mode) -> Result<Self> {
        let owned = Owned::load(root, &lock_file, &manifests)?;
        let mut plan = Self {
            conflicts: Vec::new(),
            notes: Vec::new(),
            draft: Draft::new(root),
            owned,
            next: Lock::default(),
            lock_file,
            found_empty: BTreeSet::new(),
            mode,
            is_recovering: false,
            is_adoption: false,
            manifests,
        };
        plan.next.config = plan.pristine_config()?.or_else(|| plan.owned.config_hashes().next().cloned());
        Ok(plan)
    }

    pub fn root(&self) -> &Path {
        &self.draft.root
    }

    /// Files to write or remove, by path.
    pub fn changes(&self) -> impl Iterator<Item = (&RelPath, &Change)> {
        self.draft.changes.iter()
    }

    pub fn is_idle(&self) -> bool {
        self.conflicts.is_empty() && self.draft.changes.is_empty() && self.owned.interrupted.is_none()
    }

    /// Only another adoption knows what a killed one had yet to set aside.
    pub(super) fn require_no_open_adoption(&self) -> Result<()> {
        if !self.owned.was_adopting {
            return Ok(());
        }
        Err(Error::refused("the switch from cc-sdd was interrupted").help("run `cf-gen install --adopt` again"))
    }

    /// The version of cf-gen that made the files, if it is older than this one.
    pub fn older_version(&self) -> Option<String> {
        self.owned.older_version()
    }

    /// Whether the files or their record differ from the sources. A version number alone does not count.
    pub fn has_drift(&self) -> bool {
        let is_restamp = |path: &RelPath, change: &Change| {
            let restamped = |lock: &Lock| Lock { cf_gen: self.next.cf_gen.clone(), ..lock.clone() } == self.next;
            let stored = change.before.as_deref().and_then(|bytes| serde_json::from_slice::<Lock>(bytes).ok());
            *path == self.lock_file && stored.as_ref().is_some_and(restamped)
        };
        !self.conflicts.is_empty() || self.changes().any(|(path, change)| !is_restamp(path, change))
    }

    /// Whether a file in the way is one of cc-sdd's.
    pub fn meets_cc_sdd(&self) -> bool {
        let paths = self.conflicts.iter().filter_map(Conflict::forceable_path);
        paths.filter_map(|path| self.draft.read(path).ok()?).any(|bytes| is_stock_cc_sdd(&readable(&bytes)))
    }

    /// The hash of cf-gen.yaml, if only `install` has written to it.
    pub(super) fn pristine_config(&self) -> Result<Option<String>> {
        if self.owned.config_hashes().next().is_none() {
            return Ok(None);
        }
        let hash = read_disk(&self.draft.root, &RelPath::literal(CONFIG_FILE))?.map(|bytes| hash_of(&bytes));
        Ok(hash.filter(|hash| self.owned.config_hashes().any(|recorded| recorded == hash)))
    }

    pub(super) fn set_config(&mut self, bytes: Vec<u8>) -> Result<()> {
        let path = RelPath::literal(CONFIG_FILE);
        let before = read_disk(&self.draft.root, &path)?;
        if before.as_ref() == Some(&bytes) {
            return Ok(());
        }
        if before.is_none() || self.pristine_config()?.is_some() {
            self.next.config = Some(hash_of(&bytes));
        }
        self.draft.set(&path.resolve(&self.draft.root)?, Some(bytes), Reason::Config)
    }

    /// Plans for `outputs` to be all that cf-gen has on disk, apart from what `keep` names.
    pub(super) fn reconcile(&mut self, outputs: &[Output], keep: &[RelPath]) {
        let kept = Kept::new(&self.draft.root, keep);
        let (wanted, hashes) = rayon::join(|| self.locate(outputs, &kept), || hashes_of(outputs));
        self.is_recovering |= self.owned.locks.is_empty() && self.finds_any_of(outputs);
        let recorded = self.owned.paths();
        for path in recorded.iter().filter(|path| !wanted.contains_key(path) && !kept.covers(path)) {
            let released = self.release(path);
            self.refuse_on_error(path, released);
        }
        for (path, output) in &wanted {
            let placed = match &output.content {
                Content::File(rendered) => self.place_file(path, rendered, hashes[rendered.text.as_str()].clone()),
                Content::Seed(rendered) => self.place_template(path, rendered, hashes[rendered.text.as_str()].clone()),
                Content::Block(rendered) => self.place_block(path, rendered),
                Content::Entries(entries) => self.place_entries(path, entries),
            };
            self.refuse_on_error(path, placed);
        }
        let is_idle = |entry: &&RelPath| {
            !entry.under(&self.draft.root).exists()
                && !outputs.iter().any(|output| output.path.is_within(entry.as_str()))
        };
        let idle: Vec<Note> = keep.iter().filter(is_idle).cloned().map(Note::IdleKeep).collect();
        self.notes.extend(idle);
        self.notes
            .extend(self.owned.unreachable.iter().filter(|path| !kept.covers(path)).cloned().map(Note::Unreachable));
    }

    pub(super) fn finds_any_of(&self, outputs: &[Output]) -> bool {
        outputs.iter().any(|output| match (&output.content, self.draft.read(&output.path)) {
            (Content::File(rendered), Ok(Some(bytes))) => hash_of(&bytes) == hash_of(rendered.text.as_bytes()),
            _ => false,
        })
    }

    /// The outputs by where they really go.
    fn locate<'a>(&mut self, outputs: &'a [Output], kept: &Kept) -> BTreeMap<RelPath, &'a Output> {
        let root = self.draft.root.clone();
        let mut wanted: BTreeMap<RelPath, &Output> = BTreeMap::new();
        for output in outputs.iter().filter(|output| !kept.covers(&output.path)) {
            let refusal = |cause| Err(Error::refused(cause).help("replace the link with a real file or folder"));
            let located = match output.path.resolve(&root) {
                Ok(real) if kept.covers(&real) => Ok(()),
                Ok(real) if real.is_within(STATE_DIR) || real.as_str() == CONFIG_FILE => {
                    refusal(format!("leads to {real}, which is one of cf-gen's sources"))
                }
                Ok(real) => match wanted.entry(real).or_insert(output) {
                    first if is_same(&first.content, &output.content) => Ok(()),
                    first => refusal(format!("is the same file as {}, and the two need different text", first.path)),
                },
                // One link is reported once, however many files lie behind it.
                Err(error) => {
                    Err(folders_of(&output.path).filter_map(|link| link.resolve(&root).err()).last().unwrap_or(error))
                }
            };
            self.refuse_on_error(&output.path, located);
        }
        wanted
    }

    pub(super) fn refuse_on_error(&mut self, path: &RelPath, result: Result<()>) {
        let Err(mut error) = result else { return };
        error.file.get_or_insert_with(|| path.to_string());
        let is_known = |known: &Conflict| matches!(known, Conflict::Unusable(known) if known.file == error.file);
        if !self.conflicts.iter().any(is_known) {
            self.conflicts.push(Conflict::Unusable(error));
        }
    }

    /// Ends the plan with the new lock.
    pub(super) fn record(mut self) -> Result<Self> {
        self.find_empty_folders();
        let is_in_use = |folder: &RelPath| self.next.paths().any(|path| path.is_within(folder.as_str()));
        self.next.empty_folders =
            (&self.owned.empty_folders() | &self.found_empty).into_iter().filter(is_in_use).collect();
        let path = self.lock_file.resolve(&self.draft.root)?;
        let stored = self.draft.read(&path)?;
        // A lock that a formatter or an editor has been over still says the same.
        let parsed = stored.as_deref().and_then(|bytes| Text::decode(bytes).ok());
        if parsed.and_then(|text| serde_json::from_str::<Lock>(&text.content).ok()).as_ref() != Some(&self.next) {
            let bytes = with_endings_of(stored.as_deref(), &lock::to_json(&self.next)?);
            self.draft.set(&path, Some(bytes), Reason::Lock)?;
        }
        self.remove_manifests()
    }

    /// Ends the plan with no lock.
    pub(super) fn forget(mut self) -> Result<Self> {
        self.manifests.push(self.lock_file.clone());
        self.remove_manifests()
    }

    fn remove_manifests(mut self) -> Result<Self> {
        for manifest in &self.manifests {
            self.draft.set(&manifest.resolve(&self.draft.root)?, None, Reason::Lock)?;
        }
        Ok(self)
    }

    fn find_empty_folders(&mut self) {
        let root = &self.draft.root;
        let recorded = self.owned.paths();
        let ours: BTreeSet<RelPath> = recorded.iter().flat_map(folders_of).collect();
        let created = self.changes().filter(|(path, change)| change.before.is_none() && !path.is_within(STATE_DIR));
        let folders: BTreeSet<RelPath> = created.flat_map(|(path, _)| folders_of(path)).collect();
        let is_empty = |folder: &&RelPath| fs::read_dir(folder.under(root)).is_ok_and(|mut all| all.next().is_none());
        self.found_empty = folders.difference(&ours).filter(is_empty).cloned().collect();
    }
}

/// The files and folders of `keep`, as written and as they really are.
pub(super) struct Kept(Vec<RelPath>);

impl Kept {
    pub fn new(root: &Path, keep: &[RelPath]) -> Self {
        Self(keep.iter().filter_map(|entry| entry.resolve(root).ok()).chain(keep.iter().cloned()).collect())
    }

    pub fn covers(&self, path: &RelPath) -> bool {
        self.0.iter().any(|entry| path.is_within(entry.as_str()))
    }
}

/// By text, since several hosts often get the same.
fn hashes_of(outputs: &[Output]) -> BTreeMap<&str, String> {
    let texts: BTreeSet<&str> = outputs.iter().filter_map(|it| Some(it.content.rendered()?.text.as_str())).collect();
    texts.into_par_iter().map(|text| (text, hash_of(text.as_bytes()))).collect()
}

fn is_same(first: &Content, second: &Content) -> bool {
    match (first, second) {
        (Content::Entries(first), Content::Entries(second)) => first == second,
        _ => first.rendered().zip(second.rendered()).is_some_and(|(first, second)| first.text == second.text),
    }
}
