use crate::error::Error;
use crate::lint::{Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "drift/edited",
    severity: Severity::Error,
    summary: "A generated file was edited by hand",
    explanation: "The edit reaches one host only, and stops the next `cf-gen generate`. Move it into the fragment or \
        template that the finding names (`cf-gen eject NAME`), then run `cf-gen generate --force`. Or take the \
        file over by naming it under `keep` in cf-gen.yaml.",
};

pub fn finding(conflict: Error) -> Finding {
    super::finding_of(&RULE, conflict, "undo the edit, or name the file under `keep`")
}
