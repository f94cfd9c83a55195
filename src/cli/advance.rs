use super::{Outcome, work};
use crate::error::Result;
use crate::flow::feedback;

#[derive(clap::Args)]
pub struct Args {
    /// The name of the spec's folder
    feature: String,
}

pub fn run(args: Args) -> Result<Outcome> {
    work::show(feedback::advance(&work::project()?, &args.feature)?)
}
