//! The Deferred Ledger: a heading `### D-001` for each entry, then its fields.

use super::id::Id;
use super::record::Entry;
use super::syntax::{self, Span, heading, is_prose};
use crate::files::markdown::Line;
use crate::policy::policy;

/// Its name in the Kiro folder.
pub const LEDGER_FILE: &str = "deferred.md";

#[derive(Debug, Default)]
pub struct Ledger {
    pub items: Vec<DeferredItem>,
}

#[derive(Debug)]
pub struct DeferredItem {
    /// 1 for `D-001`.
    pub number: u64,
    pub id_span: Span,

    pub entry: Entry,
}

impl Ledger {
    pub fn parse(text: &str) -> Self {
        let Some(format) = policy().record("Deferred Ledger") else { return Self::default() };
        let lines: Vec<Line> = syntax::visible_lines(text).collect();
        let sections = lines.chunk_by(|_, next| !is_prose(next) || heading(next.text).is_none());
        let items = sections.filter_map(|section| {
            let (line, below) = section.split_first()?;
            let (_, title) = heading(line.text)?;
            let title = syntax::checkbox(title).map_or(title, |(_, rest)| rest);
            let id =
                Id::task(title.trim_start_matches(|c: char| !c.is_alphanumeric())).filter(|id| id.prefix == "D")?;
            Some(DeferredItem {
                number: id.number.parse().ok()?,
                id_span: Span::of(id.written, line),

                entry: Entry::from_items(format, line, below),
            })
        });
        Self { items: items.collect() }
    }

    /// The id for a new entry, such as `D-004`.
    pub fn next_id(&self) -> String {
        id(self.items.iter().map(|item| item.number).max().unwrap_or(0) + 1)
    }
}

impl DeferredItem {
    pub fn id(&self) -> String {
        id(self.number)
    }
}

fn id(number: u64) -> String {
    format!("D-{number:03}")
}
