//! Runs the Quick-Start's verification fences with `sh`, until the first command that fails.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use regex::Regex;

use super::pattern;
use super::processes::Processes;
use crate::error::{Error, Result};
use crate::flow::state::shell_word;
use crate::spec::VerifyScript;

pub const MAX_LINES: usize = 500;
const MAX_OUTPUT_BYTES: u64 = 64 << 20;
const SHOWN_BYTES: u64 = 1500;
const SHOWN_LINES: usize = 15;

/// Exits if the latest `&` job has failed, and leaves its status in `$cf_job`. Past 128, a signal ended it.
const WATCH_JOB: &str = r#"[ -z "${!:-}" ] || kill -0 $! 2>/dev/null || wait $! || {
    cf_status=$?; [ $cf_status -gt 128 ] || { printf $cf_status >"$cf_job"; exit $cf_status; }
}
"#;

/// A string or a comment.
static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#""(\\.|[^"\\])*"|'[^']*'|(^|\s)#.*"#));
/// The shell's own `wait`, and not `--wait` or `wait-on`.
static WAITS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)(^|[;&|({!]|\b(if|then|else|do|while|until|command|builtin)\b)\s*wait($|[\s;&|)])"));
static ENDS_A_JOB: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(^|[^a-zA-Z])(p?kill|killall|stop|shutdown)($|[^a-zA-Z])"));
static SETS_A_TRAP: LazyLock<Regex> = LazyLock::new(|| pattern(r"\btrap\s"));
/// A command whose purpose is to end the shell.
static LEAVES: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(exit|exec)\b|\bexit\s+0\b"));

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// A whole command, which may take several lines.
struct Statement {
    line: usize,
    text: String,
}

impl Statement {
    /// Comments, and strings of several words without a `$`, are prose and do not count.
    fn matches(&self, sign: &Regex) -> bool {
        let without_prose = |quoted: &regex::Captures| match &quoted[0] {
            comment if comment.trim_start().starts_with('#') => String::new(),
            prose if prose.contains(char::is_whitespace) && !prose.contains('$') => String::new(),
            word => word.to_owned(),
        };
        sign.is_match(&QUOTED.replace_all(&self.text, without_prose))
    }
}

pub struct Run {
    /// How many were started.
    pub commands: usize,
    /// Their text.
    pub code: String,
    pub elapsed: Duration,
    pub failure: Option<Failure>,
}

pub struct Failure {
    /// Counted from 0.
    pub script: usize,
    pub line: usize,
    pub command: String,
    /// Completes "the command …".
    pub what: String,
    /// The end of what the fence printed.
    pub output: String,
}

/// The commands of a fence share a shell. What they leave running lasts until the last fence ends.
pub fn run(root: &Path, scripts: &[VerifyScript], timeout: Duration) -> Result<Run> {
    // Without the handler a signal ends cf-gen at once, and the processes' keeper cleans up instead.
    let _ = ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Ordering::Relaxed));
    let run = run_all(root, scripts, timeout).map_err(|error| {
        Error::failed(format!("cannot run the verification commands: {error}"))
            .help("the gate needs `sh` on PATH and a writable temporary folder")
    })?;
    if IS_INTERRUPTED.load(Ordering::Relaxed) {
        return Err(Error::failed("interrupted; the gate recorded nothing"));
    }
    Ok(run)
}

fn run_all(root: &Path, scripts: &[VerifyScript], timeout: Duration) -> io::Result<Run> {
    let scratch = tempfile::tempdir()?;
    let parsed = scripts.iter().map(statements).collect::<io::Result<Vec<_>>>()?;
    let mut processes = Processes::new()?;
    let (start, mut commands, mut code) = (Instant::now(), 0, String::new());
    for (index, statements) in parsed.iter().enumerate().filter(|(_, statements)| !statements.is_empty()) {
        let [script, progress, job, log] =
            ["sh", "at", "job", "log"].map(|kind| scratch.path().join(format!("{index}.{kind}")));
        fs::write(&script, guarded(statements, &progress, &job))?;
        // A file, since a server in the background would keep a pipe open.
        let output = File::options().create(true).append(true).open(&log)?;
        let mut shell = Command::new("sh");
        shell.arg(&script).current_dir(root).stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
        let problem = watch(&mut processes.spawn(&mut shell)?, &log, start, timeout)?;
        let marks = fs::metadata(&progress).map_or(0, |marks| marks.len() as usize);
        let started = marks.clamp(1, statements.len());
        let is_hidden = marks <= statements.len() && may_hide_a_failure(&statements[..started]);
        let problem =
            problem.or_else(|| is_hidden.then(|| "ended the shell, and a `trap` hides its status".to_owned()));
        commands += started;
        code.extend(statements[..started].iter().map(|statement| statement.text.as_str()));
        if let Some(what) = problem {
            let of_job = |status| format!("found that the command started with `&` had exited with {status}");
            let what = fs::read_to_string(&job).map_or(what, of_job);
            let Statement { line, text } = &statements[started - 1];
            let command = text.lines().next().unwrap_or_default().trim().to_owned();
            let output = tail(&log)?.replace(&*script.to_string_lossy(), "sh");
            let failure = Failure { script: index, line: *line, command, what, output };
            return Ok(Run { commands, code, elapsed: start.elapsed(), failure: Some(failure) });
        }
    }
    Ok(Run { commands, code, elapsed: start.elapsed(), failure: None })
}

/// Whether the last of `started` may have failed, though the shell exited with 0: a trap that exits sets the status.
fn may_hide_a_failure(started: &[Statement]) -> bool {
    let Some((last, before)) = started.split_last() else { return false };
    let has_trap = before.iter().any(|statement| statement.matches(&SETS_A_TRAP));
    has_trap && before.iter().any(|statement| statement.text.contains("exit")) && !last.matches(&LEAVES)
}

/// Lets the shell say where each command ends: only a whole one parses inside braces.
fn statements(script: &VerifyScript) -> io::Result<Vec<Statement>> {
    let mut statements = Vec::new();
    let mut pending: Option<Statement> = None;
    for (line, text) in (script.span.line + 1..).zip(script.code.lines()) {
        if pending.is_none() && (text.trim().is_empty() || text.trim_start().starts_with('#')) {
            continue;
        }
        let statement = pending.get_or_insert(Statement { line, text: String::new() });
        statement.text += &format!("{text}\n");
        let mut parser = Command::new("sh");
        parser.args(["-n", "-c", &format!("{{ {}}}", statement.text)]).stdin(Stdio::null());
        if parser.output()?.status.success() {
            statements.extend(pending.take());
        }
    }
    statements.extend(pending);
    Ok(statements)
}

/// `set -e` alone would carry on after `a && b` and `! a`. Each command, and the end, adds a byte to `progress`.
fn guarded(statements: &[Statement], progress: &Path, job: &Path) -> String {
    let [progress, job] = [progress, job].map(|file| shell_word(&file.to_string_lossy()));
    // A fence that waits for its jobs judges them itself.
    let mut is_watching = !statements.iter().any(|statement| statement.matches(&WAITS));
    let guarded = statements.iter().map(|statement @ Statement { text, .. }| {
        is_watching &= statement.matches(&SETS_A_TRAP) || !statement.matches(&ENDS_A_JOB);
        let watch = if is_watching { WATCH_JOB } else { "" };
        format!("printf . >>{progress}\n{text}cf_status=$?; [ $cf_status -eq 0 ] || exit $cf_status\n{watch}")
    });
    format!("set -e; cf_job={job}\n{}printf . >>{progress}\n", guarded.collect::<String>())
}

/// What went wrong, if anything.
fn watch(shell: &mut Child, log: &Path, start: Instant, timeout: Duration) -> io::Result<Option<String>> {
    loop {
        if let Some(status) = shell.try_wait()? {
            return Ok(match status.code() {
                Some(0) => None,
                Some(code) => Some(format!("exited with {code}")),
                None => Some("was ended by a signal".to_owned()),
            });
        }
        let problem = if IS_INTERRUPTED.load(Ordering::Relaxed) {
            "was interrupted".to_owned()
        } else if start.elapsed() > timeout {
            format!("was still running at the time limit of {} s", timeout.as_secs())
        } else if fs::metadata(log)?.len() > MAX_OUTPUT_BYTES {
            format!("printed more than the limit of {} MiB", MAX_OUTPUT_BYTES >> 20)
        } else {
            std::thread::sleep(Duration::from_millis(5));
            continue;
        };
        return Ok(Some(problem));
    }
}

fn tail(log: &Path) -> io::Result<String> {
    let (mut file, mut bytes) = (File::open(log)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(SHOWN_BYTES)))?;
    file.take(SHOWN_BYTES).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&anstream::adapter::strip_bytes(&bytes).into_vec()).into_owned();
    let lines: Vec<&str> = text.lines().collect();
    Ok(lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n"))
}
