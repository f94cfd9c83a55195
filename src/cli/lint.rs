use super::{Outcome, terminal};
use crate::config::Project;
use crate::error::Result;
use crate::lint::{self, Severity};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long)]
    format: Option<String>,
    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let findings = lint::run(Project::current()?);
    terminal::print_json(&serde_json::json!({ "findings": findings }))?;
    let bar = if args.strict { Severity::Warning } else { Severity::Error };
    Ok(if findings.iter().any(|finding| finding.severity >= bar) { Outcome::Negative } else { Outcome::Fine })
}
