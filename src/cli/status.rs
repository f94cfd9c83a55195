use unicode_width::UnicodeWidthStr;

use super::Outcome;
use super::terminal::{self, BOLD, DIM, GREEN, RED, YELLOW, styled};
use crate::config::Project;
use crate::error::Result;
use crate::flow::Stage;
use crate::flow::status::{self, FeatureStatus, Row, State};

/// Of a long plan, only the first open packets are worth a glance.
const SHOWN_OPEN: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    /// Show this feature's board [default: every feature, in brief]
    feature: Option<String>,
    /// Print JSON, with every packet
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let project = Project::current()?;
    let features = status::status(&project, args.feature.as_deref())?;
    if args.json {
        terminal::print_json(&serde_json::json!({ "features": features }))?;
    } else if features.is_empty() {
        let kiro_dir = &project.settings.kiro_dir;
        terminal::print(format_args!("No specs in {kiro_dir}/specs. Start one with the kiro-spec-init skill."))?;
    } else {
        let width = features.iter().map(|feature| name(feature).width()).max().unwrap_or(0);
        let is_alone = features.len() == 1;
        terminal::print(features.iter().map(|feature| describe(feature, width, is_alone)).collect::<String>())?;
    }
    Ok(if features.iter().all(|feature| feature.stage.is_some()) { Outcome::Fine } else { Outcome::Negative })
}

fn name(feature: &FeatureStatus) -> String {
    let folder = feature.path.as_str().rsplit('/').nth(1).filter(|_| feature.archived);
    folder.map_or_else(|| feature.name.clone(), |folder| format!("{folder}/{}", feature.name))
}

fn describe(feature: &FeatureStatus, width: usize, is_alone: bool) -> String {
    let FeatureStatus { stage, tasks, problems, board, next, .. } = feature;
    let title = styled(BOLD, name(feature)) + &" ".repeat(width - name(feature).width());
    let stage_name = stage.map_or("unknown", Stage::as_str);
    let mut text = format!("{title}  {stage_name:<10}  {}/{} tasks\n", tasks.done, tasks.total);
    text.extend(problems.iter().map(|problem| format!("  {} {problem}\n", styled(RED, "Problem:"))));
    let is_active = stage.is_none_or(Stage::is_active);
    let open = || board.iter().filter(|row| row.state == State::Open);
    let shown_open = if is_alone { SHOWN_OPEN } else { 0 };
    let held = board.iter().filter(|row| !matches!(row.state, State::Open | State::Done) && (is_alone || is_active));
    let unreviewed = board.iter().filter(|row| row.awaits_review).take(shown_open);
    let rows: Vec<&Row> = unreviewed.chain(held).chain(open().take(shown_open)).collect();
    let id_width = rows.iter().map(|row| row.packet.len()).max().unwrap_or(0);
    text.extend(rows.iter().map(|row| line(row, id_width)));
    if is_alone && open().count() > shown_open {
        text += &format!("  and {} more open\n", open().count() - shown_open);
    }
    if is_alone || is_active {
        text += &format!("  {} {next}\n", styled(BOLD, "Next:"));
    }
    text
}

fn line(row: &Row, id_width: usize) -> String {
    let style = match row.state {
        State::Claimed => GREEN,
        State::Blocked | State::Unresolved => YELLOW,
        State::Open | State::Done | State::Deferred => DIM,
    };
    let owner = row.owner.as_ref().zip(row.held_for()).map(|(owner, time)| format!("{owner} for {time}"));
    let marks = [(row.optional, "optional"), (row.ready, "ready"), (row.awaits_review, "awaits review")];
    let marks = marks.into_iter().filter(|(holds, _)| *holds).map(|(_, mark)| mark.to_owned());
    let notes = row.tier.map(|tier| tier.to_string()).into_iter().chain(owner).chain(marks);
    let notes = notes.chain(row.blocked_by.clone()).collect::<Vec<_>>().join("; ");
    let notes = if notes.is_empty() { notes } else { styled(DIM, format_args!("  [{notes}]")) };
    format!("  {:<id_width$}  {}  {}{notes}\n", row.packet, styled(style, format_args!("{:<10}", row.state)), row.title)
}
