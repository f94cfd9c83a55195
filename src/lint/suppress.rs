//! Comments that silence rules: `cf-gen-ignore` and `cf-gen-ignore-file`.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::prose::{Layout, starts_block};
use super::{Document, Rule};

const KEYWORD: &str = "cf-gen-ignore";
/// A wrapped paragraph is followed for this many lines.
const MAX_WRAPPED_LINES: usize = 40;

pub struct Directive<'a> {
    pub keyword: &'a str,
    /// Rule ids and families.
    pub names: Vec<&'a str>,
    /// None for the whole file.
    lines: Option<RangeInclusive<usize>>,
}

pub fn directives(document: &Document) -> Vec<Directive<'_>> {
    let text = &document.text;
    let marks = memchr::memmem::find_iter(text.as_bytes(), KEYWORD);
    let mut layout = None;
    let mut last_line = 0;
    let found = marks.filter_map(|at| {
        let number = document.line_at(at);
        let line = document.line(number);
        let layout = layout.get_or_insert_with(|| Layout::of(text));
        if number == last_line || (document.is_markdown() && layout.is_code(at)) {
            return None;
        }
        last_line = number;
        let (before, rest) = line.split_at(at - document.span_of(line).start);
        let content = ["<!--", "{#", "#", "//"].iter().find_map(|opener| before.trim_end().strip_suffix(opener))?;
        let is_for_file = rest[KEYWORD.len()..].starts_with("-file");
        let (keyword, list) = rest.split_at(KEYWORD.len() + if is_for_file { "-file".len() } else { 0 });
        let list = list.trim_start_matches([':', '：']);
        let list = ["--", "#}", ":", "："].iter().fold(list, |list, end| list.split(end).next().unwrap_or(list));
        let names = list.split([' ', '\t', ',', '，', '、', '\u{3000}']).filter(|name| !name.is_empty()).collect();
        let lines = match (is_for_file, content.trim().is_empty()) {
            (true, _) => None,
            (false, true) => Some(block_below(document, layout, number, before.trim() == "<!--")),
            (false, false) => Some(number..=number),
        };
        Some(Directive { keyword, names, lines })
    });
    found.collect()
}

/// The fence, paragraph or list item that follows line `number`; outside Markdown prose, one line.
fn block_below(document: &Document, layout: &Layout, number: usize, is_prose: bool) -> RangeInclusive<usize> {
    let is_filler = |line: &str| line.trim().is_empty() || line.contains(KEYWORD);
    let mut below = (number + 1..).take(MAX_WRAPPED_LINES);
    let first = below.find(|number| !is_filler(document.line(*number))).unwrap_or(number);
    let last = match layout.fence_at(document.span_of(document.line(first)).start) {
        Some(fence) => document.line_at(fence.end.saturating_sub(1)),
        None if is_prose => below.take_while(|number| !starts_block(document.line(*number))).last().unwrap_or(first),
        None => first,
    };
    first..=last
}

/// A document's directives, by the name that they silence.
#[derive(Default)]
pub struct Suppressions(HashMap<String, Vec<RangeInclusive<usize>>>);

impl Suppressions {
    pub fn of(document: &Document) -> Self {
        let mut all = directives(document);
        all.sort_by_key(|directive| directive.lines.as_ref().map(|lines| *lines.start()));
        let mut by_name = Self::default();
        for Directive { names, lines, .. } in all {
            let lines = lines.unwrap_or(0..=usize::MAX);
            for name in names {
                let ranges = by_name.0.entry(name.to_ascii_lowercase()).or_default();
                if ranges.last().is_none_or(|last| last.end() < lines.end()) {
                    ranges.push(lines.clone());
                }
            }
        }
        by_name
    }

    pub fn covers(&self, rule: &Rule, line: usize) -> bool {
        [rule.id, rule.family()].iter().filter_map(|name| self.0.get(*name)).any(|ranges| {
            ranges.get(ranges.partition_point(|lines| *lines.end() < line)).is_some_and(|lines| lines.contains(&line))
        })
    }
}
