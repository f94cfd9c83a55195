use super::GENERATE;
use crate::files::RelPath;
use crate::lint::{Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "drift/orphaned",
    severity: Severity::Error,
    summary: "A generated file is no longer made by any source",
    explanation: "Its host was dropped, or its skill was renamed or removed, but hosts still load it. `cf-gen generate` \
        removes it. One that was edited by hand is never removed unasked: delete it, or name it under `keep` in \
        cf-gen.yaml.",
};

pub fn finding(path: &RelPath) -> Finding {
    Finding::in_file(&RULE, path, "orphaned: the sources no longer make what cf-gen wrote here").help(GENERATE)
}

pub fn edited(path: &RelPath) -> Finding {
    Finding::in_file(&RULE, path, "orphaned, and edited by hand").help("delete it, or name it under `keep`")
}
