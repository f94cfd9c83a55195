//! The line that starts a task.

use super::Checkbox;
use crate::files::markdown::Line;
use crate::files::offset;
use crate::spec::id::Id;
use crate::spec::syntax::{self, after, is_decoration, narrow};

/// How a task's line is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskForm {
    /// `- [ ] 1. Title`, the one form that Kiro can start.
    Standard,
    /// `- [ ] **1.1** Title` or `- [ ] Task 1: Title`.
    Decorated,
    /// `-[ ] 1.`, `- [] 1.`, `- [ ]1.`, or with full-width characters.
    Mistyped,
    /// `1. [ ] Title`.
    NumberFirst,
    /// `### [ ] 1.1 Title`, with the heading's level.
    Heading(usize),
}

pub struct TaskLine<'a> {
    pub id: Id<'a>,
    pub form: TaskForm,
    pub checkbox: Checkbox,
    pub is_starred: bool,
    /// All that follows the id.
    pub title: &'a str,
}

impl<'a> TaskLine<'a> {
    pub fn parse(line: &Line<'a>) -> Option<Self> {
        if let Some((level, title)) = syntax::heading(line.text) {
            let title = syntax::bullet(title).unwrap_or(title);
            let (mark, text) = syntax::checkbox(title).or_else(|| closing_box(title))?;
            return Self::numbered(line, mark, text, TaskForm::Heading(level));
        }
        if let Some(item) = syntax::bullet(line.text).or_else(|| after(line.text.trim_start(), "-")) {
            let (mark, text) = syntax::checkbox(item.trim_start())?;
            let mut start = Self::numbered(line, mark, text, TaskForm::Standard)?;
            let lead = &line.text[..offset(start.id.rest, line.text)];
            let is_spaced = lead.contains(" [") && text.trim_start_matches(['*', '\\']).starts_with(' ');
            if start.form == TaskForm::Standard && !(lead.trim_start().is_ascii() && is_spaced && mark.len() == 1) {
                start.form = TaskForm::Mistyped;
            }
            return Some(start);
        }
        let id = Id::task(line.text.trim_start()).filter(|id| !id.is_announced)?;
        let (mark, title) = syntax::checkbox(id.rest.trim_start_matches(is_separator).trim_start())?;
        let (is_starred, title) = star(title);
        Some(Self { id, form: TaskForm::NumberFirst, checkbox: Checkbox::new(mark, line), is_starred, title })
    }

    /// Whether only a space follows a bare number, as in "404 page", so that it may be no id at all.
    pub fn is_doubtful(&self) -> bool {
        !self.id.is_announced && !self.id.is_dotted() && !self.id.rest.trim_start_matches('*').starts_with(is_separator)
    }

    fn numbered(line: &Line<'a>, mark: &'a str, text: &'a str, form: TaskForm) -> Option<Self> {
        let (box_is_starred, text) = star(text);
        let text = text.trim_start();
        let bare = text.trim_start_matches(is_decoration);
        let id =
            Id::task(bare).filter(|id| matches!(id.prefix.as_str(), "" | "T") || id.prefix == "P" && id.is_dotted())?;
        let is_bold = bare.len() < text.len();
        let (id_is_starred, title) = star(id.rest.trim_start_matches(is_separator));
        let title = title.strip_prefix("**").filter(|_| is_bold).unwrap_or(title).trim_start_matches(is_separator);
        Some(Self {
            form: if form == TaskForm::Standard && (is_bold || id.is_announced) { TaskForm::Decorated } else { form },
            id,
            checkbox: Checkbox::new(mark, line),
            is_starred: box_is_starred || id_is_starred,
            title,
        })
    }
}

fn is_separator(c: char) -> bool {
    matches!(narrow(c), '.' | ':' | ')' | '、')
}

/// Takes off the star that marks a task as optional. Formatters escape it.
fn star(text: &str) -> (bool, &str) {
    match after(text, "*").or_else(|| after(text, "\\*")).filter(|rest| !rest.starts_with('*')) {
        Some(rest) => (true, rest),
        None => (false, text),
    }
}

/// For ``### 1.1 Title `[x]` ``: the mark, and the text before the box.
fn closing_box(title: &str) -> Option<(&str, &str)> {
    let start = title.rfind('[')?;
    let (mark, rest) = syntax::checkbox(&title[start..])?;
    let before = title[..start].trim_end_matches(is_decoration);
    (!mark.is_empty() && rest.chars().all(is_decoration)).then_some((mark, before))
}

/// Whether the title is marked `(P)`, and the title without the mark or emphasis that surrounds it.
pub fn split_parallel(title: &str) -> (bool, String) {
    let title = title.trim();
    let at_start = after(title.trim_start_matches(is_decoration), "(p)").map(|it| it.trim_start_matches(['*', '`']));
    let at_end = || {
        let bare = title.trim_end_matches(is_decoration);
        let (start, _) = bare.char_indices().nth_back(2)?;
        after(&bare[start..], "(p)").map(|_| bare[..start].trim_end_matches(['*', '`']))
    };
    let unmarked = at_start.or_else(at_end);
    let title = unmarked.unwrap_or(title).trim();
    let is_unbalanced = title.matches("**").count() % 2 == 1;
    (unmarked.is_some(), if is_unbalanced { title.trim_matches('*') } else { title }.trim().to_owned())
}
