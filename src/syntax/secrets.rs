//! Recognises credentials, so that they are reported and never shown or stored.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

/// The prefix of a token, the least length of its rest, and what it is.
const TOKENS: &[(&str, usize, &str)] = &[
    ("AKIA", 16, "an AWS access key"),
    ("ASIA", 16, "an AWS access key"),
    ("ghp_", 30, "a GitHub token"),
    ("gho_", 30, "a GitHub token"),
    ("ghs_", 30, "a GitHub token"),
    ("ghu_", 30, "a GitHub token"),
    ("ghr_", 30, "a GitHub token"),
    ("github_pat_", 30, "a GitHub token"),
    ("glpat-", 20, "a GitLab token"),
    ("sk-ant-", 20, "an Anthropic key"),
    ("sk-", 20, "an OpenAI key"),
    ("sk_live_", 20, "a Stripe key"),
    ("rk_live_", 20, "a Stripe key"),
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
/// Words that mark a value as made up for a manual.
const STAND_INS: &[&str] = &["example", "xxxx", "your", "redacted", "placeholder", "dummy", "00000000"];
/// How Supabase and Stripe start the keys that are meant to be published.
const PUBLIC_STARTS: &[&str] = &["sb_publishable_", "pk_live_", "pk_test_"];
/// How much of a value of no known form is read.
const MAX_VALUE_BYTES: usize = 4096;

/// Finds the text that may begin a credential. The patterns of [`TOKENS`] come first, in their order.
static MARKS: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
    let marks = TOKENS.iter().map(|(prefix, ..)| *prefix).chain([PRIVATE_KEY]).chain(NAMES.iter().copied());
    AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(marks).ok()
});

/// A credential in a text.
pub struct Secret {
    pub span: Range<usize>,
    /// What it is, as in "a GitHub token". None for a random-looking value of no known form.
    pub kind: Option<&'static str>,
}

/// The credentials in `text`, in order.
pub fn find(text: &str) -> Vec<Secret> {
    let mut secrets: Vec<Secret> = Vec::new();
    // Text that was read as part of one token is not read again.
    let mut read_to = 0;
    for mark in MARKS.iter().flat_map(|marks| marks.find_iter(text)) {
        let is_in_last = secrets.last().is_some_and(|last| last.span.end > mark.start());
        if let Some((_, least, kind)) = TOKENS.get(mark.pattern().as_usize()) {
            let is_in_word = text[..mark.start()].ends_with(|c: char| c.is_ascii_alphanumeric());
            if mark.start() < read_to || is_in_word {
                continue;
            }
            let tail = word_at(text, mark.end(), "-_");
            read_to = tail.end;
            if is_token_tail(&text[tail], *least) {
                if is_in_last {
                    // The value of `token: ghp_…` was found by its name a moment ago.
                    secrets.pop();
                }
                secrets.push(Secret { span: mark.start()..read_to, kind: Some(kind) });
            }
        } else if !is_in_last {
            let is_key = &text[mark.range()] == PRIVATE_KEY;
            secrets.extend(if is_key { private_key(text, mark.range()) } else { named_value(text, mark.range()) });
        }
    }
    secrets
}

/// Whether `tail`, which follows a token's prefix, is the rest of a real token.
fn is_token_tail(tail: &str, least: usize) -> bool {
    let has_long_run = tail.split(['-', '_']).any(|run| run.len() >= 12);
    let is_words = !tail.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase()) && tail.contains(['-', '_']);
    tail.len() >= least && has_long_run && !is_words && !is_stand_in(tail)
}

/// The key whose opening line ends with `mark`, up to the end of the first line of its body.
fn private_key(text: &str, mark: Range<usize>) -> Option<Secret> {
    let rest = text[mark.end..].trim_start_matches("\\n").trim_start();
    let body = word_at(text, text.len() - rest.len(), "+/=");
    let is_real = body.len() >= 20 && !is_stand_in(&text[body.clone()]);
    is_real.then_some(Secret { span: mark.start..body.end, kind: Some("a private key") })
}

/// The value that is given to the name at `mark`, if it looks like a credential.
fn named_value(text: &str, mark: Range<usize>) -> Option<Secret> {
    let padding = [' ', '"', '\'', '`'];
    let mut rest = &text[mark.end..];
    // `Bearer ` is followed by its value, and any other name by `=` or `:`.
    if !text[mark].ends_with(' ') {
        rest = rest.trim_start_matches(padding).strip_prefix(['=', ':', '：', '＝'])?;
    }
    let start = text.len() - rest.trim_start_matches(padding).len();
    let span = word_at(&text[..text.floor_char_boundary(start + MAX_VALUE_BYTES)], start, "+/_-");
    let value = &text[span.clone()];
    let is_public = PUBLIC_STARTS.iter().any(|start| value.starts_with(start));
    (looks_random(value) && !is_public).then_some(Secret { span, kind: None })
}

/// The run of ASCII letters, digits and characters of `more` that begins at `start`.
fn word_at(text: &str, start: usize, more: &str) -> Range<usize> {
    let belongs = |byte: &u8| byte.is_ascii_alphanumeric() || more.as_bytes().contains(byte);
    start..start + text[start..].bytes().take_while(belongs).count()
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

/// `text` with stars in the place of each secret. Byte offsets stay as they are.
///
/// In a text that holds a secret, any long word may be more of it: a key's other lines, a token's signature, or the
/// second of a pair. So those are starred too.
pub fn redact(text: &str) -> Cow<'_, str> {
    let mut hidden: Vec<Range<usize>> = find(text).into_iter().map(|secret| secret.span).collect();
    let mut start = if hidden.is_empty() { text.len() } else { 0 };
    hidden.extend(likely_secrets(text));
    if hidden.is_empty() {
        return Cow::Borrowed(text);
    }
    while let Some(next) = text[start..].chars().next() {
        let word = word_at(text, start, "+/_-");
        start = word.end.max(start + next.len_utf8());
        if may_be_part_of_a_secret(&text[word.clone()]) {
            hidden.push(word);
        }
    }
    let mut redacted = text.as_bytes().to_vec();
    for span in hidden {
        redacted[span].fill(b'*');
    }
    Cow::Owned(String::from_utf8_lossy(&redacted).into_owned())
}

/// What is worth hiding though it is not sure enough to report: the password in a URL, a JSON Web Token, and the
/// value of a `Basic` header, of `password=` or of a command's option.
fn likely_secrets(text: &str) -> Vec<Range<usize>> {
    let mut found = option_values(text);
    for (at, mark) in text.match_indices("://") {
        let authority = word_at(text, at + mark.len(), "-._~%!$&*+,;=:@");
        if let Some((login, _)) = text[authority.clone()].rsplit_once('@')
            && let Some((user, password)) = login.split_once(':')
            && !password.starts_with('$')
        {
            found.push(authority.start + user.len() + 1..authority.start + login.len());
        }
    }
    let mut start = 0;
    while let Some(at) = text[start..].find("eyJ") {
        let token = word_at(text, start + at, "-_.");
        start = token.end;
        if token.len() >= 30 && text[token.clone()].matches('.').count() >= 2 {
            found.push(token);
        }
    }
    for mark in ["Authorization: Basic ", "password=", "PASSWORD="] {
        let mut read_to = 0;
        for (at, _) in text.match_indices(mark) {
            if at < read_to {
                continue;
            }
            let value = word_at(text, at + mark.len(), "+/=-_!@#%^*");
            read_to = value.end;
            if value.len() >= 6 && text[value.clone()].contains(|c: char| c.is_ascii_digit()) {
                found.push(value);
            }
        }
    }
    found
}

/// The credentials that are given to a command's options, as in `-u me:VALUE` and `--token VALUE`.
fn option_values(text: &str) -> Vec<Range<usize>> {
    let is_separator = |c: char| c.is_ascii_whitespace() || matches!(c, '"' | '\'' | '`');
    let mut found = Vec::new();
    let (mut start, mut previous) = (0, "");
    for word in text.split(is_separator) {
        let end = start + word.len();
        start = end + 1;
        if matches!(word, "" | "\\") {
            continue;
        }
        let (option, value) = match word.split_once('=') {
            Some(pair) if word.starts_with("--") => pair,
            _ => (previous, word),
        };
        found.extend(credential_in(option, value).map(|secret| end - secret.len()..end));
        previous = word.trim_end_matches('=');
    }
    found
}

/// The end of `value` that is a credential, if `option` takes one.
fn credential_in<'a>(option: &str, value: &'a str) -> Option<&'a str> {
    let is_literal = |value: &str| value.len() >= 6 && !value.starts_with(['$', '<', '{', '/', '.', '~']);
    if matches!(option, "-u" | "--user" | "--proxy-user" | "--auth") {
        // Containers take `-u USER:GROUP`, in names or in numbers.
        let (user, password) = value.split_once(':')?;
        if password.is_empty() {
            return looks_random(user).then_some(value);
        }
        return (is_literal(password) && password != user && password.parse::<u32>().is_err()).then_some(password);
    }
    let is_credential = match option.strip_prefix("--")?.rsplit(['-', '_']).next()? {
        "password" | "passwd" | "pass" => {
            value.contains(|c: char| c.is_ascii_digit()) || may_be_part_of_a_secret(value)
        }
        "token" | "secret" | "apikey" => may_be_part_of_a_secret(value) && value.len() >= 12,
        "key" => looks_random(value),
        _ => false,
    };
    (is_credential && is_literal(value) && !value.starts_with("--")).then_some(value)
}

fn may_be_part_of_a_secret(word: &str) -> bool {
    let is_long_with_digits = word.len() >= 12 && word.contains(|c: char| c.is_ascii_digit());
    let capitals = word.bytes().filter(u8::is_ascii_uppercase).count();
    is_long_with_digits || (capitals >= 4 && word.contains(|c: char| c.is_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::redact;

    #[test]
    fn passwords_and_web_tokens_are_starred_out_and_nothing_else() {
        let token = ["eyJhbGciOiJIUzI1NiJ9", "eyJzdWIiOiIxIn0", "c2lnbmVk"].join(".");
        assert_eq!(
            redact(&format!("got {token} in build20260101")),
            format!("got {} in build20260101", "*".repeat(45))
        );
        assert_eq!(redact("psql postgres://app:p@ss@db:5432/x"), "psql postgres://app:****@db:5432/x");
        assert_eq!(redact("login --password=hunter22 now"), "login --password=******** now");
        for harmless in ["http://localhost:3000/a@b", "postgres://app:$PASS@db", "f(password=password)", "eyJ.a.b"] {
            assert_eq!(redact(harmless), harmless);
        }
    }
}
