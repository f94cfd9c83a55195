//! Adding to the Deferred Ledger, and finding a feature's entries in it.

use super::claims::Roster;
use super::edited_file::EditedFile;
use super::{RunDir, watch};
use crate::config::Project;
use crate::error::{Error, Result};
use crate::files::remove_staged;
use crate::policy::policy;
use crate::spec::{DeferredItem, Feature, LEDGER_FILE, Ledger};

const UNSTATED: &str = "not stated";

/// Each part is Markdown.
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
    let in_hand = only_work_in_hand(project);
    let features = Feature::all(&project.root, &project.settings.kiro_dir)?;
    deferral.found_in = match (deferral.found_in, in_hand) {
        (None, Some((feature, Some(packet)))) => Some(format!("{feature}, task {packet}")),
        (None, Some((feature, None))) => Some(feature),
        // The handoff and the report find an entry by its feature's name.
        (Some(place), Some((feature, _))) if !features.iter().any(|it| names(&place, &it.name)) => {
            Some(format!("{feature}, {place}"))
        }
        (place, _) => place,
    };
    add(project, deferral)
}

/// The feature, and the packet if only one is claimed.
fn only_work_in_hand(project: &Project) -> Option<(String, Option<String>)> {
    match Roster::load(project).ok()?.live.as_slice() {
        [claim] => Some((claim.feature.clone(), Some(claim.packet.clone()))),
        [claim, others @ ..] => {
            others.iter().all(|other| other.folder == claim.folder).then(|| (claim.feature.clone(), None))
        }
        [] => <[_; 1]>::try_from(watch::active_features(project)).ok().map(|[feature]| (feature.name, None)),
    }
}

/// The caller holds the mutex.
pub(super) fn add(project: &Project, deferral: Deferral) -> Result<String> {
    let Deferral { description, kind, found_in, why, impact, timing } = deferral;
    remove_staged(&project.settings.kiro_dir.under(&project.root));
    let mut ledger = EditedFile::open(&project.root, project.settings.kiro_dir.join(LEDGER_FILE)?)?;
    let next_id = |ledger: &EditedFile| Ledger::parse(&ledger.text.replace("\r\n", "\n")).next_id();
    let id = next_id(&ledger);
    if ledger.text.trim().is_empty() {
        ledger.append_section("# Deferred Ledger\n");
    }
    let timing = timing.or_else(|| Some("after the next human evaluation".to_owned()));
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

/// The entries whose `Found in` names `feature`.
pub fn entries_of<'a>(ledger: &'a Ledger, feature: &'a str) -> impl Iterator<Item = &'a DeferredItem> {
    ledger.items.iter().filter(|item| item.entry.field("Found in").is_some_and(|place| names(&place.text, feature)))
}

/// As a whole word, in any letter case.
fn names(place: &str, feature: &str) -> bool {
    let (place, feature) = (place.replace('\\', "").to_lowercase(), feature.to_lowercase());
    let continues_a_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    // What follows is a task, whose id or word could be another feature's name.
    let parts: Vec<&str> = place.split(", task ").next().unwrap_or_default().split(&feature).collect();
    parts
        .array_windows()
        .any(|[before, after]| !before.ends_with(continues_a_name) && !after.starts_with(continues_a_name))
}
