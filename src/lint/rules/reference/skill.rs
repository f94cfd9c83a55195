use super::mention::Mention;
use crate::lint::names::is_workflow_skill;
use crate::lint::prose::{Layout, Sentence, leading};
use crate::lint::rules::shared::suggest;
use crate::lint::{Document, Finding, Kind, Rule, Severity, Workspace};

pub static RULE: Rule = Rule {
    id: "ref/skill",
    severity: Severity::Error,
    summary: "A prompt calls a `kiro-*` skill that does not exist",
    explanation: "\
A call such as `$kiro-impl` or `/kiro-impl` must name one of the project's skills. So must a bare name that is
called a skill, or that stands in backticks in a `kiro-*` skill. A project without any `kiro-*` skill may have
them from the plugin or a home folder, and is checked against the ones that cf-gen ships.",
};

/// Kiro's own programs, which are no skills.
const PRODUCTS: [&str; 3] = ["kiro-cli", "kiro-ide", "kiro-dir"];

pub fn check(document: &Document, layout: &Layout, mention: &Mention, workspace: &Workspace) -> Option<Finding> {
    let (skills, name) = (&workspace.names().skills, mention.name);
    if skills.has(name, mention.in_plugin) || PRODUCTS.contains(&name) || workspace.knows(name) {
        return None;
    }
    let is_workflow = document.kind == Kind::Override || document.skill_name().is_some_and(is_workflow_skill);
    let is_quoted = layout.inline_at(mention.span.start) == Some(&mention.span);
    let is_called_a_skill = || {
        let sentence = Sentence::around(&document.text, &mention.span);
        let next = sentence.after.trim_start_matches(['`', '*', ' ']);
        next.starts_with("スキル") || leading(next, "") == "skill" || sentence.word_before() == "skill"
    };
    (mention.sigil.is_some() || (is_workflow && is_quoted) || is_called_a_skill()).then(|| {
        let finding = Finding::new(&RULE, document, mention.span.clone(), format!("there is no skill `{name}`"));
        suggest(finding, name, skills.callable(mention.in_plugin), "add the skill, or correct the name")
    })
}
