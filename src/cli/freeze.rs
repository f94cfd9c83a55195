use super::{Outcome, work};
use crate::error::Result;
use crate::flow::{Note, freeze, repair};

#[derive(clap::Args)]
pub struct Args {
    /// The name of the spec's folder
    feature: String,
    /// On the human's word, open the requirements until the next freeze
    #[arg(long, requires = "reason")]
    open: bool,
    /// Why the requirements must change
    #[arg(long, value_name = "TEXT", requires = "open", allow_hyphen_values = true)]
    reason: Option<Note>,
    /// Join both sides of a flow.json that a merge left in conflict
    #[arg(long, conflicts_with = "open")]
    repair: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let project = work::project()?;
    work::show(match &args.reason {
        Some(reason) => freeze::open(&project, &args.feature, reason)?,
        None if args.repair => repair::repair(&project, &args.feature)?,
        None => freeze::freeze(&project, &args.feature)?,
    })
}
