use unicode_normalization::UnicodeNormalization;

use crate::lint::header::Header;
use crate::lint::loader::Quirk;
use crate::lint::{Document, Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "skill/name",
    severity: Severity::Error,
    summary: "A skill's name is missing, malformed or not its folder's",
    explanation: "\
The Agent Skills specification wants a `name` of 1 to 64 lowercase letters, digits and single hyphens, equal
to the folder's name. Where the two differ, Codex calls the skill by its name and Claude Code by its folder.

Gemini CLI and OpenCode drop a skill without a name. For hosts that fall back on the folder, a missing name is
a warning.",
};

const MAX_CHARACTERS: usize = 64;

pub fn check(skill: &Document, header: &Header) -> Option<Finding> {
    let folder = skill.skill_name().unwrap_or_default();
    let help = if folder.parse::<f64>().is_ok() {
        format!("write `name: \"{folder}\"`")
    } else if is_well_formed(folder) {
        format!("write `name: {folder}`")
    } else {
        "give the skill and its folder a name such as `pdf-tools`".to_owned()
    };
    let Some(entry) = header.get("name") else {
        let report = |message: String| Finding::in_file(&RULE, &skill.path, message).at_line(1).help(help);
        return Some(match skill.reader_that(Quirk::DropsNameless) {
            Some(host) => report(format!("{host} drops a skill that has no `name`")),
            None if skill.readers.is_empty() => report("the skill has no `name`".to_owned()),
            None => report("the skill has no `name`".to_owned()).at_most(Severity::Warning),
        });
    };
    let message = match entry.value.as_str() {
        None => "`name` must be text".to_owned(),
        Some(name) if name.chars().count() > MAX_CHARACTERS => {
            format!("the name is longer than {MAX_CHARACTERS} characters")
        }
        Some(name) if !is_well_formed(name) => {
            format!("the name `{name}` is not lowercase letters, digits and single hyphens")
        }
        // macOS may store a folder's name decomposed.
        Some(name) if !folder.is_empty() && !name.nfc().eq(folder.nfc()) => {
            format!("the name `{name}` differs from the folder `{folder}`")
        }
        Some(_) => return None,
    };
    Some(Finding::new(&RULE, skill, entry.span(), message).help(help))
}

fn is_well_formed(name: &str) -> bool {
    name.split('-').all(|word| !word.is_empty() && word.nfc().all(|c| c.is_alphanumeric() && !c.is_uppercase()))
}
