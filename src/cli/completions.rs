use clap::CommandFactory;

use super::{Cli, Outcome, terminal};
use crate::error::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result<Outcome> {
    // clap_complete panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "cf-gen", &mut script);
    terminal::print(String::from_utf8_lossy(&script))?;
    Ok(Outcome::Fine)
}
