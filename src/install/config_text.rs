//! Changes single keys of cf-gen.yaml, and no other byte.

use std::ops::Range;

use crate::config::Target;
use crate::files::LineEnding;
use crate::files::markdown::{self, Line};

const NEW_FILE: &str = "\
# Run `cf-gen generate` after changing this file. `cf-gen schema` describes every key,
# and `cf-gen eject NAME` copies a part of the policy into .cf-gen/ for editing.
version: 1
";

/// The text, with the line ends that it was saved with. It need not be valid.
pub struct ConfigText(pub String);

impl Default for ConfigText {
    fn default() -> Self {
        Self(NEW_FILE.to_owned())
    }
}

impl ConfigText {
    pub fn has(&self, key: &str) -> bool {
        self.value_lines(key).is_some()
    }

    /// `value` is YAML on one line.
    pub fn set(&mut self, key: &str, value: &str) {
        let Some(lines) = self.value_lines(key) else {
            let gap = if self.0.is_empty() || self.0.ends_with('\n') { "" } else { "\n" };
            let line = LineEnding::of(&self.0).apply(&format!("{gap}{key}: {value}\n"));
            return self.0.push_str(&line);
        };
        match (lines.iter().find(|code| !code.is_empty()), lines.first()) {
            (Some(code), _) => self.0.replace_range(code.clone(), value),
            (None, Some(after_colon)) => self.0.insert_str(after_colon.start, &format!(" {value}")),
            (None, None) => {}
        }
    }

    pub fn names_targets(&self) -> bool {
        !self.items().is_empty()
    }

    pub fn add_target(&mut self, target: Target) {
        let items = self.items();
        let Some(last) = items.last() else { return self.set("targets", &format!("[{target}]")) };
        if items.iter().any(|item| self.is(item, target)) {
            return;
        }
        match self.list_line(last) {
            Some(line) => {
                let item = format!("\n{}{target}", &self.0[line.start..last.start]);
                let at = line.start + line.text.len();
                self.0.insert_str(at, &LineEnding::of(&self.0).apply(&item));
            }
            None => self.0.insert_str(last.end, &format!(", {target}")),
        }
    }

    pub fn remove_target(&mut self, target: Target) {
        while let Some(item) = self.items().into_iter().find(|item| self.is(item, target)) {
            let (before, after) = (&self.0[..item.start], &self.0[item.end..]);
            let spaces = [' ', '\t'];
            let cut = match (self.list_line(&item), after.trim_start_matches(spaces).strip_prefix(',')) {
                (Some(line), _) if line.text.contains('#') => line.start..item.end,
                (Some(line), _) => line.start..line.end,
                (None, Some(rest)) => item.start..self.0.len() - rest.trim_start_matches(spaces).len(),
                (None, None) => {
                    before.trim_end_matches(spaces).strip_suffix(',').map_or(item.start, str::len)..item.end
                }
            };
            self.0.replace_range(cut, "");
        }
    }

    fn is(&self, item: &Range<usize>, target: Target) -> bool {
        self.0[item.clone()].trim_matches(['"', '\'']).parse() == Ok(target)
    }

    /// The line of `item`, if that is written as `- item`.
    fn list_line(&self, item: &Range<usize>) -> Option<Line<'_>> {
        markdown::lines(&self.0)
            .find(|line| line.end > item.start)
            .filter(|line| self.0[line.start..item.start].trim() == "-")
    }

    /// The words of `targets`, with their quotes.
    fn items(&self) -> Vec<Range<usize>> {
        let mut items = Vec::new();
        for code in self.value_lines("targets").unwrap_or_default() {
            let mut start = code.start;
            for word in self.0[code].split(['[', ']', ',', ' ', '\t']) {
                if !matches!(word, "" | "-" | "~" | "null") {
                    items.push(start..start + word.len());
                }
                start += word.len() + 1;
            }
        }
        items
    }

    /// What each line holds of a top-level key's value, without comments and the space around it.
    fn value_lines(&self, key: &str) -> Option<Vec<Range<usize>>> {
        let is_code = |line: &Line| !line.text.trim().is_empty() && !line.text.trim_start().starts_with(['#', '%']);
        let indent = |line: &Line| line.text.len() - line.text.trim_start().len();
        let mut lines =
            markdown::lines(&self.0).filter(is_code).filter(|line| !line.text.starts_with("---")).peekable();
        let top = indent(lines.peek()?);
        let first = lines.find_map(|line| {
            let (name, _) = line.text.split_once(':')?;
            let is_key = indent(&line) == top && name.trim().trim_matches(['"', '\'']) == key;
            is_key.then(|| self.code_in(line.start + name.len() + 1..line.start + line.text.len()))
        })?;
        let rest = lines.take_while(|line| indent(line) > top || line.text.trim_start().starts_with(['-', '[', ']']));
        Some(
            [first]
                .into_iter()
                .chain(rest.map(|line| self.code_in(line.start..line.start + line.text.len())))
                .collect(),
        )
    }

    fn code_in(&self, range: Range<usize>) -> Range<usize> {
        let text = &self.0[range.clone()];
        let quoted = text
            .trim_start()
            .chars()
            .next()
            .filter(|mark| matches!(mark, '"' | '\''))
            .and_then(|mark| text.match_indices(mark).nth(1).map(|(end, _)| end));
        let is_comment = |at: &usize| *at > quoted.unwrap_or(0) && text[..*at].ends_with([' ', '\t']);
        let code = text[..text.match_indices('#').map(|(at, _)| at).find(is_comment).unwrap_or(text.len())].trim_end();
        range.start + code.len() - code.trim_start().len()..range.start + code.len()
    }
}
