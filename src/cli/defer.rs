use super::{Outcome, terminal};
use crate::config::Project;
use crate::error::Result;
use crate::flow::Note;
use crate::flow::ledger::{self, Deferral};
use crate::spec::LEDGER_FILE;

#[derive(clap::Args)]
pub struct Args {
    /// What is put off
    text: Note,
    /// Its kind, such as Refactor or Edge Case
    #[arg(long = "type", value_name = "T")]
    kind: Option<Note>,
    /// Where it was noticed [default: the work in hand, if there is only one]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    found_in: Option<Note>,
    /// Why it is not needed now
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    why: Option<Note>,
    /// What users lose meanwhile
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    impact: Option<Note>,
    /// When to look at it again [default: after the next human evaluation]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    timing: Option<Note>,
}

pub fn run(args: Args) -> Result<Outcome> {
    let project = Project::current()?;
    let [kind, found_in, why, impact, timing] =
        [args.kind, args.found_in, args.why, args.impact, args.timing].map(|note| note.map(|it| it.to_markdown()));
    let id = ledger::defer(
        &project,
        Deferral { description: args.text.to_markdown(), kind, found_in, why, impact, timing },
    )?;
    terminal::print(format_args!("Added {id} to {}/{LEDGER_FILE}.", project.settings.kiro_dir))?;
    Ok(Outcome::Fine)
}
