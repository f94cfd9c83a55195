//! Finds the runs of prose in Markdown: wrapped lines are joined; code and comments are left out.

use std::ops::Range;

use crate::files::markdown::{self, Line, LineKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Heading { level: usize },
    Paragraph,
    Item { indent: usize },
    TableRow,
}

pub struct Block {
    pub kind: BlockKind,
    pub span: Range<usize>,
}

pub fn blocks(text: &str) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let (mut is_open, mut comment_end) = (false, None);
    for line in markdown::lines(text).filter(|line| line.kind == LineKind::Prose || line.text.is_empty()) {
        let content = line.text.trim_start_matches([' ', '\t', '>', '\u{3000}']);
        let follows_directly = is_open && blocks.last().is_some_and(|block| block.span.end == line.start);
        is_open = false;
        if !follows_directly && comment_end.is_none() {
            let marks = [("<!--", "-->"), ("{#", "#}")];
            comment_end = marks.iter().find(|(start, _)| content.starts_with(start)).map(|(_, end)| *end);
        }
        let mut content = content;
        if let Some(end) = comment_end {
            let Some((_, rest)) = content.split_once(end) else { continue };
            (content, comment_end) = (rest.trim_start(), None);
        }
        let in_list = blocks.last().is_some_and(|block| matches!(block.kind, BlockKind::Item { .. }));
        let is_indented = line.text.starts_with("    ") || line.text.starts_with('\t');
        let (kind, prose) = classify(&line, content);
        let is_code = is_indented && !follows_directly && !in_list && kind == BlockKind::Paragraph;
        if prose.trim().is_empty() || is_code {
            continue;
        }
        let is_underline = prose.len() >= 3 && prose.trim_end().bytes().all(|mark| matches!(mark, b'=' | b'-'));
        match blocks.last_mut().filter(|_| follows_directly && kind == BlockKind::Paragraph) {
            Some(block) if is_underline && block.kind == BlockKind::Paragraph => {
                block.kind = BlockKind::Heading { level: if prose.starts_with('=') { 1 } else { 2 } };
                continue;
            }
            Some(block) if !starts_label(prose) => block.span.end = line.end,
            _ => blocks.push(Block { kind, span: line.start + line.text.len() - prose.len()..line.end }),
        }
        is_open = matches!(kind, BlockKind::Paragraph | BlockKind::Item { .. });
    }
    blocks
}

/// The kind of block that a line would start, and the line without its marks.
fn classify<'a>(line: &Line, content: &'a str) -> (BlockKind, &'a str) {
    let title = content.trim_start_matches(['#', '＃']);
    if title.len() < content.len() && title.starts_with(char::is_whitespace) {
        return (BlockKind::Heading { level: content.chars().count() - title.chars().count() }, title);
    }
    if content.starts_with('|') {
        return (BlockKind::TableRow, content);
    }
    let unnumbered = content.trim_start_matches(char::is_numeric);
    let item = if unnumbered.len() < content.len() {
        unnumbered
            .strip_prefix(['.', ')'])
            .filter(|rest| rest.starts_with(' '))
            .or(unnumbered.strip_prefix(['．', '）']))
    } else {
        let spaced =
            content.strip_prefix(['-', '*', '+', '－', '＊']).filter(|rest| rest.starts_with(char::is_whitespace));
        spaced.or(content.strip_prefix(['・', '•', '●']))
    };
    match item.map(str::trim_start) {
        Some(item) => {
            let item = ["[ ]", "[x]", "[X]"].iter().find_map(|checkbox| item.strip_prefix(checkbox)).unwrap_or(item);
            (BlockKind::Item { indent: line.text.len() - content.len() }, item)
        }
        None => (BlockKind::Paragraph, content),
    }
}

/// A line such as `**Never:**` or `❌ …` is no wrapped continuation of the line above.
fn starts_label(prose: &str) -> bool {
    let bold = prose.strip_prefix("**").and_then(|rest| rest.split_once("**"));
    bold.is_some_and(|(label, rest)| label.ends_with([':', '：']) || rest.starts_with([':', '：']))
        || prose.starts_with(CROSSES)
        || prose.starts_with(['✅', '✓', '✔'])
}

/// Marks that people put before what must not be done.
pub const CROSSES: [char; 7] = ['❌', '✗', '✘', '×', '🚫', '⛔', '👎'];
