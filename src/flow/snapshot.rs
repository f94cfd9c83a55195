//! The content of every unignored file outside the Kiro folder, at one moment.
//!
//! It is taken from the files, and not from git's index, so commits and staging make no difference to it.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::git::{self, Git};
use super::{RunDir, stored};
use crate::config::Project;
use crate::error::{Error, Result};
use crate::files::{content_hash, write_atomically};
use crate::spec::{Feature, LEDGER_FILE};

/// The latest snapshot that was kept. The next one hashes only the files that were touched since.
const LATEST: &str = "latest";
/// The coarsest clock of a common file system.
const CLOCK_TICK: Duration = Duration::from_secs(2);

#[derive(Default, Serialize, Deserialize)]
pub struct Snapshot {
    version: u32,
    /// Whether git said which files count.
    pub is_from_git: bool,
    files: BTreeMap<String, Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    hash: String,
    /// Size and times. None if the file was so new that it could change again and keep them.
    stamp: Option<String>,
}

impl Snapshot {
    /// None without git.
    pub fn take(project: &Project) -> Option<Self> {
        Some(Self { is_from_git: true, ..Self::of_files(project, listed_by_git(&project.root)?) })
    }

    /// Without git, follows the .gitignore files by itself.
    pub fn take_anywhere(project: &Project) -> Self {
        Self::take(project).unwrap_or_else(|| {
            let mut walk = ignore::WalkBuilder::new(&project.root);
            walk.hidden(false).parents(false).require_git(false).filter_entry(|entry| entry.file_name() != ".git");
            let paths = walk.build().flatten().map(ignore::DirEntry::into_path);
            Self::of_files(project, paths.filter(|path| !path.is_dir()).collect())
        })
    }

    fn of_files(project: &Project, paths: Vec<PathBuf>) -> Self {
        let (root, kiro_places) = (&project.root, kiro_places(project));
        let known = Self::load(project, LATEST).unwrap_or_default();
        let settled = SystemTime::now() - CLOCK_TICK;
        let outside = paths.into_par_iter().filter(|path| !kiro_places.iter().any(|kiro| path.starts_with(kiro)));
        let files = outside.filter_map(|path| {
            let metadata = fs::symlink_metadata(&path).ok().filter(|metadata| !metadata.is_dir())?;
            let name = path.strip_prefix(root).ok()?.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            let stamp = stamp(&metadata, settled);
            let hash = match known.files.get(&name) {
                Some(entry) if stamp.is_some() && entry.stamp == stamp => entry.hash.clone(),
                _ => hash(&path, &metadata).unwrap_or_else(|_| format!("unreadable, {} bytes", metadata.len())),
            };
            Some((name, Entry { hash, stamp }))
        });
        Self { version: stored::VERSION, is_from_git: false, files: files.collect() }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    pub fn fingerprint(&self) -> String {
        let mut all = Sha256::new();
        self.files.iter().for_each(|(name, entry)| all.update(format!("{name}\0{}\0", entry.hash)));
        hex::encode(all.finalize())
    }

    /// The files that were added, changed or deleted. A rename is one of each kind.
    pub fn changes_since(&self, earlier: &Self, root: &Path) -> Vec<String> {
        let differs = |name: &&String| earlier.files.get(*name).map(|old| &old.hash) != Some(&self.files[*name].hash);
        // A file that is still there, but no longer listed, has only become ignored.
        let is_deleted = |name: &&String| {
            !self.files.contains_key(*name) && !fs::symlink_metadata(root.join(name)).is_ok_and(|now| !now.is_dir())
        };
        let mut changed: Vec<String> =
            self.files.keys().filter(differs).chain(earlier.files.keys().filter(is_deleted)).cloned().collect();
        changed.sort();
        changed
    }

    pub fn save(&self, project: &Project, key: &str) -> Result<()> {
        let json = serde_json::to_vec(self).map_err(Error::failed)?;
        [key, LATEST].into_iter().try_for_each(|key| {
            let path = RunDir::of(project).prepare(&file_name(key))?;
            write_atomically(&path, &json).map_err(|error| Error::io("write", path.display(), &error))
        })
    }

    /// None if it is gone, damaged or of another version.
    pub fn load(project: &Project, key: &str) -> Option<Self> {
        let path = RunDir::of(project).file(&file_name(key)).ok()?.under(&project.root);
        let json = path.is_file().then(|| fs::read(path))?.ok()?;
        serde_json::from_slice::<Self>(&json).ok().filter(|snapshot| snapshot.version == stored::VERSION)
    }

    pub fn discard(project: &Project, key: &str) {
        if let Ok(path) = RunDir::of(project).prepare(&file_name(key)) {
            // One that stays is harmless: the next claim of the packet writes over it.
            let _ = fs::remove_file(path);
        }
    }
}

/// The Kiro folder, and wherever a link has moved it, a spec or the ledger.
fn kiro_places(project: &Project) -> Vec<PathBuf> {
    let (root, kiro_dir) = (&project.root, &project.settings.kiro_dir);
    let specs = Feature::all(root, kiro_dir).into_iter().flatten().map(|feature| feature.path);
    let parts = ["specs", LEDGER_FILE].into_iter().flat_map(|name| kiro_dir.join(name));
    let real = [kiro_dir.clone()].into_iter().chain(parts).chain(specs).flat_map(|place| place.resolve(root));
    let mut places = vec![kiro_dir.under(root)];
    for place in real.map(|place| place.under(root)) {
        if !places.iter().any(|known| place.starts_with(known)) {
            places.push(place);
        }
    }
    places
}

fn file_name(key: &str) -> String {
    format!("snapshots/{:.24}.json", content_hash(key))
}

/// Tracked and unignored files, also those of submodules and nested repositories.
fn listed_by_git(folder: &Path) -> Option<Vec<PathBuf>> {
    let listing = Git::at(folder).ask(&["ls-files", "-z", "--cached", "--others", "--exclude-standard"])?;
    let nested = git::names(&listing).par_bridge().flat_map_iter(|name| {
        let path = folder.join(path_of(name));
        let is_repository = path.join(".git").exists() && path != folder && !path.is_symlink();
        if is_repository { listed_by_git(&path).unwrap_or_default() } else { vec![path] }
    });
    let paths: Vec<PathBuf> = nested.collect();
    // A project in a folder that the repository around it ignores is, in effect, without git.
    let is_ignored = paths.is_empty() && Git::at(folder).ask(&["check-ignore", "-q", "."]).is_some();
    (!is_ignored).then_some(paths)
}

fn path_of(name: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(name).into_owned().into();
}

fn stamp(metadata: &Metadata, settled: SystemTime) -> Option<String> {
    let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    // Unlike the time of modification, this one cannot be set back, as `cp -p` and `tar` do.
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?)
    };
    #[cfg(not(unix))]
    let changed = modified;
    (changed < settled.duration_since(UNIX_EPOCH).ok()?)
        .then(|| format!("{:x}-{:x}-{:x}", metadata.len(), modified.as_nanos(), changed.as_nanos()))
}

/// The line ends of a text file make no difference, since git may convert them at any checkout.
fn hash(path: &Path, metadata: &Metadata) -> io::Result<String> {
    let mut hasher = Sha256::new();
    if metadata.is_symlink() {
        hasher.update(format!("link to {}", fs::read_link(path)?.display()));
    } else if metadata.is_file() {
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0 {
            hasher.update("executable\0");
        }
        let (mut file, mut chunk, mut is_binary) = (File::open(path)?, Vec::new(), false);
        while file.by_ref().take(1 << 16).read_to_end(&mut chunk)? > 0 {
            is_binary |= memchr::memchr(0, &chunk).is_some();
            if !is_binary && memchr::memchr(b'\r', &chunk).is_some() {
                chunk.retain(|byte| *byte != b'\r');
            }
            hasher.update(&chunk);
            chunk.clear();
        }
    }
    Ok(format!("{:.24}", hex::encode(hasher.finalize())))
}
