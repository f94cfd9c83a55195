//! Agent hosts, each described by `prompts/hosts/ID/host.yaml`.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::Model;
use crate::files::RelPath;
use crate::policy::{Effort, Tier, builtin, keyword_enum};

keyword_enum! {
    /// An agent host to generate for.
    pub enum Target ("target") {
        Codex = "codex",
        Claude = "claude",
        Copilot = "copilot",
        Gemini = "gemini",
        OpenCode = "opencode",
        Cursor = "cursor",
        Windsurf = "windsurf",
        Antigravity = "antigravity",
        Kiro = "kiro",
        Qwen = "qwen",
        Agents = "agents",
    }
}

impl Target {
    /// For a project that names no host and shows no sign of one.
    pub const DEFAULTS: [Self; 2] = [Self::Codex, Self::Claude];

    /// Parsed on first use, since most commands need one or two hosts.
    pub fn host(self) -> &'static Host {
        static HOSTS: [OnceLock<Host>; Target::ALL.len()] = [const { OnceLock::new() }; Target::ALL.len()];
        HOSTS[self as usize].get_or_init(|| builtin::data(&format!("hosts/{self}/host.yaml")))
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Host {
    pub name: String,
    /// Whether the host tests run the real host; otherwise the output follows its documentation.
    #[serde(default)]
    pub tested: bool,
    /// Files and folders whose presence shows that a project uses this host.
    #[serde(default)]
    pub detect: Vec<RelPath>,
    /// What the user must do before the host loads the install.
    pub trust: Option<String>,
    /// The title that the host demands of requirements.md.
    pub requirements_title: Option<String>,
    pub skills: SkillSupport,
    /// The host's own memory file, when it does not read AGENTS.md unprompted.
    pub memory: Option<MemoryImport>,
    pub agents: Option<AgentSupport>,
    /// JSON files that cf-gen puts entries into.
    #[serde(default)]
    pub settings: Vec<SettingsFile>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SkillSupport {
    /// Where cf-gen writes this host's skills.
    pub dir: RelPath,
    /// Every project folder that the host loads skills from, `dir` among them.
    pub reads: Vec<RelPath>,
    /// What the user types before a skill's name; none if skills are asked for in words.
    pub call: Option<String>,
    /// Frontmatter keys beyond the Agent Skills specification that cf-gen may write.
    #[serde(default)]
    pub extra_keys: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MemoryImport {
    pub file: RelPath,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgentSupport {
    /// With `{name}` for the agent's name.
    pub path: String,
    pub format: AgentFormat,
    /// Whether a subagent is given the project's memory file.
    #[serde(default)]
    pub inherits_memory: bool,
    pub effort: EffortControl,
    /// The efforts that the host accepts.
    #[serde(default)]
    pub efforts: Vec<Effort>,
    pub tiers: BTreeMap<Tier, Model>,
    /// Model ids known when this version was built; empty if any id may be right.
    #[serde(default)]
    pub models: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AgentFormat {
    /// YAML frontmatter, then the prompt.
    Markdown,
    /// One table, with the prompt as `developer_instructions`.
    Toml,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EffortControl {
    /// Each dispatch can name an effort.
    PerDispatch,
    /// Effort is fixed in the agent's definition, so each other effort has an agent of its own.
    PerAgent,
    Unsupported,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SettingsFile {
    pub path: RelPath,
    /// A template in the host's folder that renders the entries as JSON.
    pub template: String,
    /// Whether these entries wire up `cf-gen hook`, and so wait for `hooks: true`.
    #[serde(default)]
    pub hooks: bool,
}
