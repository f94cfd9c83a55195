use crate::lint::header::{Fault, Header};
use crate::lint::rules::shared::syntax;
use crate::lint::{Document, Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "agent/syntax",
    severity: Severity::Error,
    summary: "An agent's TOML or frontmatter cannot be read",
    explanation: "\
Codex reads an agent as TOML; the other hosts read YAML frontmatter, which must be the very start of the file.
A host drops an agent that it cannot parse, and the work meant for it then runs on the session's model.
`skill/frontmatter` lists the usual slips, and what `--fix` mends.",
};

pub fn check<'a>(agent: &'a Document, findings: &mut Vec<Finding>) -> Option<&'a Header> {
    let needs_keys = agent.loaders().any(|(_, loader)| !loader.agents.required.is_empty());
    if matches!(agent.header(), Err(Fault::Absent)) && !needs_keys {
        return None;
    }
    syntax::check(&RULE, agent, findings).inspect(|header| syntax::cuts(&RULE, agent, header, findings))
}
