use super::terminal::{self, BOLD, GREEN, RED, YELLOW, styled};
use super::{Outcome, progress, work};
use crate::error::Result;
use crate::flow::Evidence;
use crate::flow::gate::{Gate, Item};
use crate::policy::Proof;

#[derive(clap::Args)]
pub struct Args {
    /// The name of the spec's folder
    feature: String,
    /// What shows that an item holds, by its id or number; repeat it for each item that only judgement can decide
    #[arg(long, value_name = "ITEM=TEXT")]
    evidence: Vec<Evidence>,
    /// The time limit for all verification commands together [default: limits.evaluation_minutes]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..))]
    timeout: Option<u64>,
}

pub fn run(args: Args) -> Result<Outcome> {
    let project = work::project()?;
    let gate = Gate::prepare(&project, &args.feature, &args.evidence, args.timeout)?;
    if !gate.scripts().is_empty() {
        let commands: String = gate.scripts().iter().map(|script| indented(&script.code)).collect();
        terminal::print(format_args!(
            "Running from {}, for at most {} s:\n{commands}",
            gate.file,
            gate.timeout.as_secs()
        ))?;
    }
    let verdict = progress::during("Running the gate", || gate.run())?;
    if !verdict.output.trim().is_empty() {
        terminal::print(format_args!("The failing fence's output ends:\n{}", indented(&verdict.output)))?;
    }
    for (proof, title) in [(Proof::Checked, "Checked by cf-gen"), (Proof::Stated, "Stated by the parent, not checked")]
    {
        let items = (1..).zip(&verdict.items).filter(|(_, item)| item.proof == proof);
        let lines: String = items.map(|(number, item)| line(number, item)).collect();
        terminal::print(format_args!("{}\n{lines}", styled(BOLD, title)))?;
    }
    work::show(verdict.reply)?;
    Ok(if verdict.has_passed { Outcome::Fine } else { Outcome::Negative })
}

fn line(number: usize, item: &Item) -> String {
    let (style, mark, detail) = match (&item.finding, item.proof) {
        (Ok(found), Proof::Checked) => (GREEN, "pass", found),
        (Err(why), Proof::Checked) => (RED, "FAIL", why),
        (Ok(evidence), Proof::Stated) => (GREEN, "stated", evidence),
        (Err(_), Proof::Stated) => (YELLOW, "MISSING", &item.text),
    };
    format!("  {} {number:>2} {:<17}  {detail}\n", styled(style, format_args!("{mark:<7}")), item.id)
}

/// Control characters are spelled out, so that a command cannot hide part of itself.
fn indented(text: &str) -> String {
    let shown = |c: char| if c.is_control() && c != '\t' { c.escape_default().to_string() } else { c.to_string() };
    text.lines().map(|line| format!("    {}\n", line.chars().map(shown).collect::<String>())).collect()
}
