//! Comments that silence rules: `cf-gen-ignore` and `cf-gen-ignore-file`.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::prose::{Layout, starts_block};
use super::{Document, Rule};
use crate::files::markdown;

const KEYWORD: &str = "cf-gen-ignore";
const FOR_FILE: &str = "-file";
/// A wrapped paragraph is followed for this many lines.
const MAX_WRAPPED_LINES: usize = 40;

static ANY_CASE: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::builder().ascii_case_insensitive(true).build([KEYWORD]).expect("one short word fits any automaton")
});

pub struct Directive<'a> {
    pub keyword: &'a str,
    /// Rule ids and families.
    pub names: Vec<&'a str>,
    /// None for the whole file.
    lines: Option<RangeInclusive<usize>>,
}

pub fn directives(document: &Document) -> Vec<Directive<'_>> {
    let text = &document.text;
    let mut layout = None;
    let mut last_line = 0;
    let found = ANY_CASE.find_iter(text).map(|found| found.start()).filter_map(|at| {
        let number = document.line_at(at);
        let layout = layout.get_or_insert_with(|| Layout::of(text));
        if number == last_line || (document.is_markdown() && layout.is_code(at)) {
            return None;
        }
        last_line = number;
        let line = document.span_of(document.line(number));
        let (before, rest) = (text[line.start..at].trim_end(), &text[at..line.end]);
        let is_html = text[..at].trim_end().ends_with("<!--");
        let content = ["<!--", "{#", "#", "//"].iter().find_map(|opener| before.strip_suffix(opener));
        let content = content.or(is_html.then_some(""))?;
        let is_for_file =
            rest[KEYWORD.len()..].get(..FOR_FILE.len()).is_some_and(|it| it.eq_ignore_ascii_case(FOR_FILE));
        let (keyword, list) = rest.split_at(KEYWORD.len() + if is_for_file { FOR_FILE.len() } else { 0 });
        let list = list.trim_start_matches([':', '：']);
        let list = ["--", "#}", ":", "："].iter().fold(list, |list, end| list.split(end).next().unwrap_or(list));
        let names = list.split([' ', '\t', ',', '，', '、', '\u{3000}']).filter(|name| !name.is_empty()).collect();
        let lines = match (markdown::margin(content) == content, is_html) {
            (false, _) => number..=number,
            (true, false) => block_below(document, layout, number, false),
            (true, true) => after_comment(document, layout, number),
        };
        Some(Directive { keyword, names, lines: (!is_for_file).then_some(lines) })
    });
    found.collect()
}

/// The line on which the sentence starts that is wrapped onto line `number`.
fn sentence_start(document: &Document, number: usize) -> usize {
    let is_wrapped = |number: usize| {
        let above = document.line(number - 1).trim();
        let is_open =
            !above.is_empty() && !above.starts_with('#') && !above.ends_with(['.', '。', '!', '?', ':', '>', '`']);
        document.is_markdown() && is_open && !starts_block(document.line(number))
    };
    (2..=number)
        .rev()
        .take(MAX_WRAPPED_LINES)
        .take_while(|number| is_wrapped(*number))
        .last()
        .map_or(number, |it| it - 1)
}

/// What follows the HTML comment that is open on line `number`, be it on the comment's last line or below it.
fn after_comment(document: &Document, layout: &Layout, number: usize) -> RangeInclusive<usize> {
    let mut lines = (number..).take(MAX_WRAPPED_LINES);
    match lines.find_map(|number| Some((number, document.line(number).split_once("-->")?.1.trim()))) {
        Some((last, rest)) if rest.is_empty() || rest.starts_with("<!--") && rest.ends_with("-->") => {
            block_below(document, layout, last, true)
        }
        Some((last, _)) => last..=last,
        None => number..=number,
    }
}

/// The fence, paragraph or list item that follows line `number`; outside Markdown prose, one line.
fn block_below(document: &Document, layout: &Layout, number: usize, is_prose: bool) -> RangeInclusive<usize> {
    let is_filler = |line: &str| markdown::margin(line) == line || ANY_CASE.is_match(line);
    let mut below = (number + 1..).take(MAX_WRAPPED_LINES);
    let first = below.find(|number| !is_filler(document.line(*number))).unwrap_or(number);
    let last = match layout.fence_at(document.span_of(document.line(first)).start) {
        Some(fence) => document.line_at(fence.end.saturating_sub(1)),
        None if is_prose => below
            .take_while(|number| !starts_block(document.line(*number).trim_start_matches('>')))
            .last()
            .unwrap_or(first),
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
                // The policy rules read whole sentences, and point at where they start.
                let reads_sentences = name.to_ascii_lowercase().starts_with("policy");
                let start = if reads_sentences { sentence_start(document, *lines.start()) } else { *lines.start() };
                let ranges = by_name.0.entry(name.to_ascii_lowercase()).or_default();
                if ranges.last().is_none_or(|last| last.end() < lines.end()) {
                    ranges.push(start..=*lines.end());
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
