//! The markers that a merge leaves in a file when it cannot join two changes.

use std::fmt::Display;

use crate::error::Error;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Ours,
    Base,
    Theirs,
    Both,
}

/// The part that begins after `line`, if it is a marker.
fn marker(line: &str) -> Option<Part> {
    match line.split([' ', '\r', '\n']).next()? {
        "<<<<<<<" => Some(Part::Ours),
        "|||||||" => Some(Part::Base),
        "=======" => Some(Part::Theirs),
        ">>>>>>>" => Some(Part::Both),
        _ => None,
    }
}

/// The refusal of a file that holds a conflict, or what is left of one.
pub fn conflict(text: &str, file: impl Display) -> Option<Error> {
    // A line of equals signs alone may underline a heading.
    let index = text.lines().position(|line| matches!(marker(line), Some(Part::Ours | Part::Both)))?;
    let error = Error::refused("holds the conflict markers of a merge").in_file(file).at_line(index + 1);
    Some(error.help("keep the lines you want, delete the markers, and run the command again"))
}

/// `text` as each of the merged branches had it: ours, then theirs.
pub fn sides(text: &str) -> [String; 2] {
    [Part::Ours, Part::Theirs].map(|kept| {
        let mut part = Part::Both;
        let is_kept = |line: &&str| match marker(line) {
            Some(next) => {
                part = next;
                false
            }
            None => part == Part::Both || part == kept,
        };
        text.split_inclusive('\n').filter(is_kept).collect()
    })
}
