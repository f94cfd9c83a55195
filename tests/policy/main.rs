//! The `policy` rules of `cf-gen lint`.

#[path = "../support/mod.rs"]
mod support;

mod fragments;
mod patterns;
mod reading;
mod status_values;
mod wordings;

use support::Project;

#[derive(Debug, PartialEq, Eq, serde::Deserialize)]
struct Finding {
    rule: String,
    severity: String,
    path: String,
    line: usize,
    column: usize,
    message: String,
}

/// The project's `policy` findings, with the family left out of their rule ids.
fn findings(project: &Project) -> Vec<Finding> {
    let all: Vec<Finding> =
        serde_json::from_value(project.run("lint --format json").json()["findings"].take()).unwrap();
    let own = |finding: Finding| Some(Finding { rule: finding.rule.strip_prefix("policy/")?.to_owned(), ..finding });
    all.into_iter().filter_map(own).collect()
}

/// Each as `LINE:COLUMN rule`.
fn places(project: &Project) -> Vec<String> {
    findings(project).iter().map(|found| format!("{}:{} {}", found.line, found.column, found.rule)).collect()
}

fn places_in_memory(text: impl AsRef<[u8]>) -> Vec<String> {
    places(Project::bare().write("AGENTS.md", text))
}
