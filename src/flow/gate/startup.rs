//! Whether the verification commands try what the Quick-Start tells the human to type.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::checks::paths_in;
use super::pattern;
use crate::files::Text;
use crate::files::markdown::{self, LineKind};

/// Commands that cannot start or exercise anything.
const IDLE: [&str; 9] = [":", "true", "echo", "printf", "exit", "cd", "sleep", "set", "export"];

/// A command that names a program's file, and does not run it.
static ONLY_LOOKS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(echo|printf|test|\[|ls|stat|cat|head|grep|wc|chmod) |\b(py_compile|compileall|node --check|(ba)?sh -n) ",
    )
});

/// A line that succeeds whatever its program does.
static HIDES_FAILURE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(\|\|\s*(true|:|echo\b[^|;&)]*)|\|\s*(head|tail|cat)\b[^|;)]*|^\s*echo [^|;&>]*)\s*$"));

/// A step that comes before the start.
static SETUP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(source|\.|cp|mkdir|chmod|git clone) |^\S+ (run |-m |pip |-m pip )?(install|i|ci|sync|build|venv)( |$)")
});

/// Output that goes to a file can be checked by a later line.
static KEEPS_OUTPUT: LazyLock<Regex> = LazyLock::new(|| pattern(r">\s*([^\s&/>]|/tmp)"));

/// A command that only supplies a word to another.
static SUBSTITUTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\([^()\n]*\)"));

type Words<'a> = Vec<&'a str>;

/// `start` is the text under "Start", and `ran` the commands that have just passed.
pub fn was_tried(root: &Path, start: &str, ran: &str) -> Result<String, String> {
    if commands(ran).next().is_none() {
        return Err("the verification commands start nothing".to_owned());
    }
    let start = SUBSTITUTION.replace_all(start, "…");
    let shown = start_commands(&start);
    let Some(last) = shown.last() else {
        return Ok("the commands ran; \"Start\" shows none to compare them with".to_owned());
    };
    let tried_by = |code: &str| {
        let used = words_used(root, code);
        // A page is opened, not run, so to look at it is to try it.
        let is_opened = |name: &&str| name.ends_with(".html") && ran.contains(name);
        let is_file =
            |command: &Words| matches!(command.as_slice(), [name] | ["open" | "xdg-open", name] if is_opened(name));
        let is_typed = |command: &Words| commands(code).any(|other| other == *command);
        shown
            .iter()
            .find(|command| is_file(command) || is_typed(command) || is_among(root, command, &used))
            .map(|it| it.join(" "))
    };
    let telling: Vec<&str> =
        ran.lines().filter(|line| !HIDES_FAILURE.is_match(line) || KEEPS_OUTPUT.is_match(line)).collect();
    if let Some(command) = tried_by(&telling.join("\n")) {
        return Ok(format!("the commands try `{command}`"));
    }
    Err(match tried_by(ran) {
        Some(command) => format!("the fences would pass even if `{command}` failed; run it once on a line of its own"),
        None => format!("\"Start\" shows `{}`, which no `sh cf-verify` fence runs", last.join(" ")),
    })
}

/// Set-up steps, and lone words such as a key to press, count only if nothing else is shown.
fn start_commands(start: &str) -> Vec<Words<'_>> {
    let mut shown: Vec<Words> = code_in(start).flat_map(commands).collect();
    let starts = |command: &Words| {
        let line = command.join(" ");
        line.contains([' ', '/', '.']) && !SETUP.is_match(&line)
    };
    if shown.iter().any(starts) {
        shown.retain(starts);
    }
    shown
}

/// The words of the commands in `code` that may run something, and of the scripts that they name.
fn words_used(root: &Path, code: &str) -> HashSet<String> {
    let running = pieces(code).filter(|piece| !ONLY_LOOKS.is_match(piece.trim_start()));
    let named: HashSet<&str> = running.flat_map(paths_in).collect();
    // A smoke script may do the starting.
    let scripts: Vec<Text> = named.iter().filter_map(|name| Text::read(&root.join(name)).ok()).collect();
    let in_scripts = scripts.iter().flat_map(|script| paths_in(&script.content));
    named.iter().copied().chain(in_scripts).flat_map(with_file_name).map(str::to_owned).collect()
}

/// By a project file that `command` names, or by its first two words.
fn is_among(root: &Path, command: &[&str], used: &HashSet<String>) -> bool {
    let mut named: Words = command.iter().flat_map(|word| paths_in(word)).filter(|it| !it.starts_with('-')).collect();
    if let ["npm" | "pnpm" | "yarn" | "bun", "run", _, ..] = named.as_slice() {
        named.remove(1);
    }
    let is_used = |name: &&str| with_file_name(name).any(|name| used.contains(name));
    let length = if command.first().is_some_and(|program| program.contains('/')) { 1 } else { 2 };
    named.iter().filter(|name| root.join(name).is_file()).any(is_used) || named.iter().take(length).all(is_used)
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

/// Each simple command, without a comment after it.
fn pieces(code: &str) -> impl Iterator<Item = &str> {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with('#'));
    let lines = lines.map(|line| line.split_once(" # ").map_or(line, |(code, _)| code));
    lines.flat_map(|line| line.split([';', '&', '|', '(', '`']))
}

/// The words of each command that does something, without a prompt or variables before it.
fn commands(code: &str) -> impl Iterator<Item = Words<'_>> {
    let commands = pieces(code).map(|command| {
        command.split_whitespace().skip_while(|word| *word == "$" || word.contains('=')).collect::<Words>()
    });
    let is_address = |word: &str| word.contains("://") || word.starts_with("localhost");
    commands.filter(move |words| words.first().is_some_and(|first| !IDLE.contains(first) && !is_address(first)))
}
