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
        if let Some(variable) = unquoted(line, &variables) {
            let finding =
                file.finding(&RULE, command, format!("`{variable}` is split where the project's path has a space"));
            findings.push(finding.help(format!("write `\\\"{variable}\\\"`")));
        }
        let words = shlex::split(line).unwrap_or_default();
        let Some(script) = script_of(&words, &variables) else { continue };
        if resolve(&file.document.base, script).is_some_and(|path| !workspace.exists(&path)) {
            findings.push(
                file.finding(&RULE, command, format!("`{script}` does not exist"))
                    .help("correct the path, or add the script"),
            );
        }
    }
}

/// The words that may stand before a script.
const LEAD_INS: [&str; 10] = ["sh", "bash", "node", "python", "python3", "ruby", "uv", "run", "-u", "-e"];

/// The first of `variables` that the shell splits. It does not in an assignment, and quotes start anew in `$(…)`.
fn unquoted<'a>(line: &str, variables: &'a [String]) -> Option<&'a String> {
    let mut outside_quotes =
        line.split("$(").flat_map(|part| part.split('"').step_by(2)).flat_map(str::split_whitespace);
    let is_assignment = |word: &str| word.split_once('=').is_some_and(|(name, _)| !name.contains(['-', '$', '/']));
    outside_quotes.find_map(|word| variables.iter().find(|variable| word.contains(*variable) && !is_assignment(word)))
}

fn script_of<'a>(words: &'a [String], variables: &[String]) -> Option<&'a str> {
    let program = words.iter().find(|word| !LEAD_INS.contains(&word.as_str()))?.as_str();
    let is_plain_path = program.contains('/') && program.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    let is_relative = program.starts_with('.') && program.contains('/') || is_plain_path && !program.starts_with('/');
    let below_root = variables.iter().find_map(|variable| program.strip_prefix(variable)?.strip_prefix('/'));
    let path = below_root.or(is_relative.then_some(program))?;
    // A fresh checkout has neither dependencies nor build output.
    let is_made_later = path
        .split('/')
        .any(|part| ["node_modules", ".venv", "venv", "vendor", "target", "build", "dist"].contains(&part));
    (!is_made_later && !path.contains(['$', '*', ';', '&', '|'])).then_some(path)
}
