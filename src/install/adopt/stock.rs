//! Recognises cc-sdd's text by its hashes. `.ci/cc-sdd-hashes.mjs` makes `stock.json`.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::Deserialize;

use crate::files::{RelPath, content_hash};
use crate::policy::Language;

const HASH_DIGITS: usize = 16;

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
    for folder in KIRO_PATH.captures_iter(text.as_bytes()).filter_map(|path| path.get(1)) {
        *counts.entry(folder.as_bytes()).or_default() += 1;
    }
    counts.retain(|folder, _| !folder.ends_with(b"/settings/templates"));
    let (folder, _) = counts.into_iter().max_by_key(|(_, count)| *count)?;
    str::from_utf8(folder).ok()?.parse().ok()
}

/// The same for any Kiro folder and any line ends.
fn fingerprint(text: &str) -> String {
    let text = text.trim_end().replace("\r\n", "\n");
    let mut hash = content_hash(KIRO_PATH.replace_all(text.as_bytes(), b"/$2"));
    hash.truncate(HASH_DIGITS);
    hash
}
