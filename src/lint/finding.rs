//! What a rule reports.

use std::fmt::Display;
use std::ops::Range;

use super::{Document, Rule, Severity};

/// Byte offsets into [`Document::text`].
pub type Span = Range<usize>;

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    /// From the project root.
    pub path: String,
    pub place: Place,
    pub severity: Severity,
    pub message: String,
    pub help: Option<String>,
    pub fix: Option<Fix>,
}

#[derive(Clone, Debug)]
pub enum Place {
    Span(Span),
    /// Counted from 1.
    Line(usize),
    File,
}

/// A change that cannot alter what the author meant.
#[derive(Clone, Debug)]
pub enum Fix {
    Replace {
        span: Span,
        text: String,
    },
    /// Saves the file as UTF-8 without a byte order mark.
    Reencode,
}

impl Finding {
    pub fn new(rule: &'static Rule, document: &Document, span: Span, message: impl Display) -> Self {
        Self { place: Place::Span(span), ..Self::in_file(rule, &document.path, message) }
    }

    /// About a whole file, which need not exist or be a document.
    pub fn in_file(rule: &'static Rule, path: impl Display, message: impl Display) -> Self {
        let (path, message) = (path.to_string(), message.to_string());
        Self { rule, path, place: Place::File, severity: rule.severity, message, help: None, fix: None }
    }

    pub fn at_line(mut self, line: impl Into<Option<usize>>) -> Self {
        self.place = line.into().map_or(self.place, Place::Line);
        self
    }

    pub fn help(mut self, next_step: impl Display) -> Self {
        self.help = Some(next_step.to_string());
        self
    }

    /// For a case that is milder than the rule's usual one. A level in cf-gen.yaml still wins.
    pub fn at_most(mut self, severity: Severity) -> Self {
        self.severity = self.severity.min(severity);
        self
    }

    pub fn with_fix(mut self, fix: impl Into<Option<Fix>>) -> Self {
        self.fix = fix.into();
        self
    }

    /// Lets `--fix` put `text`, with LF line ends, in the place of `span`.
    pub fn fix(mut self, span: Span, text: impl Display) -> Self {
        self.fix = Some(Fix::Replace { span, text: text.to_string() });
        self
    }
}
