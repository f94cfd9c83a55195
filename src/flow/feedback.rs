//! The human's verdict on a build, and the stages that follow it.

use super::git::Git;
use super::ledger::{self, Deferral};
use super::session::Session;
use super::snapshot::Snapshot;
use super::stage::Step;
use super::state::Feedback;
use super::{Note, Reply, Stage, some_of};
use crate::config::Project;
use crate::error::{Error, Result};
use crate::policy::FeedbackClass;

pub fn record(project: &Project, feature: &str, class: FeedbackClass, text: &Note) -> Result<Reply> {
    let mut session = Session::open(project, feature)?;
    let reopens_work = matches!(class, FeedbackClass::RequiredFix | FeedbackClass::SpecChange);
    session.step(if reopens_work { Step::RequireFix } else { Step::Remark }, "feedback")?;
    let said = if reopens_work {
        format!("Recorded {class}. {} is in stage `{}`.", session.feature.name, session.flow.stage)
    } else {
        let deferral = Deferral {
            description: text.to_markdown(),
            kind: Some(class.to_string()),
            found_in: Some(format!("{}, human evaluation", session.feature.name)),
            why: Some("the human did not require it".to_owned()),
            timing: Some(if class == FeedbackClass::NiceToHave { "at the very end" } else { "later" }.to_owned()),
            ..Deferral::default()
        };
        format!("Recorded {class} as {} in the ledger.", ledger::add(project, deferral)?)
    };
    let at = Git::at(&project.root).mark();
    session.flow.feedback.push(Feedback { at, class: Some(class), text: text.to_string() });
    let board = session.commit()?;
    let (open, freeze) = (board.command("freeze", "--open --reason TEXT"), board.command("freeze", ""));
    let add_tasks = format!("append tasks for it to tasks.md, then {}", board.command("work next", ""));
    let next = match class {
        FeedbackClass::SpecChange => format!("{open}, edit the requirements, and on approval {freeze}; {add_tasks}"),
        FeedbackClass::RequiredFix => add_tasks,
        FeedbackClass::Deferred | FeedbackClass::NiceToHave => board.next_step(),
    };
    Ok(Reply::new(said, next))
}

pub fn accept(project: &Project, feature: &str) -> Result<Reply> {
    let mut session = Session::open(project, feature)?;
    session.step(Step::Accept, "`feedback --accept`")?;
    session.require_frozen()?;
    if let Some(change) = session.change_since_gate(&Snapshot::take_anywhere(project)) {
        let gate = session.command("gate", "");
        return Err(Error::refused(change).help(format!("undo the change, or pass {gate} again")));
    }
    session.flow.feedback.push(Feedback { at: Git::at(&project.root).mark(), class: None, text: String::new() });
    let board = session.commit()?;
    let said = format!("The human accepted the build. {} is in stage `{}`.", board.feature.name, board.flow.stage);
    Ok(Reply::new(said, board.next_step()))
}

pub fn advance(project: &Project, feature: &str) -> Result<Reply> {
    let mut session = Session::open(project, feature)?;
    session.step(Step::Advance, "`advance`")?;
    session.require_frozen()?;
    if let Some(claim) = session.own_claims().next().filter(|_| session.flow.stage == Stage::Done) {
        let release = session.command("work release", &claim.packet);
        return Err(Error::refused(format!("a feature cannot be done while {} is claimed", session.label(claim)))
            .help(format!("wait until it is published; if that worker is gone, {release}")));
    }
    let board = session.commit()?;
    let open =
        some_of(board.order().wanted().into_iter().filter(|packet| !packet.is_optional).map(|packet| &packet.id));
    let warning = (!open.is_empty()).then(|| format!("still open: {open}"));
    let said = format!("{} is in stage `{}`.", board.feature.name, board.flow.stage);
    Ok(Reply::new(said, board.next_step()).warning(warning))
}
