//! A list of paths, as people type it.

use super::syntax::narrow;

const JOINERS: [&str; 3] = ["and", "&", "と"];

/// A remark is in round brackets that stand apart from a path, or in a comment.
pub fn without_remarks(line: &str) -> String {
    let line = line.split("<!--").enumerate().map(|(index, part)| match index {
        0 => part,
        _ => part.split_once("-->").map_or("", |(_, rest)| rest),
    });
    let (mut kept, mut remark, mut depth, mut is_quoted) = (String::new(), String::new(), 0usize, false);
    let mut chars = line.flat_map(str::chars).peekable();
    while let Some(c) = chars.next() {
        let is_apart = c == '（' || kept.ends_with(|last: char| last.is_whitespace() || last == '`');
        match narrow(c) {
            '(' if depth > 0 || !is_quoted && is_apart => depth += 1,
            '`' if depth == 0 => is_quoted = !is_quoted,
            _ => {}
        }
        if depth > 0 { &mut remark } else { &mut kept }.push(c);
        if depth > 0 && narrow(c) == ')' {
            depth -= 1;
            // `(auth)/page.tsx` is a path after all.
            if depth == 0 && chars.peek() == Some(&'/') {
                kept += &remark;
            }
            if depth == 0 {
                remark.clear();
            }
        }
    }
    kept
}

/// What is in backticks, and what lies between commas outside them.
pub fn entries(line: &str) -> Vec<&str> {
    let mut depth = 0usize;
    let mut is_quoted = false;
    let pieces = line.split(|c| {
        match narrow(c) {
            '`' => is_quoted = !is_quoted,
            '{' | '(' if !is_quoted => depth += 1,
            '}' | ')' if !is_quoted => depth = depth.saturating_sub(1),
            ',' | ';' | '、' => return !is_quoted && depth == 0,
            _ => {}
        }
        false
    });
    let mut found = Vec::new();
    for piece in pieces.map(without_full_stop) {
        if piece.contains('`') {
            let parts = piece.split('`').enumerate();
            found.extend(parts.filter_map(|(index, part)| if index % 2 == 1 { Some(part) } else { joined_word(part) }));
        } else {
            // Several globs with only spaces between them, or one path with a space in it.
            let words: Vec<&str> = piece.split_whitespace().collect();
            let are_paths = words.iter().all(|word| word.contains(['/', '.', '*']) || JOINERS.contains(word));
            let is_list = words.split(|word| JOINERS.contains(word)).all(|between| between.len() <= 1);
            match are_paths || is_list {
                true => found.extend(words.into_iter().filter(|word| !JOINERS.contains(word))),
                false => found.push(piece),
            }
        }
    }
    found.into_iter().map(str::trim).filter(|entry| !entry.is_empty()).collect()
}

fn without_full_stop(piece: &str) -> &str {
    let piece = piece.trim();
    piece.strip_suffix(['.', '。']).filter(|rest| !rest.is_empty() && !rest.ends_with(['.', '\\'])).unwrap_or(piece)
}

/// The `Makefile` of `` `a.py` and Makefile ``.
fn joined_word(text: &str) -> Option<&str> {
    match text.split_whitespace().collect::<Vec<_>>().as_slice() {
        [joiner, word] | [word, joiner] if JOINERS.contains(joiner) => Some(word),
        _ => None,
    }
}
