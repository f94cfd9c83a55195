//! The limits on failed fixes and on rejections, and the parent's answer once one is reached.

use std::collections::BTreeMap;

use crate::config::Project;
use crate::error::{Error, Result};
use crate::flow::board::Standing;
use crate::flow::events::{Ending, Event, EventKind};
use crate::flow::scope;
use crate::flow::session::Session;
use crate::flow::stage::Step;
use crate::flow::state::{Attempt, History, Reopen, Reviews, Stop, StopCause, needs_grant};
use crate::flow::{Evidence, Note, Reply, Stage};
use crate::policy::{Assignment, FailureClass, keyword_enum, policy, same_keyword};

keyword_enum! {
    /// A reviewer's conclusion.
    pub enum Verdict ("verdict") {
        Approved = "approved",
        Rejected = "rejected",
    }
}

pub struct Reopening {
    pub class: FailureClass,
    pub reason: Note,
    pub tier: Option<Assignment>,
    pub evidence: Vec<Evidence>,
}

/// When the breaker trips, the attempt is recorded and the result is the refusal to go on.
pub fn fail(project: &Project, feature: &str, id: &str, failure: &Note, tried: &Note) -> Result<Reply> {
    let mut session = Session::open(project, feature)?;
    session.stage_after(Step::Claim, "`work fail`")?;
    let packet = session.claimed_packet(id)?;
    if let standing @ (Standing::Done | Standing::Stopped(..)) = session.order().standing(packet) {
        session.obstacle(packet, &standing).map_or(Ok(()), Err)?;
    }
    let (id, failure) = (packet.id.clone(), failure.to_string());
    session.record(session.event(EventKind::DebugAttempt, &id));
    let history = session.history_mut(&id);
    let round = history.reopens.len();
    history.attempts.push(Attempt { failure: failure.clone(), tried: tried.to_string(), round });
    let limit = usize::from(project.settings.limits.fix_attempts.get());
    if let Some(reason) = history.limit_reached(&failure, limit) {
        return trip(session, &id, StopCause::Breaker, reason);
    }
    let (same, all) = history.failed_fixes(&failure);
    session.commit()?;
    let said = format!("Recorded failed fix {same} of {limit} for `{failure}`, and {all} of {} for {id}.", 2 * limit);
    let left = (limit - same).min(2 * limit - all);
    Ok(Reply::new(said, format!("try another fix, and record it too if it fails; the breaker allows {left} more")))
}

impl History {
    /// Since the last reopening: those of `failure`, and all.
    fn failed_fixes(&self, failure: &str) -> (usize, usize) {
        let attempts = || self.attempts.iter().filter(|attempt| attempt.round == self.reopens.len());
        (attempts().filter(|it| same_keyword(&it.failure, failure)).count(), attempts().count())
    }

    /// Why the breaker trips, if it does.
    pub(in crate::flow) fn limit_reached(&self, failure: &str, limit: usize) -> Option<String> {
        match self.failed_fixes(failure) {
            (same, _) if same >= limit => Some(format!("{same} of {limit} fixes of `{failure}` failed")),
            (_, all) => (all >= 2 * limit).then(|| format!("{all} fixes failed on this one packet")),
        }
    }
}

fn trip(mut session: Session, id: &str, cause: StopCause, reason: String) -> Result<Reply> {
    let stop = Stop { cause, reason };
    session.record(Event { cause: Some(cause), ..session.event(EventKind::Escalate, id) });
    session.history_mut(id).stop = Some(stop.clone());
    Err(session.commit()?.stopped(id, &stop))
}

impl Reviews {
    /// Gives the rejections in a row.
    fn count(&mut self, verdict: Verdict) -> u32 {
        match verdict {
            Verdict::Approved => (self.approved, self.rejected_in_a_row) = (self.approved.saturating_add(1), 0),
            Verdict::Rejected => {
                self.rejected = self.rejected.saturating_add(1);
                self.rejected_in_a_row = self.rejected_in_a_row.saturating_add(1);
            }
        }
        self.rejected_in_a_row
    }
}

/// Of one packet, or without `id` of the whole feature.
pub fn review(
    project: &Project,
    feature: &str,
    id: Option<&str>,
    verdict: Verdict,
    findings: &[Note],
) -> Result<Reply> {
    if verdict == Verdict::Approved && !findings.is_empty() {
        return Err(Error::failed("`--finding` goes with a rejection")
            .help("record a finding that does not block with `cf-gen defer TEXT`"));
    }
    let mut session = Session::open(project, feature)?;
    if !session.flow.stage.is_active() {
        session.stage_after(Step::Claim, "a review")?;
    }
    let limit = u32::from(project.settings.limits.review_rejections.get());
    let Some(id) = id else { return review_feature(session, verdict, limit) };
    let packet = session.packet(id)?;
    if let Standing::Stopped(stopped, stop) = session.order().standing(packet) {
        return Err(session.stopped(stopped, stop));
    }
    let (id, index) = (packet.id.clone(), packet.index);
    if !packet.is_done() && session.claim_on(&id).is_none() && session.history(&id).is_none() {
        let claim = session.command("work claim", &format!("{id} --worker NAME"));
        return Err(Error::refused(format!("no work on {id} is on record, so there is nothing to review"))
            .help(format!("check the number; if it was built without a claim, {claim} first")));
    }
    let history = session.history_mut(&id);
    history.findings = findings.iter().map(Note::to_string).collect();
    let in_a_row = history.reviews.count(verdict);
    if verdict == Verdict::Approved {
        return Ok(Reply::new(format!("Approved {id}."), session.commit()?.next_step()));
    }
    session.history_mut(&id).published = false;
    session.set_box(index, false)?;
    session.record(session.event(EventKind::ReviewReject, &id));
    // A tick by hand had hidden this stop.
    if let Some((stopped, stop)) = session.flow.stop_of(&id).map(|(stopped, stop)| (stopped.to_owned(), stop.clone())) {
        return Err(session.commit()?.stopped(&stopped, &stop));
    }
    if in_a_row >= limit {
        return trip(session, &id, StopCause::Rejections, format!("{in_a_row} of {limit} rejections in a row"));
    }
    let board = session.commit()?;
    let next = match board.flow.stage {
        Stage::Evaluation => board.next_step(),
        _ => format!("hand the findings to a worker, with {}", board.command("work next", &format!("--id {id}"))),
    };
    Ok(Reply::new(format!("Rejected {id}, {in_a_row} of {limit} in a row. It is open again."), next))
}

fn review_feature(mut session: Session, verdict: Verdict, limit: u32) -> Result<Reply> {
    let (in_a_row, name) = (session.flow.reviews.count(verdict), session.feature.name.clone());
    if verdict == Verdict::Approved {
        return Ok(Reply::new(format!("Approved {name}."), session.commit()?.next_step()));
    }
    session.record(Event::now(EventKind::ReviewReject));
    if in_a_row == limit {
        session.record(Event { cause: Some(StopCause::Rejections), ..Event::now(EventKind::Escalate) });
    }
    session.commit()?;
    if in_a_row >= limit {
        return Err(Error::refused(format!("{name} has had {in_a_row} rejections in a row, and the limit is {limit}"))
            .help("ask for no further review; the debugger or the parent settles the findings"));
    }
    let said = format!("Rejected {name}, {in_a_row} of {limit} in a row.");
    Ok(Reply::new(said, "add tasks to tasks.md for the findings that block"))
}

pub fn reopen(project: &Project, feature: &str, id: &str, reopening: &Reopening) -> Result<Reply> {
    let mut session = Session::open(project, feature)?;
    // The parent may have repackaged first, so that the stopped task is no longer in tasks.md.
    let id = if session.history(id).is_some() { id.to_owned() } else { session.task(id)?.id.clone() };
    let Some((id, after)) = session.flow.stop_of(&id).map(|(id, stop)| (id.to_owned(), stop.clone())) else {
        return Err(Error::refused(format!("{id} is not stopped, so there is nothing to reopen"))
            .help("to change its tier or its shape, edit tasks.md"));
    };
    let Reopening { class, tier, .. } = *reopening;
    let evidence = xhigh_evidence(reopening)?;
    session.notice_packets()?;
    let repackage = Event { failure_class: Some(class), ..session.event(EventKind::Repackage, &id) };
    if let Some(claim) = session.claim_on_task(&id).cloned() {
        session.end_claim(&claim.packet, Ending::Released, scope::changes(project, &claim).ok().as_ref());
    }
    session.record(Event { time: crate::flow::stored::now(), ..repackage });
    let history = session.history_mut(&id);
    history.stop = None;
    history.reviews.rejected_in_a_row = 0;
    // A grant is for one round.
    history.tier = tier.or(history.tier.filter(|earlier| !needs_grant(*earlier)));
    history.reopens.push(Reopen { class, reason: reopening.reason.to_string(), after, evidence });
    let board = session.commit()?;
    let tier = tier.map(|tier| format!(" for {tier}")).unwrap_or_default();
    let said = format!("Reopened {id}{tier}.\nRemedy for {class}: {}.", class.remedy());
    let next = match class {
        FailureClass::SpecConflict => {
            format!("on the human's word, {}", board.command("freeze", "--open --reason TEXT"))
        }
        FailureClass::OutOfScope => {
            let defer = board.command("work publish", &format!("{id} --status deferred"));
            format!("`cf-gen defer TEXT` for the finding, or {defer} for the whole packet")
        }
        _ => format!("apply the remedy, then {}", board.command("work next", "")),
    };
    Ok(Reply::new(said, next))
}

fn xhigh_evidence(reopening: &Reopening) -> Result<BTreeMap<String, String>> {
    let conditions = &policy().xhigh;
    let ids: Vec<&str> = conditions.iter().map(|condition| condition.id.as_str()).collect();
    let evidence = Evidence::by_id(&reopening.evidence, &ids)?;
    let Some(tier) = reopening.tier.filter(|tier| needs_grant(*tier)) else { return Ok(evidence) };
    if reopening.class != FailureClass::ImplementationComplex {
        let (only, class) = (FailureClass::ImplementationComplex, reopening.class);
        return Err(Error::refused(format!("{tier} answers only {only}, not {class}")).help(class.remedy()));
    }
    let missing = conditions.iter().filter(|condition| !evidence.contains_key(&condition.id));
    let flags: String = missing.map(|it| format!("\n  --evidence {}=TEXT  ({})", it.id, it.text)).collect();
    if flags.is_empty() {
        return Ok(evidence);
    }
    Err(Error::refused(format!("{tier} needs all {} of its conditions stated", conditions.len()))
        .help(format!("choose high, or add what is missing:{flags}")))
}
