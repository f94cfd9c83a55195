//! The template engine: strict, bounded, and able to say where every line and error came from.
//!
//! A name such as `policy/freeze.md` loads a small wrapper that includes the name's parts (before,
//! body, after) and reports entering and leaving. Each part loads under `NAME#INDEX`.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, ErrorKind, UndefinedBehavior, Value};
use regex::Regex;

use super::functions::{self, Scope};
use super::{Rendered, header, source_map};
use crate::config::{Layer, Source, Sources};
use crate::error::{Error, Result, closest};

/// Far above what a real prompt needs, and spent in a fraction of a second.
const FUEL: u64 = 500_000;
const MAX_OUTPUT_BYTES: usize = 1 << 20;

pub struct Engine {
    environment: Environment<'static>,
    sources: Arc<Sources>,
}

/// One file's share of a template name.
pub struct Part<'a> {
    pub template: &'a str,
    pub source: &'a Source,
    /// The lines of its header, which the engine never sees.
    pub skipped_lines: usize,
    text: &'a str,
}

impl<'a> Part<'a> {
    pub fn named(sources: &'a Sources, engine_name: &'a str) -> Option<Self> {
        let (template, index) = engine_name.rsplit_once('#')?;
        let source = sources.get(template)?.parts().nth(index.parse().ok()?)?;
        let (text, skipped_lines) = header::strip(template, &source.text);
        Some(Self { template, source, skipped_lines, text })
    }

    fn jinja(&self) -> String {
        // In a spec template, `{{FEATURE_NAME}}` is a blank for the agent to fill.
        static BLANK: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\{\{[A-Z][A-Z0-9_]*\}\}").ok());
        let text = match self.template.starts_with("templates/").then(|| BLANK.as_ref()).flatten() {
            Some(blank) => blank.replace_all(self.text, r#"{{ "$0" }}"#),
            None => Cow::Borrowed(self.text),
        };
        if text.ends_with('\n') { text.into_owned() } else { format!("{text}\n") }
    }
}

impl Engine {
    pub fn new(sources: &Sources, globals: Vec<(&'static str, Value)>) -> Self {
        let sources = Arc::new(sources.clone());
        let mut environment = Environment::new();
        let mut syntax = SyntaxConfig::builder();
        syntax.trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true);
        environment.set_syntax(syntax.build().unwrap_or_default());
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_auto_escape_callback(|_| AutoEscape::None);
        environment.set_fuel(Some(FUEL));
        environment.set_debug(true);
        // It would let a loop nest a value without end, and printing or dropping that overflows the stack.
        environment.remove_global("namespace");
        let loaded = Arc::clone(&sources);
        environment.set_loader(move |name| Ok(load(&loaded, name)));
        for (name, value) in globals {
            environment.add_global(name, value);
        }
        functions::register(&mut environment, &sources);
        Self { environment, sources }
    }

    /// Renders `templates` one after another, with a blank line between them.
    pub fn render(&self, templates: &[&str], scope: &Scope) -> Result<Rendered> {
        let includes: Vec<String> = templates.iter().map(|name| include(name)).collect();
        let source = includes.join("\n\n");
        let entry = templates.first().and_then(|name| self.sources.get(name)).map(|stack| &stack.body.file);
        let entry = entry.map_or("", String::as_str);
        let (result, trace) = functions::traced(scope, || {
            self.environment.template_from_str(&source)?.render_with_spans(scope.variables.clone())
        });
        let (text, spans) = result.map_err(|error| self.explain(&error, entry))?;
        if text.len() > MAX_OUTPUT_BYTES {
            let part = spans.iter().find(|span| span.output_range().end > MAX_OUTPUT_BYTES);
            let error = Error::failed(format!("the output grows past the limit of {} MiB", MAX_OUTPUT_BYTES >> 20));
            let place = part.and_then(|span| self.place(span.name(), span.line()));
            let (file, line) = place.map_or((entry, 1), |(source, line)| (&source.file, line));
            return Err(error.in_file(file).at_line(line).help("look for a loop that repeats too often"));
        }
        let mut rendered = source_map::lines_with_origins(&self.sources, &text, &spans);
        rendered.fragments = trace.fragments;
        rendered.loads = trace.loads;
        Ok(rendered)
    }

    /// Renders one value of a header, which stands at `line` of `file`.
    pub fn render_value(&self, text: &str, scope: &Scope, file: &str, line: usize) -> Result<String> {
        let (rendered, _) = functions::traced(scope, || self.environment.render_str(text, scope.variables.clone()));
        rendered.map_err(|error| self.explain(&error, file).in_file(file).at_line(line))
    }

    fn place<'a>(&'a self, engine_name: &'a str, line: usize) -> Option<(&'a Source, usize)> {
        let part = Part::named(&self.sources, engine_name)?;
        Some((part.source, line + part.skipped_lines))
    }

    /// An error inside an include arrives wrapped once for each level; the innermost is the cause.
    fn explain(&self, outermost: &minijinja::Error, entry: &str) -> Error {
        let chain: Vec<&minijinja::Error> =
            std::iter::successors(Some(outermost), |&error| std::error::Error::source(error)?.downcast_ref()).collect();
        let cause = chain.last().copied().unwrap_or(outermost);
        let places = chain.iter().rev().filter_map(|error| self.place(error.name()?, error.line()?));
        // The user can mend only their own files, so the innermost of those is the place to show.
        let place = places.min_by_key(|(source, _)| source.layer == Layer::Builtin);
        let (file, line) = place.map_or((entry, None), |(source, line)| (&source.file, Some(line)));
        let culprit = cause.range().and_then(|range| cause.template_source()?.get(range));
        let detail = cause.detail().unwrap_or_default();
        let error = match cause.kind() {
            ErrorKind::UndefinedError => Error::failed(format!("`{}` is undefined", culprit.unwrap_or("a value")))
                .help(
                    "correct the name, or define your own under `vars` in cf-gen.yaml; \
                 to keep braces as text, put them between {% raw %} and {% endraw %}",
                ),
            ErrorKind::OutOfFuel => {
                Error::failed("the template does not finish").help("look for a loop that repeats too often")
            }
            ErrorKind::TemplateNotFound => {
                let name = detail.split('"').nth(1).or(detail.split('\'').nth(1)).unwrap_or(detail);
                let error = Error::failed(format!("there is no fragment or template `{name}`"));
                match closest(name, self.sources.iter().map(|(known, _)| known)) {
                    Some(known) => error.help(format!("did you mean `{known}`?")),
                    None => error.help("`cf-gen list` shows every name"),
                }
            }
            ErrorKind::InvalidOperation if !detail.is_empty() => Error::failed(detail),
            kind => {
                Error::failed(format!("{kind}: {}", if detail.is_empty() { culprit.unwrap_or("") } else { detail }))
            }
        };
        error.in_file(file).at_line(line)
    }
}

fn load(sources: &Sources, name: &str) -> Option<String> {
    let Some(stack) = sources.get(name) else {
        return Part::named(sources, name).map(|part| part.jinja());
    };
    let parts: Vec<String> = (0..stack.parts().count()).map(|index| include(&format!("{name}#{index}"))).collect();
    let name = serde_json::Value::from(name);
    Some(format!("{{{{ _enter({name}) }}}}{}{{{{ _leave() }}}}", parts.join("\n\n")))
}

fn include(name: &str) -> String {
    format!("{{% include {} %}}", serde_json::Value::from(name))
}
