//! `cf-gen hook` always exits with 0: hosts take other codes as a denial, and a denial is said on stdout.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read};
use std::process::ExitCode;
use std::{env, panic};

use super::{Outcome, terminal};
use crate::error::{Error, Result};
use crate::files::Text;
use crate::hook::{self, HookHost};

const MAX_PAYLOAD_BYTES: u64 = 64 << 20;

#[derive(clap::Args)]
#[command(after_help = "`cf-gen install --hooks` makes hosts call this before a tool runs. It prints a denial in the \
    host's format, or nothing to allow, and always exits with 0.")]
pub struct Args {
    /// The host to answer: codex, claude, gemini or copilot
    host: HookHost,
}

pub fn run(args: Args) -> Result<Outcome> {
    if io::stdin().is_terminal() {
        return Err(Error::failed("`hook` reads a host's payload from stdin").help("run `cf-gen install --hooks`"));
    }
    let mut bytes = Vec::new();
    let read = io::stdin().take(MAX_PAYLOAD_BYTES).read_to_end(&mut bytes);
    read.map_err(|error| Error::io("read", "stdin", &error))?;
    let payload = Text::decode(&bytes).map_err(|error| error.in_file("stdin"))?;
    if let Some(reply) = hook::answer(args.host, &payload.content) {
        terminal::print(reply)?;
    }
    Ok(Outcome::Fine)
}

/// Answers a hook before the argument parser runs, which would cost time and exit with 2 on a mistake.
pub fn intercept() -> Option<ExitCode> {
    let (mut words, mut folder) = (Vec::new(), None);
    let mut args = env::args_os().skip(1);
    while let Some(arg) = args.next() {
        match arg.to_string_lossy().as_ref() {
            "-h" | "--help" => return None,
            "-C" => folder = args.next(),
            word => match word.strip_prefix("-C") {
                Some(attached) => folder = Some(attached.trim_start_matches('=').into()),
                None => words.push(word.to_owned()),
            },
        }
    }
    if words.first()? != "hook" {
        return None;
    }
    // A panic has printed its own message.
    if let Ok(Err(error)) = panic::catch_unwind(|| answer(words.get(1), folder)) {
        terminal::report(&error);
    }
    // A host that is still writing would take a closed pipe for a failed hook.
    if !io::stdin().is_terminal() {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
    }
    Some(ExitCode::SUCCESS)
}

fn answer(host: Option<&String>, folder: Option<OsString>) -> Result<Outcome> {
    if let Some(folder) = folder {
        env::set_current_dir(&folder).map_err(|error| Error::io("enter the folder", folder.display(), &error))?;
    }
    let host = host.ok_or_else(|| Error::failed("`hook` needs the host's name").help("see `cf-gen hook --help`"))?;
    run(Args { host: host.parse().map_err(Error::failed)? })
}
