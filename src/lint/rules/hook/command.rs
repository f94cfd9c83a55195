use jsonc_parser::ast::Object;

use super::file::HookFile;
use crate::lint::document::resolve;
use crate::lint::{Finding, Rule, Severity, Workspace};

pub static RULE: Rule = Rule {
    id: "hook/command",
    severity: Severity::Warning,
    summary: "A hook's command is missing, or breaks in a path with spaces",
    explanation: "\
Most hosts let the tool call go ahead when a hook cannot be started, so a broken guard looks like one that
approves. This rule finds a script, given from the project's folder, that is not there, and
`$CLAUDE_PROJECT_DIR` or its like outside double quotes.",
};

pub fn check(file: &HookFile, handler: &Object, workspace: &Workspace, findings: &mut Vec<Finding>) {
    let variables = file.support.root_variable.iter().flat_map(|name| [format!("${name}"), format!("${{{name}}}")]);
    let variables: Vec<String> = variables.collect();
    // With `args`, no shell splits the command.
    for command in file.commands(handler).into_iter().filter(|_| handler.get("args").is_none()) {
        let line = &*command.value;
        let mut outside_quotes = line.split('"').step_by(2);
        if let Some(variable) =
            outside_quotes.find_map(|part| variables.iter().find(|variable| part.contains(*variable)))
        {
            let finding =
                file.finding(&RULE, command, format!("`{variable}` is split where the project's path has a space"));
            findings.push(finding.help(format!("write `\\\"{variable}\\\"`")));
        }
        let words = shlex::split(line).unwrap_or_default();
        let program = words.iter().find(|word| !INTERPRETERS.contains(&word.as_str()));
        let Some(script) = program.and_then(|program| from_project(program, &variables)) else { continue };
        if resolve(&file.document.base, script).is_some_and(|path| !workspace.exists(&path)) {
            findings.push(
                file.finding(&RULE, command, format!("`{script}` does not exist"))
                    .help("correct the path, or add the script"),
            );
        }
    }
}

const INTERPRETERS: [&str; 6] = ["sh", "bash", "node", "python", "python3", "ruby"];

fn from_project<'a>(program: &'a str, variables: &[String]) -> Option<&'a str> {
    let below_root = variables.iter().find_map(|variable| program.strip_prefix(variable)?.strip_prefix('/'));
    let path = below_root.or(Some(program).filter(|program| program.starts_with('.') && program.contains('/')))?;
    // A fresh checkout has neither dependencies nor build output.
    let is_made_later = path.split('/').any(|part| ["node_modules", ".venv", "venv", "target", "dist"].contains(&part));
    (!is_made_later && !path.contains(['$', '*', ';', '&', '|'])).then_some(path)
}
