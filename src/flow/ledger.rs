//! Adding to the Deferred Ledger.

use super::claims::Roster;
use super::edited_file::EditedFile;
use super::{RunDir, watch};
use crate::config::Project;
use crate::error::{Error, Result};
use crate::policy::policy;
use crate::spec::{LEDGER_FILE, Ledger};

const UNSTATED: &str = "not stated";

#[derive(Default)]
pub struct Deferral {
    pub description: String,
    pub kind: Option<String>,
    pub found_in: Option<String>,
    pub why: Option<String>,
    pub impact: Option<String>,
    pub timing: Option<String>,
}

/// Gives the new entry's id.
pub fn defer(project: &Project, mut deferral: Deferral) -> Result<String> {
    let _lock = RunDir::of(project).lock()?;
    deferral.found_in = deferral.found_in.or_else(|| only_work_in_hand(project));
    add(project, deferral)
}

fn only_work_in_hand(project: &Project) -> Option<String> {
    match Roster::load(project).ok()?.live.as_slice() {
        [claim] => Some(format!("{}, task {}", claim.feature, claim.packet)),
        [claim, others @ ..] => others.iter().all(|other| other.folder == claim.folder).then(|| claim.feature.clone()),
        [] => <[_; 1]>::try_from(watch::active_features(project)).ok().map(|[feature]| feature.name),
    }
}

/// The caller holds the mutex.
pub(super) fn add(project: &Project, deferral: Deferral) -> Result<String> {
    let Deferral { description, kind, found_in, why, impact, timing } = deferral;
    let mut ledger = EditedFile::open(&project.root, project.settings.kiro_dir.join(LEDGER_FILE)?)?;
    let next_id = |ledger: &EditedFile| Ledger::parse(&ledger.text.replace("\r\n", "\n")).next_id();
    let id = next_id(&ledger);
    if ledger.text.trim().is_empty() {
        ledger.append_section("# Deferred Ledger\n");
    }
    let timing = timing.or_else(|| Some("after human evaluation".to_owned()));
    let values = [kind, found_in, Some(description), why, impact, timing];
    let fields = policy().record("Deferred Ledger").into_iter().flat_map(|record| &record.fields).zip(values);
    let lines = fields.map(|(field, value)| format!("- {}: {}\n", field.name, value.as_deref().unwrap_or(UNSTATED)));
    ledger.append_section(&format!("### {id}\n\n{}", lines.collect::<String>()));
    if next_id(&ledger) == id {
        let error = Error::failed("ends inside a code fence or a comment, which would hide a new entry");
        return Err(error.in_file(&ledger.file).help("close it, and run the command again"));
    }
    ledger.save(&project.root)?;
    Ok(id)
}
