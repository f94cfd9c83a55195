//! Takes cc-sdd's lines out of a memory file, and leaves the user's.

use std::collections::HashSet;

use super::stock::{STOCK, has_moved_path, kiro_dir_in};
use crate::files::markdown::{self, LineKind};

/// With fewer of cc-sdd's lines than this, a match is more likely chance than an install.
const LEAST_EVIDENCE: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Blank,
    Heading,
    Text,
}

/// A line, or a whole code block.
struct Passage<'a> {
    text: &'a str,
    kind: Kind,
    is_stock: bool,
}

/// `text` without cc-sdd's part; none if it has no such part.
pub fn without_stock(text: &str) -> Option<String> {
    let mut passages = passages(text);
    let kiro_dir = kiro_dir_in(&passages.iter().filter(|it| it.is_stock).map(|it| it.text).collect::<String>());
    passages.iter_mut().for_each(|it| it.is_stock = it.is_stock && !has_moved_path(it.text, kiro_dir.as_ref()));
    let evidence: HashSet<&str> = passages
        .iter()
        .filter(|passage| passage.is_stock && passage.kind == Kind::Text)
        .map(|passage| passage.text)
        .collect();
    if evidence.len() < LEAST_EVIDENCE {
        return None;
    }
    keep_headings_in_use(&mut passages);
    let (mut rest, mut follows_removal, mut ends_in_gap) = (String::new(), false, true);
    for passage in &passages {
        let is_blank = passage.kind == Kind::Blank;
        follows_removal = passage.is_stock || is_blank && follows_removal && ends_in_gap;
        if !follows_removal {
            rest.push_str(passage.text);
            ends_in_gap = is_blank;
        }
    }
    Some(rest)
}

/// A stock heading stays above the user's lines, and above the user's subsections if it had no text of its own.
fn keep_headings_in_use(passages: &mut [Passage]) {
    let (mut has_theirs, mut has_stock, mut next_heading_goes) = (false, false, false);
    for passage in passages.iter_mut().rev() {
        match passage.kind {
            Kind::Blank => {}
            Kind::Text if passage.is_stock => has_stock = true,
            Kind::Text => has_theirs = true,
            Kind::Heading => {
                passage.is_stock &= !has_theirs && (has_stock || next_heading_goes);
                (has_theirs, has_stock, next_heading_goes) = (false, false, passage.is_stock || has_stock);
            }
        }
    }
}

fn passages(text: &str) -> Vec<Passage<'_>> {
    let mut passages = Vec::new();
    let mut start = 0;
    for line in markdown::lines(text) {
        let kind = match line.kind {
            LineKind::FenceOpen { .. } | LineKind::Code if line.end < text.len() => continue,
            LineKind::Prose if line.text.trim().is_empty() => Kind::Blank,
            LineKind::Prose if line.text.starts_with('#') => Kind::Heading,
            _ => Kind::Text,
        };
        let text = &text[start..line.end];
        passages.push(Passage { text, kind, is_stock: kind != Kind::Blank && STOCK.has_passage(text) });
        start = line.end;
    }
    passages
}
