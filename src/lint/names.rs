//! The skills, agents and placeholders that a prompt may name.

use std::collections::{BTreeSet, HashSet};

use super::document::split_path;
use super::prose::placeholders;
use super::{Kind, Workspace};
use crate::config::Target;
use crate::policy::{Agent, Effort, Tier, builtin};

pub const SKILL_PREFIX: &str = "kiro-";
pub const AGENT_PREFIX: &str = "cf-";

pub fn is_workflow_skill(name: &str) -> bool {
    name.starts_with(SKILL_PREFIX) || name == "completion-first"
}

pub struct Names {
    pub skills: Catalog,
    pub agents: Catalog,
    /// The hosts that load the project's `kiro-*` skills.
    pub skill_readers: BTreeSet<Target>,
    /// The `{{NAME}}`s of spec and steering templates, which skills tell the agent to fill in.
    pub placeholders: HashSet<String>,
}

pub struct Catalog {
    in_project: BTreeSet<String>,
    built_in: BTreeSet<String>,
}

impl Catalog {
    /// A project that has none of its own may get them from the plugin, or from a home folder.
    pub fn callable(&self, in_plugin: bool) -> &BTreeSet<String> {
        if in_plugin || self.in_project.is_empty() { &self.built_in } else { &self.in_project }
    }

    pub fn has(&self, name: &str, in_plugin: bool) -> bool {
        self.in_project.contains(name) || self.callable(in_plugin).contains(name)
    }
}

impl Names {
    pub fn of(workspace: &Workspace) -> Self {
        let builtins = builtin::files();
        let skills = || workspace.of_kind(Kind::Skill).filter(|skill| skill.name().starts_with(SKILL_PREFIX));
        let unreadable = workspace.unreadable.iter().map(|file| split_path(file.path.as_str()));
        let unreadable =
            unreadable.flat_map(|(folder, file)| [split_path(folder).1, file.split('.').next().unwrap_or(file)]);
        let in_project = |kind, prefix| {
            let names =
                workspace.of_kind(kind).flat_map(|document| [document.name(), document.skill_name().unwrap_or("")]);
            names.chain(unreadable.clone()).filter(|name| name.starts_with(prefix)).map(str::to_owned).collect()
        };

        let built_in_skills =
            builtins.iter().filter_map(|(name, _)| name.strip_prefix("skills/")?.strip_suffix("/SKILL.md"));
        let with_efforts =
            |tier: &'static Tier| Effort::ALL.iter().map(move |effort| format!("{}-{effort}", tier.worker()));
        let built_in_agents = Agent::ALL.iter().map(Agent::to_string).chain(Tier::ALL.iter().flat_map(with_efforts));

        let templates = builtins.iter().filter(|(name, _)| name.starts_with("templates/")).map(|(_, text)| *text);
        let templates = templates.chain(workspace.of_kind(Kind::Template).map(|template| template.text.as_str()));
        Self {
            skills: Catalog {
                in_project: in_project(Kind::Skill, SKILL_PREFIX),
                built_in: built_in_skills.map(str::to_owned).collect(),
            },
            agents: Catalog { in_project: in_project(Kind::Agent, AGENT_PREFIX), built_in: built_in_agents.collect() },
            skill_readers: skills().flat_map(|skill| skill.readers.iter().copied()).collect(),
            placeholders: templates.flat_map(placeholders).map(|(_, name)| name.to_owned()).collect(),
        }
    }
}
