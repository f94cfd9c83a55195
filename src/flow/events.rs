//! Telemetry: one events.jsonl per feature, under `.run`. An event holds ids and counts, never prose.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::claims::Claim;
use super::state::StopCause;
use super::{RunDir, Stage, stored};
use crate::config::Project;
use crate::error::{Error, Result};
use crate::files::RelPath;
use crate::policy::{Assignment, FailureClass, keyword_enum};

keyword_enum! {
    /// The policy's twelve events.
    pub enum EventKind ("event") {
        /// From the hook.
        AgentSpawn = "AGENT_SPAWN",
        /// Once for each packet, when a claim, a reopening or the gate first sees it in tasks.md.
        PacketCreate = "PACKET_CREATE",
        WorkClaim = "WORK_CLAIM",
        /// A claim ended with a tick. A rejection may undo it, so a packet can have several.
        WorkDone = "WORK_DONE",
        /// A claim ended in any other way, or an unclaimed packet was deferred.
        WorkBlocked = "WORK_BLOCKED",
        /// `work reopen`, whatever its failure class.
        Repackage = "REPACKAGE",
        /// From the hook, and once for each run of the gate's commands.
        TestRun = "TEST_RUN",
        TestFail = "TEST_FAIL",
        /// `work fail`.
        DebugAttempt = "DEBUG_ATTEMPT",
        /// Without a packet, of the whole feature. flow.json counts the approvals.
        ReviewReject = "REVIEW_REJECT",
        /// A limit was reached, or a packet was published as blocked or unresolved.
        Escalate = "ESCALATE",
        /// Each pass of the gate.
        FirstEvaluatableBuild = "FIRST_EVALUATABLE_BUILD",
    }
}

keyword_enum! {
    /// How a claim ended.
    pub enum Ending ("ending") {
        Done = "done",
        /// By hand in tasks.md. The event's time is when a command noticed.
        Ticked = "ticked",
        Blocked = "blocked",
        Unresolved = "unresolved",
        Deferred = "deferred",
        /// Also when the packet was stopped by reviews, reopened, or taken out of tasks.md.
        Released = "released",
        GatePassed = "gate-passed",
    }
}

/// A key that does not apply, or was not observed, is left out of the line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    pub version: u32,
    pub time: Timestamp,
    pub event: EventKind,
    /// The feature's stage once it had happened.
    pub stage: Option<Stage>,
    pub packet: Option<String>,
    pub work_item: Option<String>,
    pub tier: Option<Assignment>,
    pub worker: Option<String>,
    /// Of WORK_DONE and WORK_BLOCKED.
    pub ending: Option<Ending>,
    /// Of ESCALATE.
    pub cause: Option<StopCause>,
    /// Of REPACKAGE, whose `tier` is the one that failed.
    pub failure_class: Option<FailureClass>,
    /// When a claim ends: files changed inside its writes. At the gate: since the first freeze.
    pub files_changed: Option<usize>,
    /// When a claim ends: files that it was ever found to have changed outside its writes.
    pub out_of_scope: Option<usize>,
    /// When a claim ends: other workers that were refused its packet.
    pub duplicate_claims: Option<usize>,
    /// Of the gate's TEST_RUN: the commands that it started.
    pub commands: Option<usize>,
}

impl Event {
    pub fn now(event: EventKind) -> Self {
        Self {
            version: stored::VERSION,
            time: stored::now(),
            event,
            stage: None,
            packet: None,
            work_item: None,
            tier: None,
            worker: None,
            ending: None,
            cause: None,
            failure_class: None,
            files_changed: None,
            out_of_scope: None,
            duplicate_claims: None,
            commands: None,
        }
    }

    pub fn of_claim(event: EventKind, claim: &Claim) -> Self {
        Self {
            packet: Some(claim.packet.clone()),
            work_item: Some(claim.work_item.clone()),
            tier: claim.tier,
            worker: Some(claim.worker.clone()),
            ..Self::now(event)
        }
    }
}

fn name_of_log(feature: &str) -> String {
    format!("features/{feature}/events.jsonl")
}

/// Does nothing unless `telemetry` is on. Needs no mutex.
pub fn append(project: &Project, feature: &str, events: &[Event]) -> Result<()> {
    if !project.settings.telemetry || events.is_empty() {
        return Ok(());
    }
    let mut lines = String::new();
    for event in events {
        let mut object = serde_json::to_value(event).map_err(Error::failed)?;
        if let Some(keys) = object.as_object_mut() {
            keys.retain(|_, value| !value.is_null());
        }
        lines += &format!("{object}\n");
    }
    let (run_dir, name) = (RunDir::of(project), name_of_log(feature));
    let file = run_dir.file(&name)?;
    append_lines(&run_dir.prepare(&name)?, &lines).map_err(|error| Error::io("write", file, &error))
}

fn append_lines(path: &Path, lines: &str) -> io::Result<()> {
    let mut log = File::options().create(true).append(true).read(true).open(path)?;
    log.lock()?;
    let mut last = [b'\n'];
    if log.metadata()?.len() > 0 {
        log.seek(SeekFrom::End(-1))?;
        log.read_exact(&mut last)?;
    }
    // A line that a crash tore must not swallow the next one.
    let mend = if last == [b'\n'] { "" } else { "\n" };
    log.write_all(format!("{mend}{lines}").as_bytes())
}

pub struct Log {
    pub file: RelPath,
    pub events: Vec<Event>,
    /// The numbers of lines that are torn or otherwise no event.
    pub skipped: Vec<usize>,
}

/// None if nothing was ever recorded for `feature`.
pub fn read(project: &Project, feature: &str) -> Result<Option<Log>> {
    let file = RunDir::of(project).file(&name_of_log(feature))?;
    let path = file.under(&project.root);
    if !path.is_file() {
        return Ok(None);
    }
    let unreadable = |error: io::Error| Error::io("read", &file, &error);
    let (mut events, mut skipped) = (Vec::new(), Vec::new());
    for (number, line) in (1..).zip(BufReader::new(File::open(path).map_err(unreadable)?).split(b'\n')) {
        let line = line.map_err(unreadable)?;
        let line = String::from_utf8_lossy(&line);
        let line = line.trim_start_matches('\u{feff}').trim();
        match stored::parse(line, "") {
            Ok(event) => events.push(event),
            Err(newer) if newer.line.is_none() => return Err(newer.in_file(&file).at_line(number)),
            Err(_) if line.is_empty() => {}
            Err(_) => skipped.push(number),
        }
    }
    Ok(Some(Log { file, events, skipped }))
}
