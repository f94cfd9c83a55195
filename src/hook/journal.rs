//! `.run/hook.json`: what the hook remembers from one call to the next.

use serde::{Deserialize, Serialize};

use super::bindings::Binding;
use crate::config::Project;
use crate::error::{Error, Result};
use crate::files::Mutex;
use crate::flow::{RunDir, stored};

const FILE: &str = "hook.json";
const LOCK: &str = "hook.lock";
/// Of each list. Every edit by a worker reads the file, so it must stay small.
const MAX_ENTRIES: usize = 128;

#[derive(Default, Serialize, Deserialize)]
pub struct Journal {
    version: u32,
    /// Oldest first.
    pub bindings: Vec<Binding>,
    /// Hashes of the latest calls that an event was recorded for.
    pub recorded: Vec<String>,
}

impl Journal {
    /// A damaged file counts as empty, and a newer one is an error.
    pub fn load(project: &Project) -> Result<Self> {
        let Ok(Some(text)) = stored::read_text(&project.root, &RunDir::of(project).file(FILE)?) else {
            return Ok(Self::default());
        };
        match stored::parse(&text, "") {
            Err(damaged) if damaged.line.is_some() => Ok(Self::default()),
            parsed => parsed,
        }
    }

    /// Applies `change` while no other hook does.
    pub fn update<T>(project: &Project, change: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let run_dir = RunDir::of(project);
        let _held = Mutex::acquire(&run_dir.prepare(LOCK)?).map_err(|error| Error::io("lock", LOCK, &error))?;
        let mut journal = Self { version: stored::VERSION, ..Self::load(project)? };
        let outcome = change(&mut journal);
        journal.bindings.drain(..journal.bindings.len().saturating_sub(MAX_ENTRIES));
        journal.recorded.drain(..journal.recorded.len().saturating_sub(MAX_ENTRIES));
        stored::write_json(&project.root, &run_dir.file(FILE)?, &journal)?;
        Ok(outcome)
    }
}
