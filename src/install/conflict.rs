//! What stops a plan, and what the user should merely hear of.

use super::edit::HandEdit;
use crate::error::Error;
use crate::files::RelPath;

pub enum Conflict {
    /// Output that was changed by hand.
    Edited { path: RelPath, edit: HandEdit },
    /// The same, where the sources no longer make the file.
    EditedOrphan(RelPath),
    /// Text that cf-gen has no record of writing.
    Foreign(RelPath),
    /// A file that cannot be changed safely, even by force.
    Unusable(Error),
}

impl Conflict {
    pub fn forceable_path(&self) -> Option<&RelPath> {
        match self {
            Self::Edited { path, .. } | Self::EditedOrphan(path) | Self::Foreign(path) => Some(path),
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
                let homes = homes.collect::<Vec<_>>().join(" and ");
                let help = (!homes.is_empty()).then(|| format!("the edit belongs in {homes}"));
                Error { help, ..Error::refused("was edited by hand").in_file(path).at_line(edit.line) }
            }
            Self::EditedOrphan(path) => Error::refused("was edited by hand, and is no longer generated")
                .in_file(path)
                .help("delete it if you do not need it"),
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
    Unreachable(RelPath),
    /// An entry of `keep` that names nothing.
    IdleKeep(RelPath),
}
