//! The tier table: which model and effort each tier means on each host.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};

use super::{EffortControl, Settings, Target};
use crate::policy::{Agent, Assignment, Effort, Tier, builtin};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    /// None if the host's subagents use the session's model.
    pub model: Option<String>,
    /// None if the host cannot set it.
    pub effort: Option<Effort>,
}

/// A tier's entry in cf-gen.yaml: a model id, or a model and an effort.
#[derive(Clone, Debug, schemars::JsonSchema)]
#[schemars(with = "TierEntrySchema")]
pub struct TierEntry(pub Model);

pub type TierTable = BTreeMap<Target, BTreeMap<Tier, TierEntry>>;

#[derive(schemars::JsonSchema)]
#[schemars(untagged, deny_unknown_fields, inline)]
#[expect(dead_code, reason = "only its schema is used")]
enum TierEntrySchema {
    ModelOnly(String),
    Both { model: Option<String>, effort: Option<Effort> },
}

// Written out because an untagged enum would hide which key or effort is wrong, and its line.
impl<'de> Deserialize<'de> for TierEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entry;

        impl<'de> Visitor<'de> for Entry {
            type Value = TierEntry;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a model id, or `{model: ID, effort: EFFORT}`")
            }

            fn visit_str<E: de::Error>(self, model: &str) -> Result<TierEntry, E> {
                checked(Model { model: Some(model.to_owned()), effort: None })
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<TierEntry, A::Error> {
                checked(Model::deserialize(de::value::MapAccessDeserializer::new(map))?)
            }
        }

        fn checked<E: de::Error>(entry: Model) -> Result<TierEntry, E> {
            match &entry.model {
                Some(id) if id.trim().is_empty() || id.contains(char::is_control) => {
                    Err(E::custom(format!("{id:?} is not a model id")))
                }
                _ => Ok(TierEntry(entry)),
            }
        }

        deserializer.deserialize_any(Entry)
    }
}

/// The tiers of the two agents that stand outside the worker pool.
#[derive(Clone, Copy, Debug, Default, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Roles {
    reviewer: Option<Assignment>,
    debugger: Option<Assignment>,
}

#[derive(Deserialize)]
struct DefaultRoles {
    reviewer: Assignment,
    debugger: Assignment,
}

impl Roles {
    pub fn reviewer(&self) -> Assignment {
        self.reviewer.unwrap_or_else(|| Self::defaults().reviewer)
    }

    pub fn debugger(&self) -> Assignment {
        self.debugger.unwrap_or_else(|| Self::defaults().debugger)
    }

    fn defaults() -> DefaultRoles {
        builtin::data("data/roles.yaml")
    }
}

impl Settings {
    /// The tier that `agent` runs at.
    pub fn assignment(&self, agent: Agent) -> Assignment {
        let usual = |tier| Assignment { tier, effort: None };
        match agent {
            Agent::Luna => usual(Tier::Luna),
            Agent::Terra => usual(Tier::Terra),
            Agent::Sol => usual(Tier::Sol),
            Agent::Reviewer => self.roles.reviewer(),
            Agent::Debugger => self.roles.debugger(),
        }
    }

    /// What `assignment` runs as on `target`; none if the host has no subagents.
    pub fn model(&self, target: Target, assignment: Assignment) -> Option<Model> {
        let agents = target.host().agents.as_ref()?;
        let default = agents.tiers.get(&assignment.tier)?;
        let chosen = self.tiers.get(&target).and_then(|tiers| tiers.get(&assignment.tier)).map(|entry| &entry.0);
        let wanted = assignment.effort.or(chosen.and_then(|entry| entry.effort)).or(default.effort);
        Some(Model {
            model: chosen.and_then(|entry| entry.model.clone()).or_else(|| default.model.clone()),
            // The nearest that the host has, since a task's tier is written without a host in mind.
            effort: wanted.and_then(|wanted| agents.efforts.iter().copied().filter(|effort| *effort <= wanted).max()),
        })
    }

    /// The worker to dispatch for `assignment` on `target`, such as `cf-luna` or `cf-luna-high`.
    pub fn worker_name(&self, target: Target, assignment: Assignment) -> String {
        let worker = assignment.tier.worker();
        let effort_of = |effort| self.model(target, Assignment { effort, ..assignment })?.effort;
        let control = target.host().agents.as_ref().map(|agents| agents.effort);
        match effort_of(assignment.effort) {
            Some(effort) if control == Some(EffortControl::PerAgent) && Some(effort) != effort_of(None) => {
                format!("{worker}-{effort}")
            }
            _ => worker.to_string(),
        }
    }

    /// Entries of the tier table that a host may not honour. Catalogs change, so none is an error.
    pub fn tier_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (target, tiers) in &self.tiers {
            let host = target.host();
            for (tier, TierEntry(entry)) in tiers {
                let mut warn = |problem| warnings.push(format!("tiers.{target}.{tier}: {problem}"));
                let Some(agents) = &host.agents else {
                    warn(format!("{} has no subagents, so this has no effect", host.name));
                    continue;
                };
                if let Some(id) =
                    entry.model.as_ref().filter(|id| !agents.models.is_empty() && !agents.models.contains(id))
                {
                    warn(format!("cf-gen does not know `{id}` as a {} model, and writes it as given", host.name));
                }
                if let Some(effort) = entry.effort.filter(|effort| !agents.efforts.contains(effort)) {
                    warn(format!("{} cannot give an agent the effort `{effort}`", host.name));
                }
            }
        }
        warnings
    }
}
