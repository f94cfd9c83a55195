//! Whether the verification commands try what the Quick-Start tells the human to type.

use std::collections::HashSet;
use std::path::Path;

use super::checks::paths_in;
use crate::files::Text;
use crate::files::markdown::{self, LineKind};

/// Commands that cannot start or exercise anything.
const IDLE: [&str; 9] = [":", "true", "echo", "printf", "exit", "cd", "sleep", "set", "export"];

/// `start` is the text under "Start", and `verified` the commands that have just passed.
pub fn was_tried(root: &Path, start: &str, verified: &str) -> Result<String, String> {
    if commands(verified).next().is_none() {
        return Err("the verification commands start nothing".to_owned());
    }
    // A smoke script may do the starting.
    let scripts = paths_in(verified).filter_map(|name| Text::read(&root.join(name)).ok()).map(|text| text.content);
    let texts: Vec<String> = scripts.chain([verified.to_owned()]).collect();
    let words: HashSet<&str> = texts.iter().flat_map(|text| paths_in(text)).flat_map(with_file_name).collect();
    let is_tried = |command: &Vec<&str>| {
        let named: Vec<&str> =
            command.iter().flat_map(|word| paths_in(word)).filter(|it| !it.starts_with('-')).collect();
        let is_used = |name: &&str| with_file_name(name).any(|name| words.contains(name));
        let length = if command.first().is_some_and(|program| program.contains('/')) { 1 } else { 2 };
        named.iter().filter(|name| root.join(name).is_file()).any(is_used) || named.iter().take(length).all(is_used)
    };
    let shown: Vec<Vec<&str>> = code_in(start).flat_map(commands).collect();
    match (shown.iter().find(|command| is_tried(command)), shown.last()) {
        (Some(command), _) => Ok(format!("the commands try `{}`", command.join(" "))),
        (None, None) => Ok("the commands ran; \"Start\" shows none to compare them with".to_owned()),
        (None, Some(command)) => {
            Err(format!("\"Start\" shows `{}`, which no `sh cf-verify` fence runs", command.join(" ")))
        }
    }
}

fn with_file_name(path: &str) -> impl Iterator<Item = &str> {
    [path].into_iter().chain(path.rsplit('/').next())
}

/// The lines of fences, and what is in backticks.
fn code_in(text: &str) -> impl Iterator<Item = &str> {
    markdown::lines(text).flat_map(|line| match line.kind {
        LineKind::Code => vec![line.text],
        LineKind::Prose => line.text.split('`').skip(1).step_by(2).collect(),
        LineKind::FenceOpen { .. } | LineKind::FenceClose => Vec::new(),
    })
}

/// The words of each command that does something, without a prompt or variables before it.
fn commands(code: &str) -> impl Iterator<Item = Vec<&str>> {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with('#'));
    let commands = lines.flat_map(|line| line.split([';', '&', '|', '(', '`'])).map(|command| {
        command.split_whitespace().skip_while(|word| *word == "$" || word.contains('=')).collect::<Vec<_>>()
    });
    let is_address = |word: &str| word.contains("://") || word.starts_with("localhost");
    commands.filter(move |words| words.first().is_some_and(|first| !IDLE.contains(first) && !is_address(first)))
}
