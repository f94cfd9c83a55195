//! steering/roadmap.md: the planned specs, and which depends on which.

use super::syntax::{self, Span, after, fold, heading, is_decoration, narrow, says_none};
use crate::files::markdown::Line;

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
        let mut specs: Vec<PlannedSpec> = Vec::new();
        let mut order_level = None;
        let mut is_in_entry = false;
        for line in syntax::prose_lines(text) {
            if let Some((level, title)) = heading(line.text) {
                let is_order = fold(title).starts_with("specs") || fold(title).contains("dependencyorder");
                order_level = if is_order { Some(level) } else { order_level.filter(|own| level > *own) };
                is_in_entry = false;
            } else if let Some((_, rest)) = syntax::bullet(line.text).and_then(syntax::checkbox) {
                let name = name(rest, &line).filter(|_| syntax::indent(line.text) < 2);
                is_in_entry = name.is_some();
                let is_in_order = order_level.is_some();
                specs.extend(name.map(|name| PlannedSpec { name, dependencies: Vec::new(), is_in_order }));
            } else if syntax::indent(line.text) == 0 && (line.text.is_empty() || syntax::is_item(line.text)) {
                is_in_entry = false;
            }
            if let Some(spec) = specs.last_mut().filter(|_| is_in_entry) {
                spec.dependencies.extend(dependencies(&line));
            }
        }
        Self { specs }
    }
}

/// The first word of `text`.
fn name(text: &str, line: &Line) -> Option<Name> {
    let text = text.trim_start_matches(|c| is_decoration(c) || c == '[');
    let word = text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_' | '.')).next()?;
    let word = word.trim_end_matches(['.', '-', '_']);
    (!word.is_empty()).then(|| Name { text: word.to_owned(), span: Span::of(word, line) })
}

/// The single words after `Dependencies:`. Anything longer is prose.
fn dependencies(line: &Line) -> Vec<Name> {
    let labels = ["dependencies:", "dependencies**:", "depends on:", "依存:", "依存関係:"];
    let mut tails = line.text.char_indices().map(|(at, _)| &line.text[at..]);
    let list = tails.find_map(|tail| labels.iter().find_map(|label| after(tail, label))).unwrap_or_default();
    let mut depth = 0usize;
    let pieces = list.split(|c| {
        depth = match narrow(c) {
            '(' => depth + 1,
            ')' => depth.saturating_sub(1),
            _ => depth,
        };
        depth > 0 || matches!(narrow(c), ',' | '、' | ')')
    });
    let words = pieces.map(|it| it.trim_matches(is_decoration)).filter(|it| !says_none(it) && !it.contains(' '));
    words.filter_map(|word| name(word, line)).collect()
}
