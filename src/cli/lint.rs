use std::path::PathBuf;

use super::{Outcome, progress, terminal};
use crate::error::{Result, counted};
use crate::lint::format::Format;
use crate::lint::{self, BaselineUse, Report, Request, Severity};

#[derive(clap::Args)]
pub struct Args {
    /// Report only on these files and folders [default: the whole project]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Make the changes that cannot alter what a file means
    #[arg(long)]
    fix: bool,
    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// Apply the policy rules to every skill, and not only to kiro-*
    #[arg(long)]
    all_skills: bool,
    /// Accept today's findings, so that later runs report only new ones
    #[arg(long, conflicts_with_all = ["paths", "no_baseline"])]
    write_baseline: bool,
    /// Report the accepted findings too
    #[arg(long)]
    no_baseline: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let baseline = match (args.write_baseline, args.no_baseline) {
        (true, _) => BaselineUse::Write,
        (_, true) => BaselineUse::Ignore,
        _ => BaselineUse::Apply,
    };
    let request = Request { paths: args.paths, fix: args.fix, baseline, all_skills: args.all_skills };
    let report = progress::during("Linting", || lint::run(&request))?;
    terminal::print(args.format.render(&report))?;
    for reason in &report.unfixed {
        terminal::warn(format_args!("not fixed: {reason}"));
    }
    for file in &report.baselines_written {
        terminal::note(format_args!("wrote {file}"));
    }
    if matches!(args.format, Format::Text | Format::Github) {
        terminal::note(summary(&report));
    }
    let bar = if args.strict { Severity::Warning } else { Severity::Error };
    let fails = report.diagnostics.iter().any(|diagnostic| diagnostic.severity >= bar);
    Ok(if fails { Outcome::Negative } else { Outcome::Fine })
}

fn summary(report: &Report) -> String {
    let levels = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Info, "note")];
    let counts = levels.map(|(severity, noun)| (report.count(severity), noun));
    let found: Vec<_> =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count, noun)).collect();
    let found = if found.is_empty() { "no findings".to_owned() } else { found.join(", ") };
    let mut summary = format!("{found} in {}", counted(report.files, "file"));
    let fixable = report.diagnostics.iter().filter(|diagnostic| diagnostic.fix.is_some()).count();
    for (count, what) in
        [(report.fixed, "fixed"), (report.accepted, "in the baseline"), (fixable, "fixable with --fix")]
    {
        if count > 0 {
            summary += &format!("; {count} {what}");
        }
    }
    if let Some(first) = report.diagnostics.first() {
        summary += &format!("\nfor more on a rule: cf-gen explain {}", first.rule.id);
    }
    summary
}
