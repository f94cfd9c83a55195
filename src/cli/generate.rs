pub mod show;

use std::path::Path;

use self::show::Action;
use super::{Outcome, terminal};
use crate::config::Project;
use crate::error::Result;
use crate::install::{self, FolderGuard, Mode};

#[derive(clap::Args)]
pub struct Args {
    /// Write nothing, and exit 1 if anything would change
    #[arg(long, conflicts_with = "force")]
    check: bool,
    /// Write nothing, and show what would change as a diff
    #[arg(long)]
    diff: bool,
    /// Replace files that were edited by hand, after saving them in .cf-gen/saved/
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    generate(&args)
}

fn generate(args: &Args) -> Result<Outcome> {
    let _guard = FolderGuard::acquire(&Project::root_around(Path::new("."))?)?;
    let project = Project::installed()?;
    let plan = install::plan(&project, if args.force { Mode::Force } else { Mode::Stop })?;
    project.settings.tier_warnings().iter().for_each(terminal::warn);
    let action = match (args.check, args.diff) {
        (true, diff) => Action::Check { diff, remedy: "run `cf-gen generate`" },
        (false, true) => Action::Diff,
        (false, false) => Action::Apply,
    };
    show::carry_out(&plan, action, show::Keeping::Offered)
}
