//! Checks that skills and agents have in common. Each reports under the rule that it is given.

pub mod model;
pub mod syntax;

use crate::error::closest;
use crate::lint::Finding;

/// Keeps a project with many skills and many wrong names from comparing all with all.
const MAX_COMPARED: usize = 100;

/// Adds the known name that `typed` is likely a slip for, or else `otherwise`, as the help.
pub fn suggest<S: AsRef<str>>(
    finding: Finding,
    typed: &str,
    known: impl IntoIterator<Item = S>,
    otherwise: &str,
) -> Finding {
    match closest(typed, known.into_iter().take(MAX_COMPARED)) {
        Some(likely) => finding.help(format!("did you mean `{}`?", likely.as_ref())),
        None => finding.help(otherwise),
    }
}

pub const IF_NEWER: &str = "if it is newer than this cf-gen, add it to `lint.known` in cf-gen.yaml";
