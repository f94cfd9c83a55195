//! steering/roadmap.md: the planned specs, and which depends on which.

use super::reference::pieces;
use super::syntax::{self, Span, after, fold, heading, is_decoration, says_none};
use crate::files::markdown::Line;
use crate::files::offset;

#[derive(Debug, Default)]
pub struct Roadmap {
    pub specs: Vec<PlannedSpec>,
}

#[derive(Debug)]
pub struct PlannedSpec {
    pub name: Name,
    pub dependencies: Vec<Name>,
    /// False for the entries of other sections, such as Existing Spec Updates.
    pub is_in_order: bool,
}

#[derive(Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

impl Roadmap {
    /// Reads the lines `- [ ] NAME -- text. Dependencies: a, b`.
    pub fn parse(text: &str) -> Self {
        let lines: Vec<Line> = syntax::prose_lines(text).collect();
        let continues = |next: &Line| {
            let is_apart = next.text.trim().is_empty() || syntax::is_item(next.text) || heading(next.text).is_some();
            !is_apart || syntax::indent(next.text) >= 2 && !next.text.trim().is_empty()
        };
        let mut specs = Vec::new();
        let mut order_level = None;
        for block in lines.chunk_by(|line, next| heading(line.text).is_none() && continues(next)) {
            let (Some(first), Some(last)) = (block.first(), block.last()) else { continue };
            if let Some((level, title)) = heading(first.text) {
                let is_order = fold(title).starts_with("specs") || fold(title).contains("dependencyorder");
                order_level = if is_order { Some(level) } else { order_level.filter(|own| level > *own) };
            } else if let Some(name) = syntax::bullet(first.text).and_then(syntax::checkbox).and_then(|it| word(it.1)) {
                specs.push(PlannedSpec {
                    name: Name { text: name.to_owned(), span: Span::of(name, first) },
                    dependencies: dependencies(&text[first.start..last.end], Span::of(first.text, first)),
                    is_in_order: order_level.is_some(),
                });
            }
        }
        Self { specs }
    }
}

/// The first word of `text`.
fn word(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(|c| is_decoration(c) || c == '[');
    let word = text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_' | '.')).next()?;
    Some(word.split("--").next()?.trim_end_matches(['.', '-', '_'])).filter(|word| !word.is_empty())
}

/// The single words after `Dependencies:` in `entry`, which lies at `span`. Anything longer is prose.
fn dependencies(mut entry: &str, mut span: Span) -> Vec<Name> {
    let labels = ["dependencies:", "dependencies**:", "depends on:", "依存:", "依存関係:"];
    let mut tails = entry.char_indices().map(|(at, _)| &entry[at..]);
    let list = tails.find_map(|tail| labels.iter().find_map(|label| after(tail, label))).unwrap_or_default();
    let length = list.split_inclusive('\n').enumerate().take_while(|(at, line)| *at == 0 || !syntax::is_item(line));
    let list = &list[..length.map(|(_, line)| line.len()).sum()];
    let is_name = |piece: &&str| !says_none(piece) && !piece.contains(' ') && !matches!(&*fold(piece), "all" | "tbd");
    let words = pieces(list).map(|piece| piece.trim_matches(is_decoration)).filter(is_name).filter_map(word);
    let names = words.map(|word| {
        span = span.narrowed(word, entry);
        entry = &entry[offset(word, entry)..];
        Name { text: word.to_owned(), span }
    });
    names.collect()
}
