//! The levels that cf-gen.yaml gives to rules.

use super::{Finding, Severity, rules};
use crate::config::lint::{Glob, Level, Levels, LintSettings};
use crate::config::{CONFIG_FILE, Project};
use crate::error::Result;
use crate::files::Text;

/// Refuses a name that is no rule or family. The configuration is read before the rules are known.
pub fn validate(project: &Project) -> Result<()> {
    let settings = &project.settings.lint;
    let mut names = settings.paths.iter().map(|entry| &entry.rules).chain([&settings.rules]).flat_map(Levels::keys);
    let Some(name) = names.find(|name| !rules::is_rule_or_family(name)) else { return Ok(()) };
    let text = Text::read(&project.root.join(CONFIG_FILE)).map(|text| text.content).unwrap_or_default();
    let is_key = |line: &str| line.split([' ', '{', ',', ':', '"', '\'']).any(|word| word == name);
    let line = text.lines().position(|line| is_key(line.split('#').next().unwrap_or(line)));
    Err(rules::unknown(name).in_file(CONFIG_FILE).at_line(line.map(|index| index + 1)))
}

/// None if the rule is off for the finding's file.
pub fn severity(settings: &LintSettings, finding: &Finding) -> Option<Severity> {
    if Glob::any_matches(&settings.exclude, &finding.path) {
        return None;
    }
    let for_path = settings.paths.iter().rev().filter(|entry| Glob::any_matches(&entry.files, &finding.path));
    let mut layers = for_path.map(|entry| &entry.rules).chain([&settings.rules]);
    match layers.find_map(|levels| levels.get(finding.rule.id).or_else(|| levels.get(finding.rule.family()))) {
        None => Some(finding.severity),
        Some(Level::Off) => None,
        Some(Level::Info) => Some(Severity::Info),
        Some(Level::Warning) => Some(Severity::Warning),
        Some(Level::Error) => Some(Severity::Error),
    }
}
