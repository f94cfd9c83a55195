//! What each host's loader drops, cuts or misreads, from `prompts/hosts/ID/loader.yaml`.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Deserialize;

use crate::config::Target;
use crate::policy::builtin;

pub fn loader(target: Target) -> &'static Loader {
    static LOADERS: [OnceLock<Loader>; Target::ALL.len()] = [const { OnceLock::new() }; Target::ALL.len()];
    LOADERS[target as usize].get_or_init(|| builtin::data(&format!("hosts/{target}/loader.yaml")))
}

pub fn all() -> impl Iterator<Item = &'static Loader> {
    Target::ALL.iter().map(|target| loader(*target))
}

pub fn lists(names: &[String], name: &str) -> bool {
    names.iter().any(|listed| listed == name)
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Loader {
    /// The host's family of models: whole ids, and prefixes that end in `-`. Empty if it runs any family.
    pub models: Vec<String>,
    /// The manifest that makes a folder one of the host's plugins.
    pub plugin: Option<String>,
    pub skills: Skills,
    pub agents: Agents,
    pub hooks: Hooks,
    pub memory: Memory,
}

impl Loader {
    pub fn owns_model(&self, id: &str) -> bool {
        self.models.iter().any(|own| if own.ends_with('-') { id.starts_with(own) } else { id == own })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Quirk {
    DropsBom,
    /// A SKILL.md that is itself a link.
    DropsLink,
    /// A skill more than one folder deep.
    DropsNested,
    DropsNameless,
    DropsColonName,
    DropsLongDescription,
    /// One that starts on the line below its key.
    DropsWrappedDescription,
    /// `argument-hint: [x]` without quotes.
    DropsListHint,
    DropsUnknownKey,
    DropsForeignTool,
    /// Does not forgive a value that needs quotes.
    StrictYaml,
    /// Ends the frontmatter at `---` inside a value.
    CutsAtDashes,
    /// Takes even identical copies of a skill for a clash.
    CountsCopies,
    /// Replaces `` !`command` `` with its output.
    RunsCommands,
    TakesAnyKey,
    NeedsToolList,
    NeedsToolMap,
    /// Models are written `provider/model`.
    NeedsProvider,
    /// Reads `Bash(git diff *)` as all of `Bash`.
    WidensToolPatterns,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Skills {
    pub quirks: Vec<Quirk>,
    /// Frontmatter keys beyond the Agent Skills specification.
    pub keys: Vec<String>,
    /// None if it is not known.
    pub arguments: Option<Arguments>,
    /// What the host does with two skills of one name; it completes "HOST …".
    pub clash: Option<String>,
    /// How many characters all descriptions share.
    pub listing_characters: Option<usize>,
    /// The host's own YAML file in a skill's folder.
    pub sidecar: Option<String>,
}

/// What becomes of `$1` and `$ARGUMENTS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Arguments {
    Literal,
    FromZero,
    FromOne,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Agents {
    pub quirks: Vec<Quirk>,
    pub required: Vec<String>,
    /// The optional keys.
    pub keys: Vec<String>,
    /// Keys that other hosts use, and this host's key for the same thing.
    pub mistaken: BTreeMap<String, String>,
    /// Keys and values that load, and do nothing.
    pub inert: BTreeMap<String, String>,
    pub effort_key: Option<String>,
    /// Efforts beyond those of host.yaml.
    pub more_efforts: Vec<String>,
    /// Efforts that a model lacks.
    pub missing_efforts: BTreeMap<String, Vec<String>>,
    /// Some of its tools: enough to tell its names from another host's.
    pub tools: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hooks {
    /// One that ends in `/` stands for the JSON files in that folder.
    pub files: Vec<String>,
    /// None if only the syntax is checked.
    pub layout: Option<HookLayout>,
    pub allows_comments: bool,
    /// If any are given, another top-level key voids the file.
    pub only_keys: Vec<String>,
    /// Other settings whose wrong JSON type voids the file.
    pub setting_types: BTreeMap<String, String>,
    /// Empty if they are not known.
    pub events: Vec<String>,
    /// The keys that may hold a handler's command, if not only `command`.
    pub command_keys: Vec<String>,
    /// Matchers that look right and match nothing, and what to write for them.
    pub blind_matchers: BTreeMap<String, String>,
    pub timeout_in_ms: bool,
    /// The environment variable that holds the project's folder.
    pub root_variable: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HookLayout {
    /// An event lists groups, each with a matcher and its handlers.
    Grouped,
    /// An event lists handlers.
    Flat,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Memory {
    /// File names, the host's own first.
    pub files: Vec<String>,
    /// A file that is read instead of the AGENTS.md beside it.
    pub replacement: Option<String>,
    /// How deep `@file` imports go; none if the host has none.
    pub import_depth: Option<usize>,
    pub warns_past_characters: Option<usize>,
    pub chain: Option<Chain>,
    pub rules: Option<RuleFiles>,
}

/// The bytes that the memory files from the root down to a folder share, and the setting that changes them.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chain {
    pub bytes: usize,
    pub file: String,
    pub key: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleFiles {
    pub dir: String,
    pub cut_at_bytes: Option<usize>,
    pub mode: Option<RuleMode>,
}

/// The frontmatter key that says when a rule file is loaded.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleMode {
    pub key: String,
    #[serde(default)]
    pub required: bool,
    /// Each value, and the keys that it needs. Empty if they are not known.
    #[serde(default)]
    pub values: BTreeMap<String, Vec<String>>,
}
