//! The compiler: sources and settings in, outputs out. It touches no file.

mod output;

use std::collections::BTreeMap;

pub use output::{Content, Origin, Output, Rendered};

use crate::config::{Settings, Sources};
use crate::error::Result;
use crate::files::RelPath;

/// Where the skill folders and memory files of [`linkable_paths`] really are, for those that are links.
pub type Links = BTreeMap<RelPath, RelPath>;

/// The paths whose being links to one another changes what is compiled.
pub fn linkable_paths(_settings: &Settings) -> Vec<RelPath> {
    Vec::new()
}

/// Everything that a project gets, sorted by path. Paths that `links` makes one file appear once.
pub fn project(_sources: &Sources, _settings: &Settings, _links: &Links) -> Result<Vec<Output>> {
    Ok(Vec::new())
}

/// A marketplace with one plugin in it, as whole files from the marketplace's root.
pub fn plugin(_sources: &Sources, _settings: &Settings) -> Result<Vec<Output>> {
    Ok(Vec::new())
}
