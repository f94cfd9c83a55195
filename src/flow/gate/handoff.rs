//! The first draft of the phase handoff, from what cf-gen knows when the gate passes.

use super::checks::MOCKS;
use crate::error::Result;
use crate::files::content_hash;
use crate::files::markdown::{self, LineKind};
use crate::flow::ledger::entries_of;
use crate::flow::state::GatePass;
use crate::flow::{Board, stored};
use crate::spec::{Document, DocumentKind, LEDGER_FILE, Ledger, Task};

/// Gives the hash of the draft; none if an agent's text is there, which stays.
pub fn draft(board: &Board, quickstart: &Document, pass: &GatePass) -> Result<Option<String>> {
    let (root, file) = (&board.project.root, board.feature.file(DocumentKind::Handoff.file_name()));
    let is_ours = |text: &String| {
        let hash = Some(content_hash(text));
        text.trim().is_empty() || board.flow.gates.iter().any(|earlier| earlier.handoff == hash)
    };
    if !stored::read_text(root, &file).is_ok_and(|text| text.as_ref().is_none_or(is_ours)) {
        return Ok(None);
    }
    let format = DocumentKind::Handoff.format();
    let mut text = format!("# {}\n", format.name);
    for field in &format.fields {
        let content = section(board, quickstart, pass, &field.name)?;
        text += &format!("\n## {}\n\n{}\n", field.name, if content.is_empty() { "- None" } else { content.trim_end() });
    }
    stored::write(root, &file, text.as_bytes())?;
    Ok(Some(content_hash(text)))
}

fn section(board: &Board, quickstart: &Document, pass: &GatePass, name: &str) -> Result<String> {
    let copied = |name| quickstart.entry.field(name).map(|filled| without_headings(&filled.text)).unwrap_or_default();
    let line = |task: &Task| format!("- Task {}: {}\n", task.id, task.title);
    Ok(match name {
        "Approved Requirements" => {
            let frozen =
                board.flow.freeze.as_ref().map(|freeze| format!(", frozen on {}", freeze.at.time.strftime("%F")));
            format!("- `{}`{}", board.feature.requirements_file(&board.project.root), frozen.unwrap_or_default())
        }
        "Implemented" => {
            let is_outermost = |task: &&Task| task.parent.is_none_or(|parent| !board.plan.tasks[parent].is_done());
            board.plan.tasks.iter().filter(|task| task.is_done()).filter(is_outermost).map(line).collect()
        }
        "Verified" => {
            let stated =
                pass.evidence.iter().map(|(id, text)| format!("- Stated for `{id}`: {}\n", markdown::escape(text)));
            format!(
                "- The gate ran the Quick-Start's verification commands, and they passed.\n{}",
                stated.collect::<String>()
            )
        }
        "Major End-to-End Flow" => copied("Try first"),
        "Known Limitations" => copied("Known gaps"),
        "Deferred" => board.open_packets().map(line).collect::<String>() + &ledger_entries(board)?,
        MOCKS => copied(MOCKS),
        "Human Evaluation Focus" => copied("What to judge"),
        "Do NOT Assume" => "- That this build is production ready, fully validated or hardened.\n\
            - That cf-gen checked what is only stated above."
            .to_owned(),
        "Current Build / Entry Point" => {
            let commit = pass.at.commit.as_ref().map(|commit| format!(", on top of commit {commit:.12}"));
            format!(
                "{}\n\nThe gate passed on {}{}.",
                copied("Start"),
                pass.at.time.strftime("%F"),
                commit.unwrap_or_default()
            )
        }
        _ => String::new(),
    })
}

/// Those that name this feature.
fn ledger_entries(board: &Board) -> Result<String> {
    let file = board.project.settings.kiro_dir.join(LEDGER_FILE)?;
    let ledger = Ledger::parse(&stored::read_text(&board.project.root, &file)?.unwrap_or_default());
    let lines = entries_of(&ledger, &board.feature.name).map(|item| {
        let description = item.entry.field("Description").map(|filled| filled.text.replace('\n', " "));
        format!("- {}: {}\n", item.id(), description.unwrap_or_default())
    });
    let lines: Vec<String> = lines.collect();
    let others = ledger.items.len() - lines.len();
    Ok(lines.concat() + &if others > 0 { format!("- Other entries in `{file}`: {others}") } else { String::new() })
}

/// A heading that is copied along would start a section of the handoff.
fn without_headings(text: &str) -> String {
    let lines = markdown::lines(text).map(|line| match line.text.trim_start_matches('#').strip_prefix(' ') {
        Some(title) if line.kind == LineKind::Prose && line.text.starts_with('#') => title,
        _ => line.text,
    });
    lines.collect::<Vec<_>>().join("\n")
}
