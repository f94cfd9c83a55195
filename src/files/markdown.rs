//! The Markdown that all layers share: frontmatter, which lines are code, and text that is to stay text.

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

#[derive(Clone, Copy)]
struct Fence<'a> {
    marks: &'a str,
    margin: &'a str,
}

impl Fence<'_> {
    fn is_quoted(self) -> bool {
        self.margin.contains('>')
    }

    /// Whether `line` is past the quote, or the list item, that the fence opened with.
    fn is_left_by(self, line: &str) -> bool {
        let starts_anew = line.starts_with(|c: char| !c.is_whitespace()) && fence(line).is_none();
        if self.is_quoted() {
            !line.trim_start().starts_with('>')
        } else {
            starts_anew && !self.margin.trim().is_empty()
        }
    }
}

/// The lines of `text`, LF or CRLF. Fences count at any indentation, as they do inside lists, and in quotes.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut open_fence: Option<Fence> = None;
    let mut end = 0;
    (1..).zip(text.split_inclusive('\n')).map(move |(number, whole)| {
        let start = end;
        end += whole.len();
        let text = whole.trim_end_matches(['\n', '\r']);
        open_fence.take_if(|open| open.is_left_by(text));
        let inside = match open_fence {
            None => &text[margin(text).len()..],
            Some(open) => text.trim_start_matches(|c: char| c.is_whitespace() || open.is_quoted() && c == '>'),
        };
        let kind = match (open_fence, fence(inside)) {
            (None, Some((marks, info))) => {
                open_fence = Some(Fence { marks, margin: margin(text) });
                LineKind::FenceOpen { info }
            }
            (None, None) => LineKind::Prose,
            (Some(open), Some((marks, ""))) if marks.starts_with(open.marks) => {
                open_fence = None;
                LineKind::FenceClose
            }
            (Some(_), _) => LineKind::Code,
        };
        Line { number, text, start, end, kind }
    })
}

/// The indentation, quote marks and list markers that start `line`.
pub fn margin(line: &str) -> &str {
    let mut rest = line;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        let unnumbered = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let markers = if unnumbered.len() < rest.len() { &['.', ')'][..] } else { &['-', '*', '+'] };
        match unnumbered.strip_prefix(markers).filter(|item| item.starts_with(char::is_whitespace)) {
            Some(item) => rest = item,
            None => return &line[..line.len() - rest.len()],
        }
    }
}

fn fence(line: &str) -> Option<(&str, &str)> {
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let (marks, info) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    let is_inline_code = mark == '`' && info.contains('`');
    (marks.len() >= 3 && !is_inline_code).then(|| (marks, info.trim()))
}

/// One line of plain `text`, so that it renders as typed. What is in backticks stays code.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let has_code = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    let (mut chars, mut in_code) = (text.chars().peekable(), false);
    while let Some(c) = chars.next() {
        let (before, after) = (escaped.chars().next_back().unwrap_or(' '), chars.peek().copied().unwrap_or(' '));
        in_code ^= has_code && c == '`';
        let is_markup = match c {
            '`' => !has_code,
            '_' => !before.is_alphanumeric() || !after.is_alphanumeric(),
            '*' | '~' => before != ' ' || after != ' ',
            '<' => after != ' ',
            '&' => chars.clone().take(32).find(|c| !c.is_ascii_alphanumeric() && *c != '#') == Some(';'),
            '\\' => after.is_ascii_punctuation(),
            _ => c == '[',
        };
        escaped.extend((is_markup && !in_code).then_some('\\').into_iter().chain([c]));
    }
    escaped
}
