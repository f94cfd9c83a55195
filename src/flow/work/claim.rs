//! Taking a packet, and giving it back.

use std::collections::BTreeSet;

use crate::config::Project;
use crate::error::{Error, Result};
use crate::flow::board::Standing;
use crate::flow::claims::{Claim, PARENT};
use crate::flow::events::{Ending, Event, EventKind};
use crate::flow::scope;
use crate::flow::session::Session;
use crate::flow::snapshot::Snapshot;
use crate::flow::stage::Step;
use crate::flow::state::needs_grant;
use crate::flow::{Board, Note, Reply, WorkerName, some_of, stored};
use crate::policy::Assignment;
use crate::spec::{Task, Writes};

pub struct Request {
    pub worker: WorkerName,
    pub tier: Option<Assignment>,
    /// The parent's, for a worker past the cap.
    pub reason: Option<Note>,
}

pub fn claim(project: &Project, feature: &str, id: &str, request: &Request) -> Result<Reply> {
    let mut session = Session::open(project, feature)?;
    session.require_frozen()?;
    session.step(Step::Claim, "a claim")?;
    let (packet, worker) = (session.packet(id)?, &request.worker.0);
    let standing = session.order().standing(packet);
    if let Standing::Claimed(reserved) = standing
        && reserved.is_reserved
        && reserved.worker == *worker
        && request.reason.is_none()
    {
        let reserved = reserved.clone();
        session.claim_mut(&reserved.packet).into_iter().for_each(|claim| claim.is_reserved = false);
        return Ok(granted(&session.commit()?, &reserved));
    }
    if let Some(refusal) = session.obstacle(packet, &standing) {
        if project.settings.telemetry && matches!(standing, Standing::Claimed(held) if held.worker != *worker) {
            let id = packet.id.clone();
            session.claim_mut(&id).into_iter().for_each(|held| _ = held.rivals.insert(worker.clone()));
            session.commit_claims_only()?;
        }
        return Err(refusal);
    }
    let tier = tier_to_claim_with(&session, packet, request)?;
    if worker != PARENT && request.reason.is_none() && session.is_at_cap() {
        let help = "wait for a worker to finish; only the parent may go past the cap, with `--reason TEXT`";
        return Err(Error::refused(session.cap_reached()).help(help));
    }
    let mut claim = Claim {
        feature: session.feature.name.clone(),
        folder: session.feature.path.clone(),
        packet: packet.id.clone(),
        title: packet.title.clone(),
        work_item: session.work_item(packet).id.clone(),
        worker: worker.clone(),
        tier,
        writes: session.writes(packet)?,
        time: stored::now(),
        line: session.tasks.get(packet.span.range()).unwrap_or_default().to_owned(),
        neighbours: Writes::default(),
        strays: BTreeSet::new(),
        excused: BTreeSet::new(),
        rivals: BTreeSet::new(),
        is_reserved: request.reason.is_some() && worker != PARENT,
    };
    let dangling = dangling_dependencies(&session, packet);
    for other in &mut session.claims {
        remember(&mut other.neighbours, claim.writes.as_ref());
        remember(&mut claim.neighbours, other.writes.as_ref());
    }
    match Snapshot::take(project) {
        Some(snapshot) => snapshot.save(project, &claim.snapshot_key())?,
        None => Snapshot::discard(project, &claim.snapshot_key()),
    }
    session.history_mut(&claim.packet).published = false;
    session.notice_packets()?;
    session.record(Event::of_claim(EventKind::WorkClaim, &claim));
    session.claims.push(claim.clone());
    Ok(granted(&session.commit()?, &claim).warning(dangling))
}

fn granted(board: &Board, claim: &Claim) -> Reply {
    let Claim { packet, worker, .. } = claim;
    let tier = claim.tier.map(|tier| format!(" as {tier}")).unwrap_or_default();
    let writes = claim.writes.as_ref().map_or("not limited; it runs alone".to_owned(), Writes::to_string);
    let publish = board.command("work publish", &format!("{packet} --status done"));
    let fail = board.command("work fail", &format!("{packet} --failure KEY --tried TEXT"));
    let said = format!("Claimed {packet} for {worker}{tier}.\nWrites: {writes}");
    Reply::new(said, format!("do the work, then {publish}; after each fix that fails, {fail}"))
}

fn remember(neighbours: &mut Writes, writes: Option<&Writes>) {
    for glob in writes.into_iter().flat_map(|writes| &writes.0) {
        if !neighbours.0.contains(glob) {
            neighbours.0.push(glob.clone());
        }
    }
}

fn dangling_dependencies(board: &Board, packet: &Task) -> Option<String> {
    let depends = board.plan.lineage(packet).flat_map(|task| &task.depends);
    let dangling = depends.filter(|reference| board.plan.is_dangling(reference));
    let dangling = some_of(dangling.map(|reference| &reference.text));
    (!dangling.is_empty()).then(|| format!("`_Depends:_` names {dangling}, which tasks.md does not have"))
}

fn tier_to_claim_with(board: &Board, packet: &Task, request: &Request) -> Result<Option<Assignment>> {
    let (id, own) = (&packet.id, board.tier(packet)?);
    let tier = match (request.tier, own) {
        (asked, own) if request.worker.0 == PARENT => return Ok(asked.or(own)),
        (Some(asked), Some(own)) if asked.tier != own.tier => {
            let next = board.command("work next", &format!("--tier {}", asked.tier));
            return Err(Error::refused(format!("wrong tier: {id} is a packet for {own}, not for {asked}")).help(next));
        }
        (Some(asked), Some(own)) => Some(Assignment { effort: asked.effort.or(own.effort), ..own }),
        (asked, own) => asked.or(own),
    };
    tier.and_then(|tier| ungranted(board, packet, tier)).map_or(Ok(tier), Err)
}

pub(super) fn ungranted(board: &Board, packet: &Task, tier: Assignment) -> Option<Error> {
    let id = &packet.id;
    let granted = board.history(id).and_then(|history| history.tier?.effort);
    (needs_grant(tier) && granted < tier.effort).then(|| {
        let reopen = board.command("work reopen", &format!("{id} --tier {tier} …"));
        Error::refused(format!("{tier} was not granted to {id}")).help(format!(
            "claim with `--tier {}-high`; if that fails, the parent may grant more with {reopen}",
            tier.tier
        ))
    })
}

pub fn release(project: &Project, feature: &str, id: &str) -> Result<Reply> {
    let mut session = Session::open(project, feature)?;
    // After a renumbering, tasks.md may no longer have the number that was claimed.
    let id = if session.claim_on(id).is_some() { id.to_owned() } else { session.task(id)?.id.clone() };
    let Some(claim) = session.claim_on(&id).or_else(|| session.claim_on_task(&id)).cloned() else {
        return Ok(Reply::new(format!("{id} has no live claim."), session.commit()?.next_step()));
    };
    let changes = scope::changes(project, &claim).ok();
    session.end_claim(&claim.packet, Ending::Released, changes.as_ref());
    let left = some_of(changes.iter().flat_map(|changes| changes.inside.iter().chain(&changes.outside)));
    let warning = (!left.is_empty()).then(|| format!("changed since the claim, and left as they are: {left}"));
    let said = format!("Released {id} from {}.", claim.worker);
    Ok(Reply::new(said, session.commit()?.next_step()).warning(warning))
}
