use super::{Outcome, terminal};
use crate::config::Settings;
use crate::error::Result;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<Outcome> {
    terminal::print_json(&schemars::schema_for!(Settings))?;
    Ok(Outcome::Fine)
}
