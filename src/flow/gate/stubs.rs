//! Finds mocks and stubs in changed code. A false alarm blocks a gate, so every pattern is a narrow one.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;

use super::pattern;
use crate::files::{Text, read_bytes};
use crate::flow::git::Git;

const CODE: &str = "astro bash c cc cjs clj cpp cs cts cxx dart erl ex exs fs go groovy h hpp hs htm html java jl js \
    jsx kt kts lua m mjs ml mm mts php pl ps1 py r rb rs scala sh sql svelte swift ts tsx vue zig";
/// A longer line is generated or minified.
const MAX_LINE_BYTES: usize = 1000;

static NOT_PRODUCT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)
        (?i: (^|/) ( \.[^/]+ | __(tests|mocks|fixtures)__ | ([^/]*[._-])?tests? | specs? | e2e | cypress | testdata
            | test[_-]?(ing|utils?|helpers?|support) | fixtures | benches | docs? | vendor | third_party | node_modules ) / )
        | (?i: (^|[/._-]) (tests?|conftest|testutils?|unittest) [._-] [^/]* $ | [._](spec|stories|cy|min)\.\w+$ )
        | [a-z0-9](Tests?|Spec|IT)(\.\w+$|/)",
    )
});

static FILE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(^|/)(mocks?|stubs?|fakes?)(/|\.\w+$)|[._-](mock|fake)\.\w+$|(^|/)(?i:(mock|fake|dummy)[._-]?(data|api|db))\.\w+$",
    )
});

/// What stands for missing code, and the libraries that replace real code. Matched without comments.
static CONSTRUCT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x)
        \b(todo|unimplemented)!\s*\( | \braise\s+NotImplementedError\b | \bnew\s+NotImplemented(Exception|Error)\b
        | \bTODO\( | \bthrow\s+UnimplementedError\b
        | (?i: \b(throw|raise|panic!?|fatalError|errors\.New)\b [^"'`]* ["'`] [^"'`]* (\b(not\s(yet\s)?implemented|unimplemented)\b|未実装) )
        | \b(panic!?|Error)\(\s*["']TODO\b
        | ^\s*(from|import)\s+(unittest\.)?mock\b | ^\s*from\s+unittest\s+import\s.*\bmock\b
        | \b(from|require\()\s*["'](sinon|nock|msw(/\w+)?|miragejs|axios-mock-adapter|fetch-mock)["']
        | \b(jest|vi)\.(fn|mock)\( | ^\s*import\s+(static\s+)?org\.mockito\b"#,
    )
});

/// `mockUsers`, `FAKE_DB`, `StubStore`, `use_mock`. Matched without comments and strings.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)
        \b _* ( (?i:get|use|make|create|load|build|generate) _? )?
        ( ((?i:mock|mocked|stub|stubbed|fake) _[a-zA-Z] | ([mM]ock|[mM]ocked|[sS]tub|[sS]tubbed|[fF]ake) [A-Z]) \w*
        | (?i: (dummy|hard_?coded|canned) _? (data|responses?|results?|users?|items|values?|list) ) ) \b
        | \b (?i: use_?(mock|stub|fake)s? ) \b | \b \w*[a-z0-9] (Mock|_mock) \b",
    )
});

/// Things of the world that are called mock, stub or fake.
static ORDINARY_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(mock_?(ups?|exam|interview|trial|draft)|fake_?(news|review)|stub_?(length|number|article))")
});

/// In such a class, Python's `NotImplementedError` marks a method for subclasses.
static ABSTRACT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"abstractmethod|[(\s.=](ABC|ABCMeta|Protocol)([)\[,]|$)|class (Abstract|Base)([A-Z]|\b)|[sS]ubclass")
});

/// A comment that owns up.
static ADMISSION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi)
        ^\W* ((todo|fixme|hack|xxx)\W+)? (an?\s|temporary\s|just\sa\s)? (stub|mock|fake)(b?ed|d)? \s* ($|[:：(,.;*—–]|-\s|-->|\s(for\snow|until|out)\b)
        | \b(stub|stubbed|mock|mocked|fake|dummy|placeholder|canned|hard-?coded)\s(implementation|data|responses?|results?)\b
        | \b(stubbed|mocked|faked|hard-?coded)\s(out\s)?(for\snow|until)\b | \bthis\sis\s(just\s|only\s)?a\s(stub|mock|fake)\b
        | ^\W*(todo|fixme)\b.*\b(the|with|a)\sreal\s(implementation|api|backend|database|storage|service|data|call)\b
        | ^\W*(todo|fixme)\W+implement(\s(this|me))?\W*$
        | ^\W*(todo|fixme)\W+(actually\s|really\s|(persist|save|store|write)\s(\w+\s)?(to|in)\s(the\s)?(disk|db|database|file)\b)
        | \bin\sa\sreal\s(app|application|implementation|system)\b | ^\W*placeholder\W*$
        | ^\W*simulate[sd]?\s(an?\s|the\s)?(api|backend|server|database)\s(call|request|response)\b
        | ^\W*for\snow,?\s(just\s|we\s)*return\s(an?\s)?(fixed|static|sample|empty|success)\b
        | ^\W*(todo\W+)?未実装 | 仮実装 | (ダミー|モック)(データ|実装) | ^\W*(スタブ|モック)\s*($|[:：])",
    )
});

static DENIAL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(no|not|never|without|instead of|rather than|replaces|tests?)\b|n't\b|ない|禁止"));

/// A string, or the start of a comment.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?<comment>"""|'''|(^|\s)(#|--|\*)(\s|$)|^\s*#|//|/\*|<!--)|"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|`[^`]*`"#)
});

#[derive(Debug)]
pub struct Stub {
    pub file: String,
    pub line: usize,
    pub sign: String,
}

/// The first sign in each of `files`. Lines that the file already had at the commit `base` do not count.
pub fn find(root: &Path, files: &[String], base: Option<&str>) -> Vec<Stub> {
    let code = files.par_iter().filter(|file| !NOT_PRODUCT.is_match(file));
    code.filter_map(|file| first_sign(root, file, base)).collect()
}

fn first_sign(root: &Path, file: &str, base: Option<&str>) -> Option<Stub> {
    let extension = Path::new(file).extension().map(|extension| extension.to_string_lossy().to_lowercase());
    if extension.as_ref().is_some_and(|extension| !CODE.split(' ').any(|known| known == extension)) {
        return None;
    }
    let text = readable(&read_bytes(&root.join(file)).ok()?);
    if extension.is_none() && !text.starts_with("#!") {
        return None;
    }
    let found = signs(&text);
    if found.is_empty() && !FILE_NAME.is_match(file) {
        return None;
    }
    let old = base.and_then(|base| Git::at(root).content(base, file)).map(|bytes| readable(&bytes));
    let mut old_signs = HashMap::<&str, usize>::new();
    old.iter().flat_map(|old| signs(old)).for_each(|(_, text, _)| *old_signs.entry(text.trim()).or_default() += 1);
    let by_name = (old.is_none() && FILE_NAME.is_match(file)).then(|| (1, "the file's name".to_owned()));
    // Each old line excuses one line like it.
    let mut take_excuse = |text: &str| old_signs.get_mut(text).filter(|left| **left > 0).map(|left| *left -= 1);
    let new = found.into_iter().find(|(_, text, _)| take_excuse(text.trim()).is_none());
    let (line, sign) = new.map(|(line, _, sign)| (line, format!("`{}`", sign.trim()))).or(by_name)?;
    Some(Stub { file: file.to_owned(), line, sign })
}

/// The signs are ASCII but for a few, so code in a legacy encoding is still worth reading.
fn readable(bytes: &[u8]) -> String {
    Text::decode(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into_owned(), |text| text.content)
}

/// The number, the text and the sign of each line that has one.
fn signs(text: &str) -> Vec<(usize, &str, String)> {
    let lines = product_lines(text);
    let starts_definition =
        |line: &str| ["class ", "def ", "async def ", "@", "# "].iter().any(|it| line.starts_with(it));
    let (mut found, mut in_prose) = (Vec::new(), false);
    let mut head =
        lines.iter().map(|(_, line)| *line).take_while(|line| line.starts_with('#') || !starts_definition(line));
    let is_all_abstract = head.any(|line| line.to_lowercase().contains("subclass"));
    for definition in lines.chunk_by(|(_, line), (_, next)| line.starts_with(['@', '#']) || !starts_definition(next)) {
        let is_abstract = is_all_abstract || definition.iter().any(|(_, line)| ABSTRACT.is_match(line));
        for &(number, line) in definition {
            let (code, comment) = if in_prose { ("", line) } else { split_comment(line) };
            in_prose ^= line.matches("\"\"\"").count() % 2 == 1;
            found.extend(sign(code, comment, is_abstract).map(|sign| (number, line, sign)));
        }
    }
    found
}

/// With their numbers, and without the test modules that Rust keeps beside the code.
fn product_lines(text: &str) -> Vec<(usize, &str)> {
    let (mut is_marked, mut in_tests, mut in_raw_string) = (false, false, false);
    let is_product = |(_, line): &(usize, &str)| {
        let opens_tests = is_marked && line.contains("mod ") && line.ends_with('{');
        in_tests = opens_tests || in_tests && (in_raw_string || !line.starts_with('}'));
        in_raw_string = in_tests && (in_raw_string || line.contains("r#\"")) && !line.contains("\"#");
        is_marked = *line == "#[cfg(test)]";
        !in_tests && line.len() <= MAX_LINE_BYTES
    };
    (1..).zip(text.lines()).filter(is_product).collect()
}

fn sign(code: &str, comment: &str, is_abstract: bool) -> Option<String> {
    let without_strings = TOKEN.replace_all(code, "\"\"");
    let is_code = |found: &regex::Match| {
        let is_quoted = TOKEN.find_iter(code).any(|string| string.range().contains(&found.start()));
        let is_for_subclasses = is_abstract && found.as_str().ends_with("NotImplementedError");
        !is_quoted && !is_for_subclasses
    };
    let sign = CONSTRUCT
        .find(code)
        .filter(is_code)
        .or_else(|| NAME.find_iter(&without_strings).find(|name| !ORDINARY_NAME.is_match(name.as_str())))
        .or_else(|| ADMISSION.find(comment).filter(|found| !DENIAL.is_match(&comment[..found.start()])))?;
    Some(sign.as_str().to_owned())
}

fn split_comment(line: &str) -> (&str, &str) {
    let start = TOKEN.captures_iter(line).find_map(|token| token.name("comment"));
    line.split_at(start.map_or(line.len(), |comment| comment.start()))
}
