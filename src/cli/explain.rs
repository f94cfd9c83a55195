use super::{Outcome, terminal};
use crate::error::Result;
use crate::lint::manual;

#[derive(clap::Args)]
pub struct Args {
    /// A rule such as skill/name, or a family such as spec [default: list all rules]
    rule: Option<String>,
    /// Print every rule as one Markdown page
    #[arg(long, conflicts_with = "rule")]
    markdown: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    terminal::print(if args.markdown { manual::markdown() } else { manual::explain(args.rule.as_deref())? })?;
    Ok(Outcome::Fine)
}
