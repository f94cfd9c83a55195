use crate::config::host::{Arguments, Quirk};
use crate::lint::prose::{char_before, leading};
use crate::lint::{Document, Finding, Kind, Rule, Severity, Span};
use crate::syntax::markdown::BlockKind;

pub static RULE: Rule = Rule {
    id: "ref/argument",
    severity: Severity::Warning,
    summary: "A skill relies on `$1` or the like, which its host reads otherwise",
    explanation: "\
`$1` is the first argument on OpenCode, the second on Claude Code and Copilot, and plain text on Codex and
Gemini CLI. Those two also leave `$ARGUMENTS` as it is, which is quiet. Only Claude Code and OpenCode run
`` !`command` ``. Hosts that substitute do so inside code blocks too, which breaks shell snippets; a sample in SQL or
the like is quiet. Claude Code treats its commands as it treats skills.

Say it in words, as in \"the feature that the user named\". In a shell snippet, `${1}` is safe from `$1`.",
};

/// What follows an amount of money.
const UNITS: [&str; 11] = [" per ", " million", " billion", " each", " a ", " in ", "/mo", "/day", "/h", "-$", "–$"];

/// The languages in whose samples `$1` is a query's parameter or a pattern's group.
const SAMPLE_LANGUAGES: [&str; 10] =
    ["sql", "js", "javascript", "ts", "typescript", "python", "go", "rust", "java", "php"];

/// What stands before an amount that is a rate.
const RATES: [&str; 2] = ["every ", " per "];

/// How many bytes may stand between `awk` and one of its fields.
const MAX_AWK_LEAD: usize = 120;

/// One finding for the file, at the first use that does harm.
pub fn check(file: &Document) -> Option<Finding> {
    let is_substituted = match file.kind {
        Kind::Skill => true,
        Kind::Command => file.hosts().any(|host| host.commands_are_skills),
        _ => false,
    };
    if !is_substituted || memchr::memchr2(b'$', b'!', file.text.as_bytes()).is_none() {
        return None;
    }
    let readers = Readers::of(file);
    let marks = memchr::memchr2_iter(b'$', b'!', file.text.as_bytes());
    let uses: Vec<_> = marks.filter_map(|at| readers.misreading(at)).collect();
    // Where `$ARGUMENTS` stays as it is, the model still has the user's message, and understands the word.
    let is_harmless = |span: &Span| &file.text[span.clone()] == "$ARGUMENTS" || is_in_sample_code(file, span.start);
    let (span, message) = uses.iter().min_by_key(|(span, _)| is_harmless(span))?;
    let more = match uses.len() - 1 {
        0 => String::new(),
        others => format!(" ({others} more in this file)"),
    };
    let finding = Finding::new(&RULE, file, span.clone(), format!("{message}{more}"));
    let finding = finding.help("say in words what is meant, as in \"the feature that the user named\"");
    // A whole set of prompts usually shares one way of taking arguments, whichever number it uses first.
    let finding = finding.caused_by(message.replace(|c: char| c.is_ascii_digit(), ""));
    let finding = finding.quiet_if(is_harmless(span));
    Some(if is_shell(file, span.start) { finding } else { finding.doubtful() })
}

/// For each way of treating arguments, a reader of one file that has it.
struct Readers<'a> {
    file: &'a Document,
    literal: Option<&'static str>,
    /// None also if the file uses `$0`, and so knows how its reader counts.
    from_zero: Option<&'static str>,
    from_one: Option<&'static str>,
}

impl<'a> Readers<'a> {
    fn of(file: &'a Document) -> Self {
        let with = |way| file.hosts().find(|host| host.skills.arguments == Some(way)).map(|host| host.name.as_str());
        let uses_zero =
            memchr::memmem::find_iter(file.text.as_bytes(), "$0").any(|at| !is_price(&file.text[at + "$0".len()..]));
        let from_zero = if uses_zero { None } else { with(Arguments::FromZero) };
        Self { file, literal: with(Arguments::Literal), from_zero, from_one: with(Arguments::FromOne) }
    }

    /// What a reader makes of the `$` or `!` at `at`, if that is not what it seems.
    fn misreading(&self, at: usize) -> Option<(Span, String)> {
        let (file, text) = (self.file, &self.file.text);
        if text[at..].starts_with("!`") {
            let host = self.literal?;
            let starts_a_word = char_before(text, at).is_none_or(char::is_whitespace);
            let is_unrun = starts_a_word && file.reader_that(Quirk::RunsCommands).is_none();
            if !is_unrun || file.markdown().is_code(at) {
                return None;
            }
            return Some((at..at + 2, format!("{host} does not run a command after `!`")));
        }
        let name = leading(text[at..].strip_prefix('$')?, "_");
        let span = at..at + 1 + name.len();
        let is_amount = is_price(&text[span.end..]) || RATES.iter().any(|lead| text[..at].ends_with(lead));
        let is_position = matches!(name, "1" | "2" | "3") && !is_amount;
        // `\$1` is escaped, and `B$1` is a cell of a spreadsheet.
        let is_plain_text = char_before(text, at).is_some_and(|c| c == '\\' || c.is_ascii_uppercase());
        if is_plain_text || !(is_position || name == "ARGUMENTS") {
            return None;
        }
        let takes_arguments = || file.header().is_ok_and(|header| header.get("argument-hint").is_some());
        // In awk and SQL, the number is never meant as an argument of the prompt.
        let nearby = &text[text.ceil_char_boundary(at.saturating_sub(MAX_AWK_LEAD))..at];
        let is_in_awk = nearby.rsplit('\n').next().is_some_and(|line| line.contains("awk "));
        let is_foreign = is_in_awk || ["print ", " = "].iter().any(|lead| nearby.ends_with(lead));
        let message = if !is_position {
            format!("{} leaves `$ARGUMENTS` as it is", self.literal?)
        } else if is_shell(file, at) && (is_foreign || !takes_arguments()) {
            format!("{} replaces `${name}` even in code", self.from_zero.or(self.from_one)?)
        } else if let Some(host) = self.literal {
            if is_shell(file, at) {
                return None;
            }
            format!("{host} leaves `${name}` as it is")
        } else {
            format!("{} counts arguments from `$0`, so `${name}` is one further than it seems", self.from_zero?)
        };
        Some((span, message))
    }
}

/// Whether `rest`, which follows a dollar sign and a digit, makes them an amount.
fn is_price(rest: &str) -> bool {
    let after_mark = rest.strip_prefix(['.', ',', '-', '–']).unwrap_or_default();
    let has_decimals_or_range = after_mark.starts_with(|c: char| c.is_ascii_digit());
    has_decimals_or_range || UNITS.iter().any(|unit| rest.starts_with(unit))
}

/// Whether `at` is in a fence of code that an agent reads and does not run.
fn is_in_sample_code(file: &Document, at: usize) -> bool {
    let Some(BlockKind::Fence(fence)) = file.markdown().leaf_at(at).map(|block| &block.kind) else { return false };
    let language = file.text[fence.info.clone()].split_whitespace().next();
    language.is_some_and(|language| SAMPLE_LANGUAGES.contains(&language))
}

/// Whether the `$` at `at` is in a block of code, or in a code span that reads like shell or awk.
fn is_shell(file: &Document, at: usize) -> bool {
    let (markdown, before) = (file.markdown(), &file.text[..at]);
    match markdown.code_span_at(at) {
        Some(_) => ["\"", "print ", "case ", " = "].iter().any(|lead| before.ends_with(lead)),
        None => markdown.is_code(at),
    }
}
