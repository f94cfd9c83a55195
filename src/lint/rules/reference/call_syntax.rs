use super::mention::Mention;
use crate::config::Target;
use crate::files::markdown;
use crate::lint::prose::{Layout, Sentence};
use crate::lint::{Document, Finding, Kind, Rule, Severity, Span, Workspace};

/// How far above a line its heading is looked for.
const MAX_SECTION_LINES: usize = 40;
const MAX_MARGIN_BYTES: usize = 100;

pub static RULE: Rule = Rule {
    id: "ref/call-syntax",
    severity: Severity::Error,
    summary: "A skill is called in another host's syntax",
    explanation: "\
Codex calls a skill as `$kiro-impl`, and the other hosts as `/kiro-impl`. A prompt with the wrong one sends
the user to a command that does not exist. A sentence that gives both forms is fine, and so is one
that names the other host, itself or in its heading.

Where hosts of both kinds read one skill, either form is wrong for some, which is a warning: use the bare
name. `--fix` swaps the sign where every reader takes the same one, but not in the middle of code, where it may
be a path or a variable.",
};

pub fn check(document: &Document, layout: &Layout, mention: &Mention, workspace: &Workspace) -> Option<Finding> {
    let sigil = mention.sigil?;
    let readers: Vec<Target> = match document.kind {
        Kind::Skill | Kind::Bundled | Kind::Agent => document.readers.clone(),
        // One memory file imports another, so any host that has the skills may be meant.
        Kind::Memory if !workspace.names().skill_readers.is_empty() => {
            workspace.names().skill_readers.iter().chain(&document.readers).copied().collect()
        }
        _ => return None,
    };
    let call_of = |host: &Target| host.host().skills.call.as_deref();
    let (host, right) = readers.iter().find_map(|host| Some((host, call_of(host).filter(|call| *call != sigil)?)))?;
    let suits_some = readers.iter().any(|host| call_of(host) == Some(sigil));
    let sentence = Sentence::around(&document.text, &mention.span);
    let heading = heading_above(document, mention.span.start);
    let is_named = |other: &Target| {
        // In a heading, "Kiro" is the workflow far more often than the host.
        let is_in_heading = *other != Target::Kiro && names_host(&heading, *other);
        let is_in_sentence = [&sentence.before, &sentence.after].iter().any(|part| names_host(part, *other));
        call_of(other) == Some(sigil) && (is_in_sentence || is_in_heading)
    };
    let gives_both = sentence.mentions(&[&format!("{right}{}", mention.name)]);
    if (suits_some && document.kind == Kind::Memory) || gives_both || Target::ALL.iter().any(is_named) {
        return None;
    }
    let Span { start, end } = mention.span;
    let name = &document.text[start + sigil.len()..end];
    let message = format!("{} calls this skill as `{right}{name}`", host.host().name);
    let finding = Finding::new(&RULE, document, start..end, message);
    Some(if suits_some {
        finding.help(format!("hosts of both kinds read this file, so write `{name}`")).at_most(Severity::Warning)
    } else if is_inside_code(document, layout, start) {
        finding.help(format!("if this calls the skill, write `{right}{name}`")).at_most(Severity::Warning)
    } else {
        finding.help(format!("write `{right}{name}`")).fix(start..start + sigil.len(), right)
    })
}

/// Whether code stands before `offset`, in its line or its backticks.
fn is_inside_code(document: &Document, layout: &Layout, offset: usize) -> bool {
    let line_start = || document.span_of(document.line(document.line_at(offset))).start;
    let code_start = layout.inline_at(offset).map(|code| code.start);
    let code_start = code_start.or_else(|| layout.fence_at(offset).map(|_| line_start()));
    code_start.is_some_and(|start| {
        offset - start > MAX_MARGIN_BYTES || markdown::margin(&document.text[start..offset]).len() < offset - start
    })
}

/// In lower case; empty if none is near.
fn heading_above(document: &Document, offset: usize) -> String {
    let mut above = (1..document.line_at(offset)).rev().take(MAX_SECTION_LINES).map(|number| document.line(number));
    let heading = above.find(|line| line.starts_with('#')).unwrap_or_default();
    heading.chars().take(100).flat_map(char::to_lowercase).collect()
}

fn names_host(text: &str, host: Target) -> bool {
    let words = text.split(|c: char| c.is_whitespace() || !c.is_ascii());
    // Only a whole word counts, or `.kiro/specs` and `kiro-impl` would name Kiro.
    words.map(|word| word.trim_matches(['(', ')', ',', ':', ';', '*', '|'])).any(|word| word == host.as_str())
}
