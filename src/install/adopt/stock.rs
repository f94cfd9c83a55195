//! Recognises cc-sdd's text by its hashes. `.ci/cc-sdd-hashes.mjs` makes `stock.json`.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::Deserialize;

use crate::files::{RelPath, content_hash};
use crate::policy::Language;

const HASH_DIGITS: usize = 16;
/// What stands before `/specs`, `/steering` or `/settings` in cc-sdd's text, whatever its Kiro folder.
const FIXED_FOLDERS: [&str; 6] = [".kiro", "/kiro", "kiro", "rules", "systems", "templates/shared"];

#[derive(Deserialize)]
pub struct Stock {
    /// The files of its skills, from a skills folder.
    pub skill_files: Vec<String>,
    files: HashSet<String>,
    /// The lines and code blocks of its memory files.
    passages: HashSet<String>,
    /// The passage that names each language.
    languages: BTreeMap<String, Language>,
}

pub static STOCK: LazyLock<Stock> = LazyLock::new(|| {
    serde_json::from_str(include_str!("stock.json")).unwrap_or_else(|error| panic!("built-in stock.json: {error}"))
});

/// A path that starts with the Kiro folder, up to the last of that folder's own names in it.
static KIRO_PATH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)([A-Za-z0-9._/-]+)/(specs|steering|settings)").unwrap_or_else(|error| panic!("{error}"))
});

impl Stock {
    pub fn has_file(&self, text: &str) -> bool {
        self.files.contains(&fingerprint(text))
    }

    pub fn has_passage(&self, text: &str) -> bool {
        self.passages.contains(&fingerprint(text))
    }

    pub fn language_of(&self, line: &str) -> Option<Language> {
        self.languages.get(&fingerprint(line)).copied()
    }
}

/// The folder that `text` most often puts before `/specs` or `/steering`.
pub fn kiro_dir_in(text: &str) -> Option<RelPath> {
    let mut counts: BTreeMap<&[u8], usize> = BTreeMap::new();
    for (_, [folder, name]) in KIRO_PATH.captures_iter(text.as_bytes()).map(|path| path.extract()) {
        // Teams move their steering more often than their specs.
        *counts.entry(folder).or_default() += if name == b"steering" { 1 } else { 2 };
    }
    counts.retain(|folder, _| !folder.ends_with(b"/settings/templates"));
    let (folder, _) = counts.into_iter().max_by_key(|(_, count)| *count)?;
    str::from_utf8(folder).ok()?.parse().ok()
}

/// Whether `text` names such a path outside `kiro_dir`. That is the user's change, which no hash shows.
pub fn has_moved_path(text: &str, kiro_dir: Option<&RelPath>) -> bool {
    let is_stock = |folder: &str| {
        let is_inside = |kiro_dir: &RelPath| folder.parse::<RelPath>().is_ok_and(|it| it.is_within(kiro_dir.as_str()));
        FIXED_FOLDERS.contains(&folder) || kiro_dir.is_none_or(is_inside)
    };
    KIRO_PATH.captures_iter(text.as_bytes()).any(|path| !is_stock(&String::from_utf8_lossy(&path[1])))
}

/// The same for any Kiro folder and any line ends.
fn fingerprint(text: &str) -> String {
    let text = text.trim_end().replace("\r\n", "\n");
    let mut hash = content_hash(KIRO_PATH.replace_all(text.as_bytes(), b"/$2"));
    hash.truncate(HASH_DIGITS);
    hash
}
