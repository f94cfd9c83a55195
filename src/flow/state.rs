//! flow.json: what a feature has been through. It is committed with the spec.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Stage, stored};
use crate::error::{Error, Result};
use crate::files::{RelPath, json, merge};
use crate::policy::{Assignment, Effort, FailureClass, FeedbackClass, keyword_enum};

pub const FLOW_FILE: &str = "flow.json";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flow {
    pub version: u32,
    pub stage: Stage,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_freeze: Option<Mark>,
    /// The latest one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub freeze: Option<Freeze>,
    /// Only packets that something has happened to.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty", deserialize_with = "json::unique_keys")]
    pub packets: BTreeMap<String, History>,
    /// Of the feature as a whole.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reviews: Reviews,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gates: Vec<GatePass>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub feedback: Vec<Feedback>,
    /// When it reached `done`, for as long as it stays there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finished: Option<Mark>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub time: Timestamp,
    /// HEAD at that time; none without git or before the first commit.
    pub commit: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Freeze {
    pub at: Mark,
    /// Of the whole of requirements.md.
    pub hash: String,
    /// A hash for each criterion, to tell which of them a change touched.
    pub criteria: BTreeMap<String, String>,
    /// Why the human opened the requirements, while they are open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opened: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GatePass {
    pub at: Mark,
    pub fingerprint: String,
    pub evidence: BTreeMap<String, String>,
    /// The packets that were not ticked.
    pub left_open: Vec<KnownTask>,
    /// A hash of the handoff that it drafted. Only a draft that still has it is drafted again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handoff: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownTask {
    pub id: String,
    pub title: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feedback {
    pub at: Mark,
    /// None if the human accepted the build.
    pub class: Option<FeedbackClass>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
}

/// What tasks.md cannot say about a packet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct History {
    /// By which it is found again if tasks.md is renumbered.
    pub title: String,
    /// The numbers under which its earlier events were recorded.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub former_ids: Vec<FormerId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop: Option<Stop>,
    /// Set by `work reopen`, over the tier in tasks.md.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<Assignment>,
    /// Whether `work publish` has ticked it since it was last claimed or rejected.
    #[serde(skip_serializing_if = "is_default")]
    pub published: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<Attempt>,
    #[serde(skip_serializing_if = "is_default")]
    pub reviews: Reviews,
    /// Those of the latest review, if that was a rejection.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reopens: Vec<Reopen>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<String>,
}

impl History {
    pub(super) fn awaits_review(&self) -> bool {
        self.published && (self.reviews.approved == 0 || self.reviews.rejected_in_a_row > 0)
    }

    pub(super) fn is_blank(&self) -> bool {
        *self == Self { title: self.title.clone(), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FormerId {
    pub id: String,
    pub until: Timestamp,
}

keyword_enum! {
    /// Why nobody may work on a packet.
    pub enum StopCause ("cause") {
        Breaker = "breaker",
        Rejections = "rejections",
        Blocked = "blocked",
        Unresolved = "unresolved",
        Deferred = "deferred",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    pub cause: StopCause,
    pub reason: String,
}

/// A fix that failed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub failure: String,
    pub tried: String,
    /// How often the packet had been reopened. The breaker counts only the latest round.
    pub round: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reviews {
    pub approved: u32,
    pub rejected: u32,
    pub rejected_in_a_row: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reopen {
    pub class: FailureClass,
    pub reason: String,
    /// What had stopped the packet.
    pub after: Stop,
    /// For the conditions of xhigh.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub evidence: BTreeMap<String, String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A feature without a flow.json.
impl Default for Flow {
    fn default() -> Self {
        Self {
            version: stored::VERSION,
            stage: Stage::Draft,
            first_freeze: None,
            freeze: None,
            packets: BTreeMap::new(),
            reviews: Reviews::default(),
            gates: Vec::new(),
            feedback: Vec::new(),
            finished: None,
        }
    }
}

impl Flow {
    /// The flow of the spec in `folder`; a draft if it has no flow.json.
    pub fn load(root: &Path, folder: &RelPath) -> Result<Self> {
        let file = folder.join(FLOW_FILE)?;
        let Some(text) = stored::read_text(root, &file)? else { return Ok(Self::default()) };
        Self::parse(&text).map_err(|error| match Self::conflict(&text, &file) {
            None => error.in_file(&file),
            Some(conflict) => {
                let name = folder.as_str().rsplit('/').next().unwrap_or_default();
                conflict.help(format!("run `cf-gen freeze {} --repair` to join both sides", shell_word(name)))
            }
        })
    }

    /// Git may also merge two additions without markers, and so give a key twice.
    pub(super) fn conflict(text: &str, file: &RelPath) -> Option<Error> {
        let doubled = || Error::refused("gives a key twice, as a merge of two branches can").in_file(file);
        merge::conflict(text, file).or_else(|| json::two_readings(text).map(|_| doubled()))
    }

    pub fn parse(text: &str) -> Result<Self> {
        stored::parse(text, "restore it from git, or delete it and freeze again")
    }

    /// Whether the requirements are approved, and not opened since.
    pub fn is_frozen(&self) -> bool {
        self.freeze.as_ref().is_some_and(|freeze| freeze.opened.is_none())
    }

    /// What stops `packet`, and whose stop it is: splitting a stopped task does not get round it.
    pub fn stop_of<'a>(&self, packet: &'a str) -> Option<(&'a str, &Stop)> {
        lineage(packet).find_map(|id| Some((id, self.packets.get(id)?.stop.as_ref()?)))
    }

    /// The unfinished packets that were granted xhigh or more, with their tiers.
    pub fn xhigh_grants(&self) -> impl Iterator<Item = (&str, Assignment)> {
        let open = self.packets.iter().filter(|(_, history)| history.stop.is_none() && !history.published);
        open.filter_map(|(id, history)| Some((id.as_str(), history.tier.filter(|tier| needs_grant(*tier))?)))
    }
}

pub(super) fn needs_grant(tier: Assignment) -> bool {
    tier.effort.is_some_and(Effort::needs_grant)
}

/// `1.2.3`, `1.2`, `1`.
pub(super) fn lineage(id: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(id), |id| Some(id.rsplit_once('.')?.0))
}

/// `word` as one argument of a command that is shown for copying.
pub fn shell_word(word: &str) -> String {
    if word.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c)) {
        return word.to_owned();
    }
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into)
}
