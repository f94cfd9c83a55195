use super::Outcome;
use crate::error::{Error, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<Outcome> {
    Err(Error::failed("`hook` is not implemented"))
}

/// Answers a hook before the argument parser runs.
pub fn intercept() -> Option<std::process::ExitCode> {
    None
}
