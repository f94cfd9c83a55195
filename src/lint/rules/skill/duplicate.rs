use std::collections::HashMap;

use crate::config::Target;
use crate::lint::document::split_path;
use crate::lint::loader::{Quirk, loader};
use crate::lint::{Document, Finding, Kind, Rule, Severity, Workspace};

pub static RULE: Rule = Rule {
    id: "skill/duplicate",
    severity: Severity::Error,
    summary: "One host sees two skills of one name",
    explanation: "\
With two skills of one name, Codex injects neither, OpenCode picks one at random, and others let one hide the
other. Rename or delete one. Where it is not known what the host does, this is a warning.

Identical copies in the folders of different hosts count as one skill. Only Codex is confused even by those,
when they are in both `.agents/skills` and `.codex/skills`.",
};

pub fn check(workspace: &Workspace, findings: &mut Vec<Finding>) {
    let real_path = |skill: &Document| dunce::canonicalize(skill.path.under(&workspace.project.root)).ok();
    let mut first_of: HashMap<(Option<Target>, &str, &str), &Document> = HashMap::new();
    for skill in workspace.of_kind(Kind::Skill) {
        let skills_dir = split_path(skill.folder()).0;
        // Skills of no host meet only those beside them.
        let hosts = skill.readers.iter().map(|host| (Some(*host), skill.base.as_str()));
        let scopes = hosts.chain(skill.readers.is_empty().then_some((None, skills_dir)));
        let clashes = scopes.filter_map(|(host, place)| {
            let first = *first_of.entry((host, place, skill.name())).or_insert(skill);
            let counts_copies = host.is_some_and(|host| loader(host).skills.quirks.contains(&Quirk::CountsCopies));
            let is_copy = || first.text == skill.text && first.skill_name() == skill.skill_name() && !counts_copies;
            (first.path != skill.path && !is_copy() && real_path(first) != real_path(skill)).then_some((host, first))
        });
        // Every reader must have seen this skill before the next one comes.
        let Some((host, first)) = clashes.reduce(|first, _| first) else { continue };
        let fate =
            host.and_then(|host| Some(format!("; {} {}", host.host().name, loader(host).skills.clash.as_ref()?)));
        let is_sure = fate.is_some() || split_path(first.folder()).0 == skills_dir;
        let message = format!("{} is also called `{}`{}", first.path, skill.name(), fate.unwrap_or_default());
        let finding = Finding::new(&RULE, skill, skill.name_span(), message).help("rename or delete one of them");
        findings.push(if is_sure { finding } else { finding.at_most(Severity::Warning) });
    }
}
