//! Applies safe fixes, and leaves every other byte of a file as it was.

use std::path::Path;

use encoding_rs::UTF_8;

use super::finding::Fix;
use super::{Diagnostic, Document, Span, Workspace};
use crate::error::{Error, Result};
use crate::files::{LineEnding, Text, read_bytes, write_atomically};
use crate::install;

/// A fix in generated text would pass for a hand edit, and stop `generate`.
pub fn withdraw_from_generated(workspace: &Workspace, diagnostics: &mut [Diagnostic]) {
    let is_edit = |diagnostic: &Diagnostic| matches!(diagnostic.fix, Some(Fix::Replace { .. }));
    if !diagnostics.iter().any(is_edit) {
        return;
    }
    // If the lock cannot be read, any text may be generated.
    let generated_part = install::generated_part(&workspace.project.root).ok();
    for of_file in diagnostics.chunk_by_mut(|a, b| a.path == b.path) {
        let Some(Document { path, text, .. }) = workspace.document(&of_file[0].path) else { continue };
        let generated = generated_part.as_ref().map_or(0..text.len(), |part_of| part_of(path, text));
        for diagnostic in of_file {
            diagnostic.fix.take_if(|fix| matches!(fix, Fix::Replace { span, .. } if generated.contains(&span.start)));
        }
    }
}

/// Returns how many of `fixes` were made. One that overlaps another waits for the next pass.
pub fn apply(root: &Path, document: &Document, fixes: &[&Fix]) -> Result<usize> {
    let file = document.path.resolve(root)?.under(root);
    let bytes = read_bytes(&file).map_err(|error| error.in_file(&document.path))?;
    // Another path may be a link to this file, and have been fixed already.
    if !Text::decode(&bytes).is_ok_and(|now| now.content == document.text && now.has_bom == document.has_bom) {
        return Ok(0);
    }
    let reencodes = fixes.iter().any(|fix| matches!(fix, Fix::Reencode));
    if document.encoding != UTF_8 && !reencodes {
        return Err(Error::refused(format!("is saved as {}", document.encoding.name())).in_file(&document.path));
    }
    let mut edits: Vec<(&Span, &str)> = Vec::new();
    for fix in fixes {
        if let Fix::Replace { span, text } = fix {
            edits.push((span, text));
        }
    }
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    edits.dedup_by(|next, last| next.0.start < last.0.end || next.0.start == last.0.start);

    let saved = UTF_8.decode(&bytes).0;
    let in_saved = Text::offsets_in(&saved);
    let ending = LineEnding::of(&saved);
    let misplaced = || Error::refused("a fix does not fit the text").in_file(&document.path);
    let mut fixed = String::from(if document.has_bom && !reencodes { "\u{feff}" } else { "" });
    let mut copied_to = 0;
    for (span, text) in &edits {
        fixed += saved.get(copied_to..in_saved(span.start)).ok_or_else(misplaced)?;
        fixed += &ending.apply(text);
        copied_to = in_saved(span.end);
    }
    fixed += saved.get(copied_to..).ok_or_else(misplaced)?;
    write_atomically(&file, fixed.as_bytes()).map_err(|error| Error::io("write", &document.path, &error))?;
    Ok(edits.len() + usize::from(reencodes))
}
