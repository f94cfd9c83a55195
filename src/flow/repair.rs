//! Joins the two sides of a flow.json that a merge left in conflict. Nothing that either side recorded is lost.

use std::path::Path;

use jiff::Timestamp;

use super::git::Git;
use super::state::{FLOW_FILE, Flow, History, Reviews, Stop, StopCause, shell_word};
use super::{Board, Reply, RunDir, stored};
use crate::config::Project;
use crate::error::{Error, Result};
use crate::files::{RelPath, Text, json, merge};
use crate::policy::FeedbackClass;
use crate::spec::Feature;

pub fn repair(project: &Project, name: &str) -> Result<Reply> {
    let feature = Feature::named(&project.root, &project.settings.kiro_dir, name)?;
    let _lock = RunDir::of(project).lock()?;
    let (root, file) = (&project.root, feature.file(FLOW_FILE));
    let text = stored::read_text(root, &file)?.unwrap_or_default();
    if Flow::conflict(&text, &file).is_none() {
        return Ok(Reply::new(format!("{file} has no conflict."), Board::open(project, name)?.next_step()));
    }
    let side = |stage, between_markers| {
        let text = staged(root, &file, stage).unwrap_or(between_markers);
        Flow::parse(&text).map_err(|error| match error.line {
            None => error.in_file(&file),
            Some(_) => Error::refused("a side of the conflict is not whole")
                .in_file(&file)
                .help("take the file from one of the branches, with `git checkout BRANCH -- FILE`"),
        })
    };
    let [ours, theirs] = json::two_readings(&text).unwrap_or_else(|| merge::sides(&text));
    let mut joined = join(side(":2", ours)?, side(":3", theirs)?);
    let limit = usize::from(project.settings.limits.fix_attempts.get());
    joined.packets.values_mut().for_each(|history| trip_if_due(history, limit));
    stored::write_json(root, &file, &joined)?;
    let said = format!("Joined both sides of {file}. The stage is `{}`.", joined.stage);
    Ok(Reply::new(said, format!("`git add {}`", shell_word(file.as_str()))))
}

/// Until the merge is committed, git has each side whole.
fn staged(root: &Path, file: &RelPath, stage: &str) -> Option<String> {
    Some(Text::decode(&Git::at(root).content(stage, file.as_str())?).ok()?.content)
}

/// The side that last took a step gives the stage.
fn join(ours: Flow, theirs: Flow) -> Flow {
    let rank = |flow: &Flow| (latest_mark(flow), flow.stage);
    let (mut flow, other) = if rank(&ours) >= rank(&theirs) { (ours, theirs) } else { (theirs, ours) };
    flow.first_freeze = flow.first_freeze.into_iter().chain(other.first_freeze).min_by_key(|mark| mark.time);
    let freezes = other.freeze.into_iter().chain(flow.freeze);
    flow.freeze = freezes.max_by_key(|freeze| (freeze.at.time, freeze.opened.is_some()));
    flow.reviews = most(flow.reviews, other.reviews);
    add_new(&mut flow.gates, other.gates);
    flow.gates.sort_by_key(|gate| gate.at.time);
    add_new(&mut flow.feedback, other.feedback);
    flow.feedback.sort_by_key(|feedback| feedback.at.time);
    for (id, history) in other.packets {
        let joined = join_histories(flow.packets.remove(&id).unwrap_or_default(), history);
        flow.packets.insert(id, joined);
    }
    flow
}

fn latest_mark(flow: &Flow) -> Option<Timestamp> {
    let gates = flow.gates.iter().map(|gate| &gate.at);
    let is_remark = |class| matches!(class, FeedbackClass::Deferred | FeedbackClass::NiceToHave);
    let feedback = flow.feedback.iter().filter(|it| !it.class.is_some_and(is_remark)).map(|feedback| &feedback.at);
    flow.freeze
        .iter()
        .map(|freeze| &freeze.at)
        .chain(gates)
        .chain(feedback)
        .chain(&flow.finished)
        .map(|mark| mark.time)
        .max()
}

/// A stop stands, unless it is the one from which the other side has since reopened the packet.
fn join_histories(a: History, b: History) -> History {
    let (mut history, mut other) = if a.reopens.len() >= b.reopens.len() { (a, b) } else { (b, a) };
    let (ours_only, theirs_only) =
        (without(&history.reopens, &other.reopens), without(&other.reopens, &history.reopens));
    // After an earlier repair, the latest round may be one that both sides are in.
    let is_ahead = ours_only.last().is_some_and(|latest| Some(latest) == history.reopens.last());
    if theirs_only.is_empty() && is_ahead {
        other.stop.take_if(|stop| ours_only.iter().any(|reopen| reopen.after == *stop));
    } else {
        history.published |= other.published;
        history.tier = history.tier.or(other.tier);
        // Each side's latest round goes on as the latest of both.
        let rounds = history.reopens.len() + theirs_only.len();
        for History { attempts, reopens, .. } in [&mut history, &mut other] {
            attempts.iter_mut().filter(|it| it.round == reopens.len()).for_each(|attempt| attempt.round = rounds);
        }
        history.reopens.extend(theirs_only);
    }
    history.stop = history.stop.or(other.stop);
    history.reviews = most(history.reviews, other.reviews);
    add_new(&mut history.attempts, other.attempts);
    history.attempts.sort_by_key(|attempt| attempt.round);
    add_new(&mut history.findings, other.findings);
    add_new(&mut history.facts, other.facts);
    history
}

/// The failed fixes of both sides may reach a limit that neither reached alone.
fn trip_if_due(history: &mut History, limit: usize) {
    if history.stop.is_none() && !history.published {
        // With more than these in the latest round, the last one alone shows that the limit is reached.
        let mut latest = history.attempts.iter().rev().take(2 * limit);
        let reason = latest.find_map(|attempt| history.limit_reached(&attempt.failure, limit));
        history.stop = reason.map(|reason| Stop { cause: StopCause::Breaker, reason });
    }
}

fn most(a: Reviews, b: Reviews) -> Reviews {
    let latest = if (a.approved, a.rejected) >= (b.approved, b.rejected) { a } else { b };
    Reviews { approved: a.approved.max(b.approved), rejected: a.rejected.max(b.rejected), ..latest }
}

fn add_new<T: PartialEq>(known: &mut Vec<T>, other: Vec<T>) {
    let new: Vec<T> = other.into_iter().filter(|item| !known.contains(item)).collect();
    known.extend(new);
}

/// Each of `taken` takes one of `all` away.
fn without<T: Clone + PartialEq>(all: &[T], taken: &[T]) -> Vec<T> {
    let mut rest = all.to_vec();
    for item in taken {
        if let Some(index) = rest.iter().position(|known| known == item) {
            rest.remove(index);
        }
    }
    rest
}
