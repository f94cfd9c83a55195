//! cf-gen.yaml.

use std::path::PathBuf;

use serde::Deserialize;
use serde::Deserializer;

use super::lint::LintSettings;
use super::prices::Prices;
use super::tiers::{Roles, TierTable};
use super::{AGENTS_MD, CONFIG_FILE, STATE_DIR, Target};
use crate::error::{Error, ErrorKind, Result};
use crate::files::{RelPath, merge, versioned, yaml};
use crate::policy::{Language, Limits};

/// The configuration of cf-gen in one project.
#[derive(Clone, Debug, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "cf-gen.yaml", extend("required" = ["targets"]))]
pub struct Settings {
    /// The version of this file's format.
    #[schemars(range(min = 1, max = Settings::VERSION))]
    pub version: u32,
    /// The agent hosts to generate for; empty in a project that installs nothing.
    #[serde(deserialize_with = "or_default")]
    pub targets: Vec<Target>,
    /// The language of replies and written specs.
    pub language: Language,
    /// The folder for specs, steering and templates.
    pub kiro_dir: RelPath,
    /// Whether hosts call `cf-gen hook` before their tools run.
    pub hooks: bool,
    /// Whether the flow records events for `cf-gen report`.
    pub telemetry: bool,
    #[serde(deserialize_with = "or_default")]
    pub limits: Limits,
    /// Models and efforts, over each host's defaults.
    #[serde(deserialize_with = "or_default")]
    pub tiers: TierTable,
    #[serde(deserialize_with = "or_default")]
    pub roles: Roles,
    /// Values for the team's own templates, as `vars.NAME`.
    #[serde(deserialize_with = "or_default")]
    pub vars: serde_json::Map<String, serde_json::Value>,
    /// Folders of shared policy, between the built-ins and .cf-gen/.
    #[serde(deserialize_with = "or_default")]
    pub extends: Vec<PathBuf>,
    /// Generated files that the user has taken over.
    #[serde(deserialize_with = "or_default")]
    pub keep: Vec<RelPath>,
    #[serde(deserialize_with = "or_default")]
    pub lint: LintSettings,
    /// Prices per model, for reports.
    #[serde(deserialize_with = "or_default")]
    pub prices: Prices,
}

/// A section whose entries are all commented out is null, and means the defaults.
fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(deserializer: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

/// What a project without a cf-gen.yaml gets.
impl Default for Settings {
    fn default() -> Self {
        Self {
            version: Self::VERSION,
            targets: Vec::new(),
            language: Language::English,
            kiro_dir: RelPath::literal(".kiro"),
            hooks: false,
            telemetry: false,
            limits: Limits::default(),
            tiers: TierTable::new(),
            roles: Roles::default(),
            vars: serde_json::Map::new(),
            extends: Vec::new(),
            keep: Vec::new(),
            lint: LintSettings::default(),
            prices: Prices::default(),
        }
    }
}

impl Settings {
    pub const VERSION: u32 = 1;

    /// Parses the text of a cf-gen.yaml. Targets come back sorted, each once.
    pub fn parse(text: &str) -> Result<Self> {
        if let Some(conflict) = merge::conflict(text, CONFIG_FILE) {
            return Err(Error { kind: ErrorKind::Failed, ..conflict });
        }
        let at = |key, error: Error| error.in_file(CONFIG_FILE).at_line(line_of(text, key));
        // A newer format may have keys that this one rejects, so its version is the error to show.
        if let Ok(stated) = yaml::parse::<versioned::Stated>(text) {
            stated
                .check(Self::VERSION)
                .map_err(|error| at("version", error.help("upgrade cf-gen, or correct the version")))?;
        }
        let mut settings =
            yaml::parse::<Option<Self>>(text).map_err(|error| error.in_file(CONFIG_FILE))?.unwrap_or_default();
        settings.targets.sort();
        settings.targets.dedup();
        // Only a list that is empty on purpose stands for a project without an install.
        let has_list = || yaml::parse::<serde_yaml::Value>(text).is_ok_and(|all| all["targets"].is_sequence());
        if settings.targets.is_empty() && !has_list() {
            let mut error = Self::no_host();
            error.help.iter_mut().for_each(|help| *help += "; or `targets: []` to install nothing");
            return Err(at("targets", error));
        }
        let top = settings.kiro_dir.as_str().split('/').next().unwrap_or_default();
        if [STATE_DIR, CONFIG_FILE, AGENTS_MD, ".git", "~"].iter().any(|taken| top.eq_ignore_ascii_case(taken)) {
            let cause = format!("`{}` cannot be the Kiro folder", settings.kiro_dir);
            return Err(at(
                "kiro_dir",
                Error::failed(cause).help("choose a folder of its own inside the project, such as .kiro"),
            ));
        }
        Ok(settings)
    }

    pub(super) fn no_host() -> Error {
        let known: Vec<_> = Target::ALL.iter().map(|target| target.as_str()).collect();
        let help = format!("write `targets: [codex, claude]`, choosing from: {}", known.join(", "));
        Error::failed("`targets` names no host").in_file(CONFIG_FILE).help(help)
    }
}

fn line_of(text: &str, key: &str) -> Option<usize> {
    text.lines().position(|line| line.starts_with(key)).map(|index| index + 1)
}
