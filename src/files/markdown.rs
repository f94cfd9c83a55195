//! The two things every reader of Markdown here needs: frontmatter, and which lines are code.

/// A file's YAML header and what follows it.
pub struct Frontmatter<'a> {
    /// Starts on line 2 of the file.
    pub yaml: &'a str,
    pub body: &'a str,
    /// How many lines stand before `body`.
    pub lines: usize,
}

/// Splits `text` if its first line is `---` and a later line closes it.
pub fn frontmatter(text: &str) -> Option<Frontmatter<'_>> {
    let mut all = lines(text);
    let opening = all.next().filter(|line| line.text.trim_end() == "---")?;
    let closing = all.find(|line| line.text.trim_end() == "---")?;
    Some(Frontmatter { yaml: &text[opening.end..closing.start], body: &text[closing.end..], lines: closing.number })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind<'a> {
    Prose,
    /// Opens a fence; `info` is what follows the marks, as in `sh cf-verify`.
    FenceOpen {
        info: &'a str,
    },
    Code,
    FenceClose,
}

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    /// Without its line end.
    pub text: &'a str,
    /// Byte offsets of the line, its line end included.
    pub start: usize,
    pub end: usize,
    pub kind: LineKind<'a>,
}

/// The lines of `text`, LF or CRLF. Fences count at any indentation, as they do inside lists.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut open_fence: Option<&str> = None;
    let mut end = 0;
    (1..).zip(text.split_inclusive('\n')).map(move |(number, whole)| {
        let start = end;
        end += whole.len();
        let text = whole.trim_end_matches(['\n', '\r']);
        let kind = match (open_fence, fence(text)) {
            (None, Some((marks, info))) => {
                open_fence = Some(marks);
                LineKind::FenceOpen { info }
            }
            (None, None) => LineKind::Prose,
            (Some(opening), Some((marks, ""))) if marks.starts_with(opening) => {
                open_fence = None;
                LineKind::FenceClose
            }
            (Some(_), _) => LineKind::Code,
        };
        Line { number, text, start, end, kind }
    })
}

fn fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let (marks, info) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    let is_inline_code = mark == '`' && info.contains('`');
    (marks.len() >= 3 && !is_inline_code).then(|| (marks, info.trim()))
}
