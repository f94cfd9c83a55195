use crate::config::Target;
use crate::lint::header::Entry;
use crate::lint::loader::loader;
use crate::lint::{Document, Finding, Kind, Rule, Severity, Workspace};

pub static RULE: Rule = Rule {
    id: "skill/listing",
    severity: Severity::Warning,
    summary: "The skills' descriptions overflow a host's list",
    explanation: "\
Claude Code lists all skills in a budget that is as small as 8,000 characters on some models, and that its
built-in skills share. Past it, the model sees only a skill's name. The finding stands at the longest
description. Shorten descriptions, or set `disable-model-invocation: true` on skills that only people call.",
};

pub fn check(workspace: &Workspace, findings: &mut Vec<Finding>) {
    for host in Target::ALL {
        let Some(budget) = loader(*host).skills.listing_characters else { continue };
        let skills =
            workspace.of_kind(Kind::Skill).filter(|skill| skill.base.is_empty() && skill.readers.contains(host));
        let listed: Vec<_> = skills.filter_map(listed).collect();
        let total: usize = listed.iter().map(|(.., length)| length).sum();
        if let Some((skill, entry, _)) = listed.iter().max_by_key(|(.., length)| length).filter(|_| total > budget) {
            let (count, name) = (listed.len(), &host.host().name);
            let message = format!("{count} descriptions have {total} characters, and {name} may list only {budget}");
            findings.push(Finding::new(&RULE, skill, entry.span(), message).help("shorten the longest, starting here"));
        }
    }
}

fn listed(skill: &Document) -> Option<(&Document, &Entry, usize)> {
    let header = skill.header().ok()?;
    let is_hidden = header.get("disable-model-invocation").is_some_and(|entry| entry.value == true);
    let entry = header.get("description").filter(|_| !is_hidden)?;
    Some((skill, entry, entry.value.as_str()?.chars().count()))
}
