use super::Outcome;
use crate::error::{Error, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<Outcome> {
    Err(Error::failed("`eject` is not implemented"))
}
