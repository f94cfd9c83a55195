use crate::error::Error;
use crate::lint::{Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "drift/blocked",
    severity: Severity::Error,
    summary: "cf-gen cannot generate a file, or cannot judge drift",
    explanation: "Something stands where cf-gen writes: a file that it did not make, broken block markers, settings that \
        do not parse, or a link out of the project. Or the lock is damaged or was written by a newer cf-gen, in \
        which case no other drift is reported. The finding says which.",
};

pub fn finding(obstacle: Error) -> Finding {
    super::finding_of(&RULE, obstacle, "`cf-gen generate` lists the ways out")
}
