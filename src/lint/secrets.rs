//! Recognises credentials, so that they are reported and never shown.

use std::borrow::Cow;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::Span;
use super::prose::{char_before, leading};
use crate::files::offset;

/// The prefix of a token, the least length of its rest, and what it is.
const TOKENS: &[(&str, usize, &str)] = &[
    ("AKIA", 16, "an AWS access key"),
    ("ASIA", 16, "an AWS access key"),
    ("ghp_", 30, "a GitHub token"),
    ("gho_", 30, "a GitHub token"),
    ("ghs_", 30, "a GitHub token"),
    ("ghu_", 30, "a GitHub token"),
    ("github_pat_", 30, "a GitHub token"),
    ("glpat-", 20, "a GitLab token"),
    ("sk-ant-", 20, "an Anthropic key"),
    ("sk-", 20, "an OpenAI key"),
    ("sk_live_", 20, "a Stripe key"),
    ("xoxb-", 20, "a Slack token"),
    ("xoxp-", 20, "a Slack token"),
    ("AIza", 35, "a Google API key"),
    ("npm_", 36, "an npm token"),
    ("pypi-AgE", 40, "a PyPI token"),
    ("hf_", 34, "a Hugging Face token"),
];
const PRIVATE_KEY: &str = "PRIVATE KEY-----";
/// Ends of names whose value may be a credential of no known form.
const NAMES: &[&str] =
    &["_KEY", "_key", "-key", "apiKey", "TOKEN", "token", "SECRET", "secret", "PASSWORD", "password", "Bearer "];
const STAND_INS: &[&str] = &["example", "xxxx", "your", "redacted", "placeholder", "dummy", "00000000"];

pub struct Secret {
    pub span: Span,
    /// None for a random-looking value of no known form.
    pub kind: Option<&'static str>,
}

pub fn find(text: &str) -> Vec<Secret> {
    static MARKS: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
        let marks = TOKENS.iter().map(|(prefix, ..)| *prefix).chain([PRIVATE_KEY]).chain(NAMES.iter().copied());
        AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(marks).ok()
    });
    let mut secrets: Vec<Secret> = Vec::new();
    // Text that was read as part of one token is not read again.
    let mut read_to = 0;
    for mark in MARKS.iter().flat_map(|marks| marks.find_iter(text)) {
        let rest = &text[mark.end()..];
        if let Some((_, least, kind)) = TOKENS.get(mark.pattern().as_usize()) {
            if mark.start() < read_to || char_before(text, mark.start()).is_some_and(|c| c.is_ascii_alphanumeric()) {
                continue;
            }
            let tail = leading(rest, "-_");
            read_to = mark.end() + tail.len();
            let has_long_run = tail.split(['-', '_']).any(|run| run.len() >= 12);
            let is_words =
                !tail.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase()) && tail.contains(['-', '_']);
            if tail.len() >= *least && has_long_run && !is_words && !is_stand_in(tail) {
                // The value of `token: ghp_…` was found by its name a moment ago.
                secrets.pop_if(|last| last.span.end > mark.start());
                secrets.push(Secret { span: mark.start()..read_to, kind: Some(kind) });
            }
        } else if secrets.last().is_some_and(|last| last.span.end > mark.start()) {
        } else if &text[mark.range()] == PRIVATE_KEY {
            let body = leading(rest.trim_start_matches("\\n").trim_start(), "+/=");
            if body.len() >= 20 && !is_stand_in(body) {
                let end = offset(body, text) + body.len();
                secrets.push(Secret { span: mark.start()..end, kind: Some("a private key") });
            }
        } else if let Some(value) = assigned(rest, text[mark.range()].ends_with(' ')) {
            let start = text.len() - value.len();
            let value = leading(&value[..value.floor_char_boundary(4096)], "+/_-");
            if looks_random(value) {
                secrets.push(Secret { span: start..start + value.len(), kind: None });
            }
        }
    }
    secrets
}

/// What follows the `=` or `:` at the start of `rest`.
fn assigned(rest: &str, is_bare: bool) -> Option<&str> {
    let padding = [' ', '"', '\'', '`'];
    let value = if is_bare { rest } else { rest.trim_start_matches(padding).strip_prefix(['=', ':', '：', '＝'])? };
    Some(value.trim_start_matches(padding))
}

fn looks_random(value: &str) -> bool {
    let sort = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let changes = value.as_bytes().windows(2).filter(|pair| sort(pair[0]) != sort(pair[1])).count();
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    let is_uuid = value.len() == 36 && value.matches('-').count() == 4;
    value.len() >= 24 && digits >= 2 && changes * 3 >= value.len() && !is_uuid && !is_stand_in(value)
}

fn is_stand_in(value: &str) -> bool {
    let value = value.to_ascii_lowercase();
    STAND_INS.iter().any(|word| value.contains(word))
}

/// A line or a message with stars in the place of each secret. Byte offsets stay as they are.
pub fn redact(text: &str) -> Cow<'_, str> {
    let secrets = find(text);
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    // Beside a secret, any long word may be more of it: a key's other lines, a token's signature, or the second of a pair.
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"+/_-".contains(c));
    let suspects =
        words.filter(|word| word.len() >= 12 && word.contains(|c: char| c.is_ascii_digit()) || is_mixed_case(word));
    let suspects = suspects.map(|word| {
        let start = offset(word, text);
        start..start + word.len()
    });
    let mut redacted = text.to_owned();
    for span in secrets.into_iter().map(|secret| secret.span).chain(suspects) {
        redacted.replace_range(span.clone(), &"*".repeat(span.len()));
    }
    Cow::Owned(redacted)
}

fn is_mixed_case(word: &str) -> bool {
    word.bytes().filter(u8::is_ascii_uppercase).count() >= 4 && word.contains(|c: char| c.is_ascii_lowercase())
}
