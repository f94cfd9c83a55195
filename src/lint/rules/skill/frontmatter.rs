use crate::lint::header::Header;
use crate::lint::rules::shared::syntax;
use crate::lint::{Document, Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "skill/frontmatter",
    severity: Severity::Error,
    summary: "A skill's frontmatter is missing, invalid or cut short",
    explanation: "\
SKILL.md must start with `---`, valid YAML, and another `---`. With a blank line or a comment above it, a key
given twice, or broken YAML, Codex, Gemini CLI, OpenCode and Copilot drop the skill, and Claude Code loses its
metadata.

A value with `: ` in it needs quotes. Most hosts forgive that, so it is a warning unless Copilot reads the
skill. Claude Code ends the frontmatter at `---` even inside a value, and YAML drops an unquoted value from
a `#` on.

`--fix` adds the quotes, mends the colon after a key, and removes blank lines above the frontmatter.",
};

pub fn check<'a>(skill: &'a Document, findings: &mut Vec<Finding>) -> Option<&'a Header> {
    syntax::check(&RULE, skill, findings).inspect(|header| syntax::cuts(&RULE, skill, header, findings))
}
