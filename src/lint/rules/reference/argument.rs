use crate::lint::loader::{Arguments, Quirk};
use crate::lint::prose::{Layout, char_before, leading};
use crate::lint::{Document, Finding, Kind, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "ref/argument",
    severity: Severity::Warning,
    summary: "A skill relies on `$1` or the like, which its host reads otherwise",
    explanation: "\
`$1` is the first argument on OpenCode, the second on Claude Code and Copilot, and plain text on Codex and
Gemini CLI. Those two also leave `$ARGUMENTS` as it is, and only Claude Code and OpenCode run
`` !`command` ``. Hosts that substitute do so inside code blocks too, which breaks shell snippets.

Say it in words, as in \"the feature that the user named\". In a shell snippet, `${1}` is safe from `$1`. A
skill gets one finding, at the first use.",
};

pub fn check(skill: &Document, layout: &Layout) -> Option<Finding> {
    if skill.kind != Kind::Skill {
        return None;
    }
    let text = &skill.text;
    let reader_with =
        |wanted| skill.loaders().find(|(_, loader)| loader.skills.arguments == Some(wanted)).map(|(host, _)| host);
    let [literal, from_zero, from_one] = [Arguments::Literal, Arguments::FromZero, Arguments::FromOne].map(reader_with);
    let counts_from_zero = text.contains("$0");
    let mut uses = memchr::memchr2_iter(b'$', b'!', text.as_bytes()).filter_map(|at| {
        if text[at..].starts_with("!`") && char_before(text, at).is_none_or(char::is_whitespace) && !layout.is_code(at)
        {
            let host = literal.filter(|_| skill.reader_that(Quirk::RunsCommands).is_none())?;
            return Some((at..at + 2, format!("{host} does not run a command after `!`")));
        }
        let name = leading(text[at..].strip_prefix('$').filter(|_| !text[..at].ends_with('\\'))?, "_");
        let span = at..at + 1 + name.len();
        let message = match name {
            "ARGUMENTS" => format!("{} leaves `$ARGUMENTS` as it is", literal?),
            "1" | "2" | "3" if is_price(&text[span.end..]) => return None,
            "1" | "2" | "3" if is_shell(text, layout, at) => {
                format!("{} replaces `${name}` even in code", from_zero.or(from_one).filter(|_| !counts_from_zero)?)
            }
            "1" | "2" | "3" => match (literal, from_zero.filter(|_| !counts_from_zero)) {
                (Some(host), _) => format!("{host} leaves `${name}` as it is"),
                (_, Some(host)) => {
                    format!("{host} counts arguments from `$0`, so `${name}` is one further than it seems")
                }
                _ if from_zero.or(from_one).is_none() => format!("hosts disagree on what `${name}` is"),
                _ => return None,
            },
            _ => return None,
        };
        Some((span, message))
    });
    let (span, mut message) = uses.next()?;
    let others = uses.count();
    if others > 0 {
        message += &format!(" ({others} more in this file)");
    }
    Some(
        Finding::new(&RULE, skill, span, message)
            .help("say in words what is meant, as in \"the feature that the user named\""),
    )
}

fn is_price(rest: &str) -> bool {
    let has_decimals = rest.strip_prefix(['.', ',']).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    has_decimals
        || [" per ", " million", " billion", " each", " a ", "/mo", "/day", "/h", "-$", "–$"]
            .iter()
            .any(|unit| rest.starts_with(unit))
}

fn is_shell(text: &str, layout: &Layout, at: usize) -> bool {
    layout.fence_at(at).is_some()
        || (layout.inline_at(at).is_some() && (text[..at].ends_with('"') || text[..at].ends_with("print ")))
}
