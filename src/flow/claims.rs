//! `.run/claims.json`: who is working on what, across all features.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{RunDir, stored};
use crate::config::Project;
use crate::error::Result;
use crate::files::RelPath;
use crate::policy::Assignment;

const CLAIMS_FILE: &str = "claims.json";
/// The worker name that claims any tier, outside the cap.
pub const PARENT: &str = "parent";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub feature: String,
    /// The spec's folder.
    pub folder: RelPath,
    pub packet: String,
    pub work_item: String,
    pub worker: String,
    pub tier: Option<Assignment>,
    /// Globs from the project root. Empty if the packet has none, and so runs alone.
    pub writes: Vec<String>,
    pub time: Timestamp,
    /// The task's unticked line. While tasks.md holds it, nobody has ticked the box.
    pub line: String,
    /// The writes of every other claim that has been live since this one began.
    pub neighbours: BTreeSet<String>,
    /// Files outside all those writes, whose change the parent has accepted.
    pub excused: BTreeSet<String>,
}

impl Claim {
    pub fn is_parents(&self) -> bool {
        self.worker == PARENT
    }
}

#[derive(Serialize, Deserialize)]
struct ClaimsFile {
    version: u32,
    claims: Vec<Claim>,
}

/// The claims as stored. A tick or a passed gate may have ended some of them.
pub(super) fn load(project: &Project) -> Result<Vec<Claim>> {
    let file = RunDir::of(project).file(CLAIMS_FILE)?;
    let Some(text) = stored::read_text(&project.root, &file)? else { return Ok(Vec::new()) };
    let parsed = stored::parse(&text, |stored: &ClaimsFile| stored.version, "delete it, which releases every claim");
    Ok(parsed.map_err(|error| error.in_file(file))?.claims)
}

pub(super) fn save(project: &Project, claims: &[Claim]) -> Result<()> {
    let content = ClaimsFile { version: stored::VERSION, claims: claims.to_vec() };
    stored::write_json(&project.root, &RunDir::of(project).file(CLAIMS_FILE)?, &content)
}
