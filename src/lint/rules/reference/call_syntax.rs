use super::mention::Mention;
use crate::config::Target;
use crate::lint::prose::Sentence;
use crate::lint::{Document, Finding, Kind, Rule, Severity, Span, Workspace};

pub static RULE: Rule = Rule {
    id: "ref/call-syntax",
    severity: Severity::Error,
    summary: "A skill is called in another host's syntax",
    explanation: "\
Codex calls a skill as `$kiro-impl`, and the other hosts as `/kiro-impl`. A prompt with the wrong one sends
the user to a command that does not exist. A sentence that names the other host, or gives both forms, is fine.

Where hosts of both kinds read one skill, either form is wrong for some, which is a warning: use the bare
name. `--fix` swaps the sign where every reader takes the same one.",
};

pub fn check(document: &Document, mention: &Mention, workspace: &Workspace) -> Option<Finding> {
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
    let is_named = |other: &Target| call_of(other) == Some(sigil) && names_host(&sentence, *other);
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
    } else {
        finding.help(format!("write `{right}{name}`")).fix(start..start + sigil.len(), right)
    })
}

fn names_host(sentence: &Sentence, host: Target) -> bool {
    let words = [&sentence.before, &sentence.after]
        .into_iter()
        .flat_map(|part| part.split(|c: char| c.is_whitespace() || !c.is_ascii()));
    // Only a whole word counts, or `.kiro/specs` and `kiro-impl` would name Kiro.
    words.map(|word| word.trim_matches(['(', ')', ',', ':', ';', '*', '|'])).any(|word| word == host.as_str())
}
