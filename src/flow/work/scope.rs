//! What really changed since a claim began, held against its writes.

use crate::config::Project;
use crate::flow::claims::Claim;
use crate::flow::events::Ending;
use crate::flow::session::Session;
use crate::flow::snapshot::Snapshot;
use crate::spec::Writes;

pub struct Changes {
    pub inside: Vec<String>,
    /// Outside the writes of every claim that has been live since this one began.
    pub outside: Vec<String>,
}

/// The error says why they cannot be known.
pub fn changes(project: &Project, claim: &Claim) -> Result<Changes, &'static str> {
    let now = Snapshot::take(project).ok_or("there is no git repository here")?;
    let before = Snapshot::load(project, &claim.snapshot_key()).ok_or("there is no snapshot from the claim")?;
    let (is_own, is_neighbours) = (claim.writes.as_ref().map(Writes::matcher), claim.neighbours.matcher());
    let changed = now.changes_since(&before, &project.root).into_iter();
    let (inside, mut outside): (Vec<_>, Vec<_>) = changed.partition(|file| is_own.as_ref().is_none_or(|own| own(file)));
    outside.retain(|file| !is_neighbours(file) && !claim.excused.contains(file));
    Ok(Changes { inside, outside })
}

/// Ends the claim on `id`, with the counts that telemetry keeps of it.
pub fn end_claim(session: &mut Session, id: &str, ending: Ending, changes: Option<&Changes>) {
    let checked = session.claim_on(id).filter(|claim| claim.writes.is_some()).zip(changes);
    let out_of_scope = checked.map(|(claim, changes)| {
        claim.strays.len() + changes.outside.iter().filter(|file| !claim.strays.contains(*file)).count()
    });
    if let Some(event) = session.end_claim(id, ending) {
        (event.files_changed, event.out_of_scope) = (changes.map(|changes| changes.inside.len()), out_of_scope);
    }
}
