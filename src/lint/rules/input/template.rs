use crate::config::CONFIG_FILE;
use crate::lint::{Finding, Rule, Severity, Workspace};

pub static RULE: Rule = Rule {
    id: "input/template",
    severity: Severity::Error,
    summary: "An override cannot be compiled",
    explanation: "\
A file in `.cf-gen/` or in a folder of `extends` has a template error, or stands for no fragment or template.
`cf-gen generate` stops at the same place, and the `drift` rules cannot judge until it is mended.

Overrides are Jinja templates. To keep `{{` as text, put it between `{% raw %}` and `{% endraw %}`.",
};

pub fn check(workspace: &Workspace) -> Option<Finding> {
    let error = workspace.outputs()?.as_ref().err()?;
    let file = error.file.as_deref().map(|file| file.trim_start_matches("./"));
    if workspace.unreadable.iter().any(|unreadable| Some(unreadable.path.as_str()) == file) {
        return None;
    }
    let finding = match file.filter(|file| workspace.exists(file)) {
        Some(file) => Finding::in_file(&RULE, file, &error.cause).at_line(error.line),
        None => Finding::in_file(&RULE, CONFIG_FILE, error),
    };
    Some(Finding { help: error.help.clone(), ..finding })
}
