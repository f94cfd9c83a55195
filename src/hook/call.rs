//! A tool call, whichever host made it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::policy::{Agent, Effort, Tier};

pub struct Call {
    /// Where relative paths start. Absolute.
    pub folder: PathBuf,
    pub caller: Caller,
    pub action: Action,
    /// The same for each hook that a host runs on this call; none if the host gives nothing to tell calls apart.
    pub fingerprint: Option<String>,
}

pub struct Caller {
    pub identity: Identity,
    /// Which of cf-gen's agents it is, if any.
    pub agent: Option<Agent>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Identity {
    /// The main conversation of this session.
    Parent(String),
    Subagent(String),
    /// Someone in this session: the host does not say who.
    Anyone(String),
}

pub enum Action {
    /// Creates, changes, moves or deletes these files.
    Edit(Vec<PathBuf>),
    Shell(String),
    /// A shell call has ended with a failure.
    ShellFailed(String),
    Dispatch(Dispatch),
}

pub struct Dispatch {
    /// None for a subagent that is not cf-gen's.
    pub agent: Option<Agent>,
    /// From the call, or else from the agent's name.
    pub effort: Option<Effort>,
}

impl Dispatch {
    /// `name` may have a plugin's prefix and an effort, as in `cf:cf-luna-high`.
    pub fn of(name: &str) -> Self {
        let name = name.rsplit(':').next().unwrap_or(name);
        let with_effort = || {
            let (agent, effort) = name.rsplit_once('-')?;
            Some(Self { agent: Some(agent.parse().ok()?), effort: Some(effort.parse().ok()?) })
        };
        with_effort().unwrap_or_else(|| Self { agent: name.parse().ok(), effort: None })
    }

    /// None unless it starts a worker.
    pub fn tier(&self) -> Option<Tier> {
        Tier::ALL.iter().copied().find(|tier| Some(tier.worker()) == self.agent)
    }
}
