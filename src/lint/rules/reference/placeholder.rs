use crate::lint::names::is_workflow_skill;
use crate::lint::prose::{Layout, Sentence, placeholders};
use crate::lint::{Document, Finding, Kind, Rule, Severity, Workspace};

pub static RULE: Rule = Rule {
    id: "ref/placeholder",
    severity: Severity::Error,
    summary: "A template placeholder was never filled in",
    explanation: "\
`{{LUNA_MODEL}}` in a finished prompt reaches the model as it stands. Fill it in, or make the file an override
in `.cf-gen/`, where templates are rendered. Jinja in lower case, such as `{{ limits.workers }}`, is a
warning, except in skills other than `kiro-*`, which often name their own variables so.

Spec and steering templates hold placeholders on purpose, and skills may name those. Code blocks, sentences
about replacing a placeholder, and the bundled files and inline code of skills other than `kiro-*` are skipped
too.",
};

const CUES: [&str; 9] = ["placeholder", "replac", "substitut", "fill", "variable", "→", "->", "置換", "プレースホルダ"];

pub fn check(document: &Document, layout: &Layout, workspace: &Workspace, findings: &mut Vec<Finding>) {
    let is_workflow = document.skill_name().is_some_and(is_workflow_skill);
    if document.kind == Kind::Template || (document.kind == Kind::Bundled && !is_workflow) {
        return;
    }
    let text = &document.text;
    let reads_inline_code = is_workflow || document.kind == Kind::Agent;
    for (span, name) in placeholders(text) {
        let is_upper = !name.contains(|c: char| c.is_ascii_lowercase());
        let is_quoted = layout.inline_at(span.start).is_some() && !(reads_inline_code && is_upper);
        let is_own_variable = !is_upper && document.skill_dir.is_some() && !is_workflow;
        // `${{ … }}` belongs to GitHub Actions.
        if is_quoted || is_own_variable || layout.fence_at(span.start).is_some() || text[..span.start].ends_with('$') {
            continue;
        }
        let is_for_templates = document.skill_dir.is_some() && workspace.names().placeholders.contains(name);
        if !is_for_templates && !Sentence::around(text, &span).mentions(&CUES) {
            let finding = Finding::new(&RULE, document, span.clone(), format!("`{}` was never filled in", &text[span]));
            let severity = if is_upper { Severity::Error } else { Severity::Warning };
            findings.push(finding.help("write the value that it stands for").at_most(severity));
        }
    }
}
