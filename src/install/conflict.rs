//! What stops a plan, and what the user should merely hear of.

use super::edit::{HandEdit, SourceState};
use crate::error::Error;
use crate::files::RelPath;

pub enum Conflict {
    /// Output that was changed by hand.
    Edited { path: RelPath, edit: HandEdit },
    /// The same, where the sources no longer make the file.
    EditedOrphan(RelPath),
    /// The same, for a block or an entry in a file of the user's.
    EditedOrphanPart(RelPath),
    /// Text that cf-gen has no record of writing.
    Foreign(RelPath),
    /// A file that cannot be changed safely, even by force.
    Unusable(Error),
}

impl Conflict {
    pub fn forceable_path(&self) -> Option<&RelPath> {
        match self {
            Self::Edited { path, .. }
            | Self::EditedOrphan(path)
            | Self::EditedOrphanPart(path)
            | Self::Foreign(path) => Some(path),
            Self::Unusable(_) => None,
        }
    }

    pub fn error(&self) -> Error {
        match self {
            Self::Edited { path, edit } if edit.diff.contains("\n+<<<<<<< ") => {
                Error::refused("holds the conflict markers of a merge")
                    .in_file(path)
                    .at_line(edit.line)
                    .help("merge the sources only; `cf-gen generate --force` then makes this file afresh")
            }
            Self::Edited { path, edit } => {
                let homes = edit.origins.iter().map(|origin| match &origin.file {
                    Some(file) => format!("{file}:{}", origin.line),
                    None => format!("{0}:{1} (`cf-gen eject {0}`)", origin.template, origin.line),
                });
                let (cause, joiner) = match edit.sources {
                    SourceState::Unchanged => ("was edited by hand", " and "),
                    SourceState::Changed => ("was edited by hand, and differs by newer sources too", " or "),
                };
                let homes = homes.collect::<Vec<_>>().join(joiner);
                let has_agent_keys = edit.origins.iter().any(|origin| origin.template.ends_with("/agent.yaml"));
                let tiers = if has_agent_keys { "; set a model or effort under `tiers` in cf-gen.yaml" } else { "" };
                let help = (!homes.is_empty()).then(|| format!("the edit belongs in {homes}{tiers}"));
                Error { help, ..Error::refused(cause).in_file(path).at_line(edit.line) }
            }
            Self::EditedOrphan(path) => Error::refused("was edited by hand, and is no longer generated")
                .in_file(path)
                .help("delete it if you do not need it"),
            Self::EditedOrphanPart(path) => {
                Error::refused("cf-gen's part of this file was edited by hand, and is no longer generated")
                    .in_file(path)
                    .help("undo that edit, or take cf-gen's block or entry out of the file")
            }
            Self::Foreign(path) => Error::refused("holds text that cf-gen has no record of writing").in_file(path),
            Self::Unusable(error) => error.clone(),
        }
    }
}

pub enum Note {
    Saved {
        path: RelPath,
        copy: RelPath,
    },
    /// A template that is the user's. It is behind if cf-gen's own has changed since.
    OwnTemplate {
        path: RelPath,
        is_behind: bool,
    },
    /// A key that the user had set to another value.
    OwnSetting {
        path: RelPath,
        key: String,
    },
    /// No longer wanted, but edited.
    Left(RelPath),
    /// The same, for a block or an entry.
    LeftPart(RelPath),
    Unreachable(RelPath),
    /// An entry of `keep` that names nothing.
    IdleKeep(RelPath),
}
