use crate::files::{ReadError, RelPath};
use crate::lint::{Finding, Rule, Severity, Workspace};

pub static RULE: Rule = Rule {
    id: "input/unreadable",
    severity: Severity::Error,
    summary: "A prompt or spec cannot be opened",
    explanation: "\
The file is a link that leads nowhere or in a circle, is not a regular file, or may not be read. Hosts skip
such a file, mostly without a word. All other files are still checked.",
};

pub fn report(workspace: &Workspace, path: &RelPath, error: &ReadError) -> Finding {
    let finding = Finding::in_file(&RULE, path, error);
    match path.under(&workspace.project.root).read_link() {
        Ok(target) => finding.help(format!("it is a link to {}; point it at a real file", target.display())),
        Err(_) => finding.help("make it a regular file that you may read"),
    }
}
