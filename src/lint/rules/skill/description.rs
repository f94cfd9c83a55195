use crate::lint::header::Header;
use crate::lint::loader::Quirk;
use crate::lint::{Document, Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "skill/description",
    severity: Severity::Error,
    summary: "A skill's description is missing, too long or wrapped",
    explanation: "\
A model chooses a skill by its `description`, which must have 1 to 1,024 characters. Codex drops a skill
without one. Copilot drops a skill whose description is longer, and other hosts cut the text.

Claude Code has been reported to lose a skill whose description starts on the line below its key, as
formatters like to write it. That is a warning: keep the text on the key's line, or use `>-`.",
};

const MAX_CHARACTERS: usize = 1024;

pub fn check(skill: &Document, header: &Header) -> Option<Finding> {
    let help = "say in a sentence or two what the skill does, and when to use it";
    let Some(entry) = header.get("description") else {
        return Some(Finding::in_file(&RULE, &skill.path, "the skill has no `description`").at_line(1).help(help));
    };
    let report = |message: &str| Finding::new(&RULE, skill, entry.span(), message);
    let Some(length) = header.text("description").map(|text| text.chars().count()) else {
        return Some(report("the description is empty, or is not text").help(help));
    };
    if length > MAX_CHARACTERS {
        let fate = skill.reader_that(Quirk::DropsLongDescription).map(|host| format!(", so {host} drops the skill"));
        let message = format!("the description has {length} characters, over the limit of {MAX_CHARACTERS}");
        return Some(report(&(message + &fate.unwrap_or_default())).help("move the detail into the body"));
    }
    let host = skill.reader_that(Quirk::DropsWrappedDescription).filter(|_| entry.value_span.is_empty())?;
    let finding = report(&format!("{host} may lose a description that starts on the line below its key"));
    Some(finding.help("start it on this line, or write `description: >-`").at_most(Severity::Warning))
}
