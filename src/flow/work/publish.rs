//! A worker's result: the scope check, the tick, and the end of the claim.

use crate::config::Project;
use crate::error::{Error, Result, counted};
use crate::flow::events::{Ending, Event, EventKind};
use crate::flow::ledger::{self, Deferral};
use crate::flow::scope;
use crate::flow::session::Session;
use crate::flow::stage::Step;
use crate::flow::state::{Stop, StopCause};
use crate::flow::{Note, Reply, some_of};
use crate::policy::keyword_enum;

keyword_enum! {
    /// How work on a packet ended.
    pub enum Status ("status") {
        Done = "done",
        Blocked = "blocked",
        Unresolved = "unresolved",
        Deferred = "deferred",
    }
}

pub struct Publication {
    pub status: Status,
    pub facts: Vec<Note>,
    /// Why the packet stops; for `done`, why the parent accepts changes outside its writes.
    pub reason: Option<Note>,
}

pub fn publish(project: &Project, feature: &str, id: &str, publication: &Publication) -> Result<Reply> {
    let mut session = Session::open(project, feature)?;
    let packet = session.claimed_packet(id)?;
    let (id, index, is_ticked) = (packet.id.clone(), packet.index, packet.is_done());
    if is_ticked && publication.status != Status::Done {
        let reject = session.command("work review", &format!("{id} --verdict rejected"));
        return Err(Error::refused(format!("{id} is ticked")).help(format!("clear its box in tasks.md, or {reject}")));
    }
    session.revive_claim(&id);
    session.require_same_task(&id)?;
    if let Some((stopped, stop)) = session.flow.stop_of(&id).filter(|_| publication.status == Status::Done) {
        return Err(session.stopped(stopped, stop));
    }
    // The parent defers packets that nobody holds, and a tick by hand has ended its claim already.
    if session.claim_on(&id).is_none() && !is_ticked {
        if publication.status != Status::Deferred {
            session.stage_after(Step::Claim, "`work publish`")?;
            let claim = session.command("work claim", &format!("{id} --worker NAME"));
            return Err(Error::refused(format!("{id} has no live claim")).help(claim));
        }
        session.require_frozen()?;
    }
    let known = &mut session.history_mut(&id).facts;
    for fact in publication.facts.iter().map(Note::to_string) {
        if !known.contains(&fact) {
            known.push(fact);
        }
    }
    let reason = publication.reason.as_ref();
    match publication.status {
        Status::Done => finish(session, &id, index, reason),
        Status::Blocked => stop(session, &id, StopCause::Blocked, Ending::Blocked, reason),
        Status::Unresolved => stop(session, &id, StopCause::Unresolved, Ending::Unresolved, reason),
        Status::Deferred => stop(session, &id, StopCause::Deferred, Ending::Deferred, reason),
    }
}

fn finish(mut session: Session, id: &str, index: usize, reason: Option<&Note>) -> Result<Reply> {
    let claim = session.claim_on(id).cloned();
    let changes = claim.as_ref().map_or(Err("it was ticked already"), |claim| scope::changes(session.project, claim));
    let outside = changes.as_ref().map_or(&[][..], |changes| &changes.outside);
    let mut warning = changes.as_ref().err().map(|why| format!("the write scope was not checked: {why}"));
    if let Some(writes) = claim.and_then(|claim| claim.writes).filter(|_| !outside.is_empty()) {
        let cause = format!("changed outside the writes of {id} ({writes}): {}", some_of(outside));
        let Some(reason) = reason else {
            session.claim_mut(id).into_iter().for_each(|claim| claim.strays.extend(outside.iter().cloned()));
            session.commit_claims_only()?;
            let help =
                "undo those changes that are yours, or report them; the parent may accept them with `--reason TEXT`";
            return Err(Error::refused(cause).help(help));
        };
        // The other workers would otherwise be refused for the same files.
        session.claims.iter_mut().for_each(|other| other.excused.extend(outside.iter().cloned()));
        session.history_mut(id).facts.push(format!("Also changed {}: {reason}", some_of(outside)));
        warning = Some(format!("accepted, though {cause}"));
    }
    session.history_mut(id).published = true;
    session.end_claim(id, Ending::Done, changes.as_ref().ok());
    session.set_box(index, true)?;
    let board = session.commit()?;
    let files = changes.map(|changes| format!(", with {} changed", counted(changes.inside.len(), "file")));
    let review = board.command("work review", &format!("{id} --verdict approved|rejected"));
    let said = format!("{id} is done{}.", files.unwrap_or_default());
    let thawed = board.require_frozen().err().filter(|_| board.flow.is_frozen()).map(|error| error.to_string());
    Ok(Reply::new(said, format!("the parent records its review with {review}")).warning(warning).warning(thawed))
}

/// Never refused for its changes: a worker that cannot go on must be able to let go.
fn stop(mut session: Session, id: &str, cause: StopCause, ending: Ending, reason: Option<&Note>) -> Result<Reply> {
    let changes = session.claim_on(id).and_then(|claim| scope::changes(session.project, claim).ok());
    let earlier = session.history(id).and_then(|history| history.stop.clone());
    let mut said = format!("{id} is {cause}.");
    if cause == StopCause::Deferred && earlier.as_ref().is_none_or(|earlier| earlier.cause != cause) {
        let deferral = Deferral {
            description: session.task(id)?.title.clone(),
            kind: Some("Task".to_owned()),
            found_in: Some(format!("{}, task {id}", session.feature.name)),
            why: reason.map(Note::to_markdown),
            ..Deferral::default()
        };
        said = format!("{id} is deferred, as {} in the ledger.", ledger::add(session.project, deferral)?);
        if session.claim_on(id).is_none() {
            session.record(Event { ending: Some(ending), ..session.event(EventKind::WorkBlocked, id) });
        }
    }
    let escalation = Event { cause: Some(cause), ..session.event(EventKind::Escalate, id) };
    let reason = reason.map(Note::to_string);
    let stop = match earlier.filter(|_| cause != StopCause::Deferred) {
        // The breaker came first, and stays the cause.
        Some(earlier) => match reason {
            Some(reason) => Stop { reason: format!("{}; {reason}", earlier.reason), ..earlier },
            None => earlier,
        },
        None => {
            if cause != StopCause::Deferred {
                session.record(escalation);
            }
            Stop { cause, reason: reason.unwrap_or_else(|| "no reason given".to_owned()) }
        }
    };
    session.end_claim(id, ending, changes.as_ref());
    session.history_mut(id).stop = Some(stop.clone());
    let board = session.commit()?;
    let outside = some_of(changes.iter().flat_map(|changes| &changes.outside));
    let warning = (!outside.is_empty()).then(|| format!("changed outside the writes of {id}: {outside}"));
    let next = board.stopped(id, &stop).help.filter(|_| cause != StopCause::Deferred);
    Ok(Reply::new(said, next.unwrap_or_else(|| board.next_step())).warning(warning))
}
