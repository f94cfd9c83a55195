//! The report as one page, with no script and nothing to fetch.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, UndefinedBehavior};
use serde::Serialize;

use super::Report;
use super::chart::{self, Share, TimeChart};
use super::run::Run;
use super::table::{self, PACKET_COLUMNS, Section};
use crate::error::{Error, Result};
use crate::files::{Text, write_atomically};

/// How the page begins, and so how an earlier one is known.
const SIGNATURE: &str = "<!doctype html><!-- cf-gen report -->";

/// A place where the page may be written.
pub struct Page {
    path: PathBuf,
}

impl Page {
    pub fn at(path: &Path) -> Result<Self> {
        let unusable = |error: io::Error| Error::io("write", path.display(), &error);
        match fs::symlink_metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Ok(Self { path: std::path::absolute(path).map_err(unusable)? })
            }
            Err(error) => Err(unusable(error)),
            Ok(_) if is_a_report(path) => Ok(Self { path: dunce::canonicalize(path).map_err(unusable)? }),
            Ok(_) => Err(Error::refused("exists, and is not a report of cf-gen's")
                .in_file(path.display())
                .help("name another file, or move this one away")),
        }
    }

    pub fn write(&self, report: &Report) -> Result<()> {
        let page = render(report).map_err(|error| Error::failed(format!("cannot render the page: {error}")))?;
        // Looked at again, since reading the logs took time.
        let Self { path } = Self::at(&self.path)?;
        write_atomically(&path, page.as_bytes()).map_err(|error| Error::io("write", path.display(), &error))
    }
}

fn is_a_report(path: &Path) -> bool {
    let mut head = Vec::new();
    // Room for a byte order mark. What follows the signature is ASCII too.
    let read = |head: &mut Vec<u8>| File::open(path)?.take(2 * SIGNATURE.len() as u64 + 2).read_to_end(head);
    path.is_file() && read(&mut head).is_ok() && Text::decode(&head).is_ok_and(|it| it.content.starts_with(SIGNATURE))
}

#[derive(Serialize)]
struct View<'a> {
    version: &'static str,
    runs: Vec<RunView<'a>>,
    sections: Vec<Section>,
    packet_columns: [&'static str; PACKET_COLUMNS.len()],
    cost_of_a_success: Option<String>,
    advice: Vec<String>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct RunView<'a> {
    title: String,
    result: &'a str,
    stage: &'a str,
    started: Option<String>,
    figures: [(&'static str, Option<String>); 6],
    chart: Option<TimeChart<'a>>,
    tokens: Vec<Share>,
    packets: Vec<[Option<String>; PACKET_COLUMNS.len()]>,
}

impl<'a> RunView<'a> {
    fn of(run: &'a Run) -> Self {
        let total = run.usage.as_ref().and_then(|usage| usage.total);
        Self {
            title: run.title(),
            result: run.result.as_str(),
            stage: run.stage.as_str(),
            started: run.started.map(|time| time.strftime("%Y-%m-%d %H:%M UTC").to_string()),
            figures: [
                ("To first feedback", run.first_human_feedback_sec.map(table::duration)),
                ("To first build", run.first_evaluatable_build_sec.map(table::duration)),
                ("One-shot rate", run.one_shot_rate.map(table::percent)),
                ("Useful work", run.useful_work_ratio.map(table::percent)),
                ("Tokens", total.map(|total| table::grouped(total.counts.tokens()))),
                ("Cost", run.cost.map(table::money)),
            ],
            chart: TimeChart::of(run),
            tokens: run.usage.as_ref().map(chart::shares).unwrap_or_default(),
            packets: run.packets.iter().map(table::packet_cells).collect(),
        }
    }
}

fn render(report: &Report) -> Result<String, minijinja::Error> {
    let mut environment = Environment::new();
    environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    environment.add_template("page.css", include_str!("page.css"))?;
    environment.add_template("page.html", include_str!("page.html"))?;
    let view = View {
        version: env!("CARGO_PKG_VERSION"),
        runs: report.runs.iter().map(RunView::of).collect(),
        sections: table::sections(&report.runs),
        packet_columns: PACKET_COLUMNS,
        cost_of_a_success: table::cost_of_a_success(&report.summary),
        advice: report.summary.advice.iter().map(table::advice).collect(),
        warnings: &report.warnings,
    };
    Ok(format!("{SIGNATURE}\n{}\n", environment.get_template("page.html")?.render(Serde(&view))?))
}
