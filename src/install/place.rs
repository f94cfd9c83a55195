//! What to do about one path, for each kind of output.

use std::path::Path;

use encoding_rs::Encoding;
use serde_json::{Value, json};

use super::block::{self, Block, Placement};
use super::conflict::{Conflict, Note};
use super::draft::{Editable, Reason, hash_of, with_endings_of};
use super::edit::{HandEdit, SourceState, readable};
use super::json::{Document, Entry};
use super::lock::{BlockRecord, EntriesRecord};
use super::plan::{Mode, Plan};
use crate::compile::Rendered;
use crate::error::{Error, Result};
use crate::files::RelPath;

impl Plan {
    pub(super) fn place_file(&mut self, path: &RelPath, wanted: &Rendered, hash: String) -> Result<()> {
        let recorded = self.owned.hashes(path);
        self.next.files.insert(path.clone(), hash.clone());
        let bytes =
            |replaced| wanted.saved.as_deref().map_or_else(|| with_endings_of(replaced, &wanted.text), Vec::from);
        let Some(found) = self.draft.read(path)? else {
            return self.draft.set(path, Some(bytes(None)), absence(&recorded));
        };
        let found_hash = if found == wanted.text.as_bytes() { hash.clone() } else { hash_of(&found) };
        if found_hash == hash
            && wanted.saved.as_ref().is_none_or(|saved| Encoding::for_bom(saved) == Encoding::for_bom(&found))
        {
            return Ok(());
        }
        if found_hash != hash && !recorded.contains(&found_hash) {
            let edit = || HandEdit::between(wanted, &readable(&found), 0, SourceState::of(recorded.iter(), &hash));
            if !self.overrules(path, conflict(path, &recorded, edit))? {
                return Ok(());
            }
        }
        self.draft.set(path, Some(bytes(Some(&found))), Reason::Stale)
    }

    pub(super) fn place_template(&mut self, path: &RelPath, wanted: &Rendered, hash: String) -> Result<()> {
        let recorded = self.owned.hashes(path);
        let found = self.draft.read(path)?;
        let found_hash = found.as_deref().map(hash_of);
        if found_hash.as_ref().is_some_and(|found| *found != hash && !recorded.contains(found)) {
            // The old record stays, so that undoing the edit hands the template back.
            let is_behind = !recorded.is_empty() && !recorded.contains(&hash);
            self.next.templates.extend(recorded.into_iter().next().map(|seeded| (path.clone(), seeded)));
            self.notes.push(Note::OwnTemplate { path: path.clone(), is_behind });
            return Ok(());
        }
        if found_hash.as_ref() != Some(&hash) {
            let reason = if found.is_some() { Reason::Stale } else { absence(&recorded) };
            self.draft.set(path, Some(with_endings_of(found.as_deref(), &wanted.text)), reason)?;
        }
        self.next.templates.insert(path.clone(), hash);
        Ok(())
    }

    pub(super) fn place_block(&mut self, path: &RelPath, wanted: &Rendered) -> Result<()> {
        block::refuse_unreadable(&wanted.text)?;
        let (hash, recorded) = (block::hash(&wanted.text), self.owned.blocks(path));
        let found = self.draft.read(path)?;
        let file = Editable::new(found.as_deref().unwrap_or_default(), path)?;
        let Some(block) = Block::find(file.text)? else {
            refuse_link_as_text(&path.under(&self.draft.root), file.text)?;
            if !recorded.is_empty() {
                block::refuse_hidden(file.text)?;
            }
            let (text, placement) = block::insert(file.text, &wanted.text);
            let placement = if found.is_some() { placement } else { Placement::NewFile };
            self.next.blocks.insert(path.clone(), BlockRecord { hash, placement });
            return self.draft.set(path, Some(file.with_text(&text)), absence(&recorded));
        };
        let body = block.body();
        let placement = recorded.first().map_or_else(|| block.likely_placement(), |record| record.placement);
        self.next.blocks.insert(path.clone(), BlockRecord { hash: hash.clone(), placement });
        if block::hash(&body) == hash {
            return Ok(());
        }
        if !is_untouched(&body, &recorded) {
            let sources = SourceState::of(recorded.iter().map(|record| &record.hash), &hash);
            let edit = || HandEdit::between(wanted, &body, block.line, sources);
            if !self.overrules(path, conflict(path, &recorded, edit))? {
                return Ok(());
            }
        }
        self.draft.set(path, Some(file.with_text(&block.with_body(&wanted.text))), Reason::Stale)
    }

    /// Leaves `wanted` in the file, and no other entry of cf-gen's.
    pub(super) fn place_entries(&mut self, path: &RelPath, wanted: &Value) -> Result<()> {
        let (wanted, records) = (Entry::all_in(wanted), self.owned.entries(path));
        let recorded: Vec<Entry> = records.iter().flat_map(|record| Entry::all_in(&record.entries)).collect();
        let found = self.draft.read(path)?;
        let file = Editable::new(found.as_deref().unwrap_or_default(), path)?;
        let blanks = records.iter().rev().flat_map(|record| record.blanks.clone()).collect();
        let mut document = Document { text: found.as_ref().map(|_| file.text.to_owned()), blanks };

        let mut unwanted: Vec<Entry> = recorded.iter().filter(|entry| !wanted.contains(entry)).cloned().collect();
        let edited = edited_entries(&document, &recorded, &wanted)?;
        if let Some((ours, theirs)) = edited.first() {
            let conflict = if wanted.is_empty() {
                Conflict::EditedOrphanPart(path.clone())
            } else {
                Conflict::Edited { path: path.clone(), edit: HandEdit::of_value(&ours.value, &theirs.value) }
            };
            if self.overrules(path, conflict)? {
                unwanted.extend(edited.into_iter().map(|(_, theirs)| theirs));
            }
        }
        let mut ours = Vec::new();
        for entry in &wanted {
            let neighbours = document.neighbours(entry)?;
            let is_unwanted = |value: &Value| unwanted.contains(&Entry { value: value.clone(), ..entry.clone() });
            if neighbours.contains(&entry.value) {
                ours.extend((self.is_recovering || recorded.contains(entry)).then(|| entry.clone()));
            } else if entry.is_element || neighbours.iter().all(is_unwanted) {
                document.insert(entry)?;
                ours.push(entry.clone());
            } else {
                self.notes.push(Note::OwnSetting { path: path.clone(), key: entry.keys.join(".") });
            }
        }
        unwanted.iter().try_for_each(|entry| document.remove(entry))?;

        if !ours.is_empty() {
            let record = EntriesRecord { entries: Entry::to_value(&ours), blanks: document.blanks };
            self.next.settings.insert(path.clone(), record);
        }
        let reason = match (wanted.is_empty(), wanted.iter().all(|entry| recorded.contains(entry))) {
            (true, _) => Reason::Orphan,
            (false, true) if unwanted.is_empty() => Reason::Missing,
            _ if recorded.is_empty() => Reason::New,
            _ => Reason::Stale,
        };
        self.draft.set(path, document.text.map(|text| file.with_text(&text)), reason)
    }

    /// Takes back what cf-gen has at `path`.
    pub(super) fn release(&mut self, path: &RelPath) -> Result<()> {
        let Some(found) = self.draft.read(path)? else { return Ok(()) };
        if !self.owned.entries(path).is_empty() {
            return self.place_entries(path, &json!({}));
        }
        let blocks = self.owned.blocks(path);
        if let Some(record) = blocks.first() {
            let file = Editable::new(&found, path)?;
            let Some(block) = Block::find(file.text)? else { return block::refuse_hidden(file.text) };
            if is_untouched(&block.body(), &blocks) || self.overrules(path, Conflict::EditedOrphanPart(path.clone()))? {
                let rest = block.removed(record.placement).map(|text| file.with_text(&text));
                self.draft.set(path, rest, Reason::Orphan)?;
            }
            return Ok(());
        }
        let is_ours = self.owned.hashes(path).contains(&hash_of(&found));
        if !is_ours && self.owned.is_template(path) {
            self.notes.push(Note::Left(path.clone()));
        } else if is_ours || self.overrules(path, Conflict::EditedOrphan(path.clone()))? {
            self.draft.set(path, None, Reason::Orphan)?;
        }
        Ok(())
    }

    /// Whether to go on in spite of `conflict`, now that the file is saved.
    fn overrules(&mut self, path: &RelPath, conflict: Conflict) -> Result<bool> {
        match (self.mode, conflict) {
            (Mode::Force, _) => self.save(path)?,
            (Mode::Release, Conflict::EditedOrphan(path)) => self.notes.push(Note::Left(path)),
            (Mode::Release, Conflict::EditedOrphanPart(path)) => self.notes.push(Note::LeftPart(path)),
            (_, conflict) => self.conflicts.push(conflict),
        }
        Ok(self.mode == Mode::Force)
    }

    pub(super) fn save(&mut self, path: &RelPath) -> Result<()> {
        let copy = self.draft.save(path)?;
        self.notes.push(Note::Saved { path: path.clone(), copy });
        Ok(())
    }
}

/// Where git cannot make links, as is usual on Windows, it writes the target's path. Adding to that would break the link.
fn refuse_link_as_text(file: &Path, text: &str) -> Result<()> {
    if text.is_empty() || text.contains('\n') || !file.with_file_name(text).is_file() {
        return Ok(());
    }
    Err(Error::refused(format!("holds only the path {text}, like a link that git checked out as a file"))
        .help("turn on git's core.symlinks and check it out again; if the path is meant as text, end its line"))
}

fn absence<T>(records: &[T]) -> Reason {
    if records.is_empty() { Reason::New } else { Reason::Missing }
}

fn conflict<T>(path: &RelPath, records: &[T], edit: impl FnOnce() -> HandEdit) -> Conflict {
    match records {
        [] => Conflict::Foreign(path.clone()),
        _ => Conflict::Edited { path: path.clone(), edit: edit() },
    }
}

/// An empty pair of markers is how a user says where the block goes.
fn is_untouched(body: &str, records: &[BlockRecord]) -> bool {
    let hash = block::hash(body);
    body.trim().is_empty() || records.iter().any(|record| record.hash == hash)
}

/// Recorded entries that are gone, each with what seems to be its edited self.
fn edited_entries(document: &Document, recorded: &[Entry], wanted: &[Entry]) -> Result<Vec<(Entry, Entry)>> {
    let mut edited = Vec::new();
    for ours in recorded {
        if document.holds(ours)? {
            continue;
        }
        let own_names = names_in(&ours.value);
        let theirs =
            document.neighbours(ours)?.into_iter().map(|value| Entry { value, ..ours.clone() }).find(|entry| {
                let is_alike = !ours.is_element || names_in(&entry.value).iter().any(|name| own_names.contains(name));
                is_alike && !recorded.contains(entry) && !wanted.contains(entry)
            });
        edited.extend(theirs.map(|theirs| (ours.clone(), theirs)));
    }
    Ok(edited)
}

/// An element is known by the command or agent that it names: the words that start with `cf-`.
fn names_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => {
            text.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| word.starts_with("cf-")).collect()
        }
        Value::Array(elements) => elements.iter().flat_map(names_in).collect(),
        Value::Object(members) => members.values().flat_map(names_in).collect(),
        _ => Vec::new(),
    }
}
