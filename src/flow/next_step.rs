//! What may be done next. Refusals and replies take their advice from here, so that it never disagrees.

use jiff::Timestamp;

use super::board::Standing;
use super::stage::Step;
use super::state::{Stop, StopCause};
use super::{Board, Stage, some_of, stored};
use crate::error::{Error, Result};
use crate::spec::{DocumentKind, Metadata, Task};

impl Board<'_> {
    /// `action` completes the words "… is refused".
    pub(super) fn stage_after(&self, step: Step, action: &str) -> Result<Stage> {
        let stage = self.flow.stage;
        stage.after(step).ok_or_else(|| {
            let why = match stage {
                Stage::Draft => "the requirements are not frozen",
                Stage::Frozen | Stage::Building => "the gate has not passed",
                Stage::Evaluation => "the gate has passed, and the build awaits the human's evaluation",
                Stage::Fixing => "the gate must pass again",
                Stage::Validation | Stage::Hardening => "the human has accepted the build",
                Stage::Done => "the feature is finished",
            };
            Error::refused(format!("{action} is refused in stage `{stage}`: {why}")).help(self.next_step())
        })
    }

    pub(super) fn next_step(&self) -> String {
        if let Err(Error { help: Some(help), .. }) = self.require_frozen() {
            return help;
        }
        match self.flow.stage {
            Stage::Evaluation => format!(
                "the human evaluates the build; record the verdict with {} or {}",
                self.command("feedback", "--accept"),
                self.command("feedback", "--class CLASS TEXT")
            ),
            Stage::Done => "nothing; the feature is done".to_owned(),
            _ => self.next_work().unwrap_or_else(|| self.after_the_work()),
        }
    }

    pub(super) fn before_the_freeze(&self) -> String {
        let (file, freeze) = (self.feature.requirements_file(&self.project.root), self.command("freeze", ""));
        if self.has_file("board.md") {
            format!("see {}, which is kept by hand; to hand it over to cf-gen, {freeze}", self.feature.file("board.md"))
        } else if !file.under(&self.project.root).exists() {
            let skill = if self.has_file("spec.json") { "kiro-spec-requirements" } else { "kiro-spec-init" };
            format!("write {file}, starting with the {skill} skill; once the human approves it, {freeze}")
        } else if self.is_approved("requirements") == Some(true) {
            format!("{freeze}, since spec.json has the requirements approved")
        } else {
            format!("once the human approves the requirements, {freeze}")
        }
    }

    fn has_file(&self, name: &'static str) -> bool {
        self.feature.file(name).under(&self.project.root).exists()
    }

    /// None if there is no sound spec.json that says.
    fn is_approved(&self, phase: &str) -> Option<bool> {
        let text = stored::read_text(&self.project.root, &self.feature.file("spec.json")).ok()??;
        Metadata::parse(&text).ok()?.is_approved(phase)
    }

    fn next_work(&self) -> Option<String> {
        let order = self.order();
        let is_needed = |packet: &&Task| !packet.is_optional && !order.was_left_open(packet);
        let standings: Vec<_> =
            order.wanted().into_iter().filter(is_needed).map(|packet| (packet, order.standing(packet))).collect();
        if let Some((packet, _)) = standings.iter().find(|(_, standing)| matches!(standing, Standing::Ready)) {
            let is_unapproved = self.flow.stage == Stage::Frozen && self.is_approved("tasks") == Some(false);
            let first = if is_unapproved { "once the human approves the tasks, " } else { "" };
            return Some(format!("{first}{} prints packet {}", self.command("work next", ""), packet.id));
        }
        let urgency = |standing: &Standing| match standing {
            Standing::Stopped(..) | Standing::Blocked(_) => 0,
            Standing::Claimed(_) | Standing::Overlapping(_) => 1,
            _ => 2,
        };
        let (packet, standing) = standings.iter().min_by_key(|(_, standing)| urgency(standing))?;
        self.obstacle(packet, standing)?.help
    }

    fn after_the_work(&self) -> String {
        let (gate, advance) = (self.command("gate", ""), self.command("advance", ""));
        match self.flow.stage {
            Stage::Fixing => {
                format!("add a task to tasks.md for each required fix that has none; once all are done, {gate}")
            }
            Stage::Validation => format!("run the full validation, then {advance}"),
            Stage::Hardening => format!("harden against the named risks, then {advance}"),
            _ if self.plan.total() == 0 => {
                let skill = if self.has_file("design.md") { "kiro-spec-tasks" } else { "kiro-spec-design" };
                format!(
                    "write numbered checkbox tasks in {}, starting with the {skill} skill",
                    self.feature.file("tasks.md")
                )
            }
            _ => self.missing_quickstart().map(|write| format!("{write}, then {gate}")).unwrap_or(gate),
        }
    }

    pub(super) fn missing_quickstart(&self) -> Option<String> {
        let name = DocumentKind::QuickStart.file_name();
        (!self.has_file(name)).then(|| format!("write {} with the kiro-validate-impl skill", self.feature.file(name)))
    }

    /// Why `packet` cannot be claimed, and what to do about it.
    pub(super) fn obstacle(&self, packet: &Task, standing: &Standing) -> Option<Error> {
        let id = &packet.id;
        let (cause, help) = match standing {
            Standing::Ready => return None,
            Standing::Stopped(stopped, stop) => return Some(self.stopped(stopped, stop)),
            Standing::Done => (format!("{id} is already done"), self.command("work next", "")),
            Standing::Claimed(claim) => (
                format!("{id} is claimed by {}, and has been for {}", claim.worker, age(claim.time)),
                format!("wait for {}; if that worker is gone, {}", self.label(claim), self.command("work release", id)),
            ),
            Standing::Blocked(why) => (
                format!("{id} is marked `_Blocked:_` in tasks.md: {why}"),
                format!("remove the `_Blocked:_` line of {id} once that is settled"),
            ),
            Standing::Waiting(blocker) => (
                format!("{id} depends on {}, which is not done", blocker.id),
                format!("finish {} first, or correct the order and `_Depends:_` in tasks.md", blocker.id),
            ),
            Standing::Overlapping(claim) => {
                let (ours, other) = (self.plan.writes(packet), self.label(claim));
                let cause = match ours.as_ref().zip(claim.writes.as_ref()).and_then(|(a, b)| a.overlap(b)) {
                    Some((ours, theirs)) => format!("the writes of {id} (`{ours}`) overlap `{theirs}` of {other}"),
                    None => format!("{id} would overlap {other}: a packet without `_Writes:_` runs alone"),
                };
                (cause, format!("wait until {other} is published or released"))
            }
        };
        Some(Error::refused(cause).help(help))
    }

    pub(super) fn stopped(&self, id: &str, stop: &Stop) -> Error {
        let reopen = self.command("work reopen", &format!("{id} --class CLASS --reason TEXT"));
        let help = match stop.cause {
            StopCause::Breaker => {
                format!("change no more code; a worker returns DEBUG_ESCALATION, and the parent runs {reopen}")
            }
            StopCause::Rejections => format!("the debugger or the parent takes it over, after {reopen}"),
            _ => format!("the parent runs {reopen}"),
        };
        Error::refused(format!("{id} is stopped ({}): {}", stop.cause, stop.reason)).help(help)
    }

    pub(super) fn cap_reached(&self) -> String {
        let busy = some_of(self.workers().map(|claim| self.label(claim)));
        format!("the cap of {} workers is reached: {busy}", self.project.settings.limits.workers)
    }
}

pub(super) fn age(since: Timestamp) -> String {
    match Timestamp::now().as_second().saturating_sub(since.as_second()).max(0) {
        seconds @ ..120 => format!("{seconds} s"),
        seconds @ ..7200 => format!("{} min", seconds / 60),
        seconds => format!("{} h", seconds / 3600),
    }
}
