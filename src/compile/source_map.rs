//! Ties each rendered line to the template line that made it.

use std::collections::HashMap;

use minijinja::{OutputSpan, OutputSpanKind};

use super::engine::Part;
use super::{Origin, Rendered};
use crate::config::{Layer, Source, Sources};
use crate::error::Error;
use crate::files::markdown::{self, LineKind};

impl Origin {
    pub(super) fn new(template: &str, source: &Source, line: usize) -> Self {
        let file = (source.layer != Layer::Builtin).then(|| source.file.as_str().into());
        Self { template: template.into(), file, line }
    }
}

impl Rendered {
    /// Adds `other` after a blank line.
    pub(super) fn append(&mut self, other: Self) {
        if let Some(first) = other.origins.first() {
            self.text.push('\n');
            self.origins.push(first.clone());
        }
        self.text += &other.text;
        self.origins.extend(other.origins);
        self.fragments.extend(other.fragments);
        self.loads.extend(other.loads);
    }

    /// Moves an error on a line of this text to the template line that made it.
    pub(super) fn locate(&self, error: Error) -> Error {
        let on_its_line = error.line.and_then(|line| self.origins.get(line.checked_sub(1)?));
        match on_its_line.or(self.origins.last()) {
            Some(origin) => error.in_file(origin.file.as_ref().unwrap_or(&origin.template)).at_line(origin.line),
            None => error,
        }
    }

    /// For each line of `head`, where this text states the same key. A line without one goes with the line above.
    pub(super) fn origins_of_keys(&self, head: &str) -> Vec<Origin> {
        let mut first_stated = HashMap::new();
        for (written, origin) in self.text.lines().zip(&self.origins) {
            if let Some((key, _)) = written.split_once(':').filter(|(key, _)| !key.is_empty()) {
                first_stated.entry(key).or_insert(origin);
            }
        }
        let stated = |line: &str| first_stated.get(line.split([':', ' ']).next()?).copied();
        let origins = head.lines().scan(self.origins.first(), |above, line| {
            *above = stated(line).or(*above);
            above.cloned()
        });
        origins.collect()
    }

    /// A file whose every line has the one origin.
    pub(super) fn verbatim(text: String, origin: &Origin) -> Self {
        let origins = (1..=text.lines().count()).map(|line| Origin { line, ..origin.clone() }).collect();
        Self { text, origins, ..Self::default() }
    }
}

/// Also drops the doubled blank lines that a fragment's skipped parts leave, outside code fences.
pub fn lines_with_origins(sources: &Sources, text: &str, spans: &[OutputSpan]) -> Rendered {
    let mut rendered = Rendered::default();
    let mut headers = HashMap::new();
    let mut header_end = |name| {
        let find =
            || Part::named(sources, name).map(|part| Origin::new(part.template, part.source, part.skipped_lines));
        headers.entry(name).or_insert_with(find).clone()
    };
    let mut spans = spans.iter().filter_map(|span| Some((span, header_end(span.name())?))).peekable();
    let mut has_pending_blank = false;
    // The output line on which the current span began.
    let mut span_began = 1;
    let mut origin = None;
    for line in markdown::lines(text) {
        while spans.next_if(|(span, _)| span.output_range().end <= line.start).is_some() {
            let began_earlier = spans.peek().is_some_and(|(span, _)| span.output_range().start < line.start);
            span_began = line.number - usize::from(began_earlier);
        }
        if let Some((span, header_end)) = spans.peek() {
            if span.output_range().start >= line.start {
                span_began = line.number;
            }
            let lines_in = if span.kind() == OutputSpanKind::Raw { line.number - span_began } else { 0 };
            origin = Some(Origin { line: header_end.line + span.line() + lines_in, ..header_end.clone() });
        }
        let Some(origin) = &origin else { continue };
        if line.kind == LineKind::Prose && line.text.trim().is_empty() {
            has_pending_blank = !rendered.text.is_empty();
            continue;
        }
        if std::mem::take(&mut has_pending_blank) {
            rendered.text.push('\n');
            rendered.origins.extend(rendered.origins.last().cloned());
        }
        rendered.text += line.text;
        rendered.text.push('\n');
        rendered.origins.push(origin.clone());
    }
    rendered
}
