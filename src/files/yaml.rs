//! YAML from users: bounded before it is parsed, with errors that name the line and a likely fix.

use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::str::FromStr;

use serde::de::{self, DeserializeOwned, Deserializer, Visitor};

use crate::error::{self, Error, Result};

pub const MAX_BYTES: usize = 256 << 10;
pub const MAX_DEPTH: usize = 64;
pub const MAX_ALIASES: usize = 8;
/// A `]` in quotes or a comment closes nothing, so the depth alone is no sure bound.
const MAX_BRACKETS: usize = 1000;
/// Even a few aliases, or one inside its own anchor, copy the text a hundred times.
const MAX_BYTES_WITH_ALIASES: usize = 16 << 10;

/// The parser speaks of Rust's types.
const PLAIN_WORDS: [(&str, &str); 5] = [
    ("expected a nonzero u16", "expected a whole number from 1 to 65535"),
    ("expected u32", "expected a whole number"),
    ("expected a boolean", "expected true or false"),
    ("expected a sequence", "expected a list, as in [a, b]"),
    ("invalid type: unit value", "the value is missing"),
];

/// Parses `text`. The error has a line of `text`; the caller adds the file.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    check_limits(text)?;
    // Only `Value` rejects a key that is given twice.
    serde_yaml::from_str::<serde_yaml::Value>(text).map_err(|error| explain(&error, text))?;
    serde_yaml::from_str(text).map_err(|error| explain(&error, text))
}

/// The parser's time is quadratic in the depth of brackets, and its memory exponential in aliases.
pub fn check_limits(text: &str) -> Result<()> {
    if text.len() > MAX_BYTES {
        return Err(Error::failed(format!("the YAML is larger than the limit of {} KiB", MAX_BYTES >> 10)));
    }
    let (mut depth, mut aliases, mut anchors) = (0_usize, 0, std::collections::HashSet::new());
    let mut brackets = 0;
    for (number, line) in (1..).zip(text.lines()) {
        for (at, mark) in line.match_indices(['[', '{', ']', '}', '&', '*']) {
            let name = || {
                let mut name = line[at + 1..].split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'));
                name.next().filter(|name| !name.is_empty())
            };
            match mark {
                "[" | "{" => (depth, brackets) = (depth + 1, brackets + 1),
                "]" | "}" => depth = depth.saturating_sub(1),
                "&" => anchors.extend(name()),
                _ => aliases += usize::from(name().is_some_and(|name| anchors.contains(name))),
            }
            let excess = if depth > MAX_DEPTH {
                format!("is nested deeper than the limit of {MAX_DEPTH} levels")
            } else if aliases > MAX_ALIASES {
                format!("uses more aliases than the limit of {MAX_ALIASES}")
            } else if brackets > MAX_BRACKETS {
                format!("has more opening brackets than the limit of {MAX_BRACKETS}")
            } else if aliases > 0 && text.len() > MAX_BYTES_WITH_ALIASES {
                format!("has aliases, and is larger than the limit of {} KiB for that", MAX_BYTES_WITH_ALIASES >> 10)
            } else {
                continue;
            };
            return Err(Error::failed(format!("the YAML {excess}")).at_line(number));
        }
    }
    Ok(())
}

fn explain(failure: &serde_yaml::Error, text: &str) -> Error {
    let message = PLAIN_WORDS.iter().fold(failure.to_string(), |message, (term, words)| message.replace(term, words));
    let line = failure.location().map(|location| location.line());
    let line = line.and_then(|section| repeated_key_line(&message, text, section)).or(line);
    let message = message.split_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    let cause = match message.split_once("unknown field `") {
        Some((section, rest)) => {
            let mut quoted = rest.split('`').step_by(2);
            let typed = quoted.next().unwrap_or_default();
            format!("{section}{}", error::unknown("key", typed, quoted.filter(|key| !key.is_empty())))
        }
        None => match message.split_once("expected struct ") {
            Some((found, _)) => format!("{found}expected keys with values"),
            None => message.to_owned(),
        },
    };
    let error = Error::failed(cause).at_line(line);
    // A full-width colon makes its line a plain word, and the parser stumbles only on the next one.
    let suspects = (1..).zip(text.lines()).take(line.unwrap_or(0)).skip(line.unwrap_or(0).saturating_sub(2));
    for (number, suspect) in suspects {
        if suspect.trim_start_matches(' ').starts_with('\t') {
            return error.help(format!("line {number} is indented with a tab; YAML needs spaces"));
        }
        let code = suspect.split('#').next().unwrap_or_default();
        if let Some(mark) = code.chars().find(|c| "：，、［］｛｝\u{3000}\u{a0}“”".contains(*c)) {
            return error.help(format!("line {number} has {mark:?}; YAML needs ASCII punctuation and spaces"));
        }
    }
    error
}

/// The parser places a repeated key at the start of its section.
fn repeated_key_line(message: &str, text: &str, section_line: usize) -> Option<usize> {
    let key = message.split_once("duplicate entry with key \"")?.1.split('"').next()?;
    let states_key = |line: &str| line.trim_start().strip_prefix(key).is_some_and(|rest| rest.starts_with(':'));
    let section = (1..).zip(text.lines()).skip(section_line.saturating_sub(1));
    section.filter(|(_, line)| states_key(line)).map(|(number, _)| number).nth(1)
}

/// Deserialises through `FromStr`, so that an error points at the value and not at its section.
pub fn parsed<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: Display>,
{
    struct Parser<T>(PhantomData<T>);

    impl<T: FromStr<Err: Display>> Visitor<'_> for Parser<T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a string")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
            text.parse().map_err(E::custom)
        }
    }

    deserializer.deserialize_str(Parser(PhantomData))
}
