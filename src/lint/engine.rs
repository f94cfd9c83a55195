//! Runs the rules.

use rayon::prelude::*;

use super::finding::Place;
use super::{Check, Finding, Severity, Workspace, discover, rules};
use crate::config::Project;

#[derive(serde::Serialize)]
pub struct Diagnostic {
    pub rule: &'static str,
    pub severity: Severity,
    pub path: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
    pub help: Option<String>,
}

pub fn run(project: Project) -> Vec<Diagnostic> {
    let files = discover::files(&project);
    let workspace = Workspace::read(project, files);
    let locate = |finding: Finding| {
        let (line, column) = match (finding.place, workspace.document(&finding.path)) {
            (Place::Span(span), Some(document)) => {
                let line = document.line_at(span.start);
                let before = document.text.get(document.span_of(document.line(line)).start..span.start);
                (line, before.unwrap_or_default().chars().count() + 1)
            }
            (Place::Line(line), _) => (line, 1),
            _ => (1, 1),
        };
        let Finding { rule, severity, path, message, help, .. } = finding;
        Diagnostic { rule: rule.id, severity, path, line, column, message, help }
    };
    let mut diagnostics: Vec<_> = check(&workspace).into_iter().map(locate).collect();
    diagnostics.sort_by(|a, b| (&a.path, a.line, a.column, a.rule).cmp(&(&b.path, b.line, b.column, b.rule)));
    diagnostics
}

fn check(workspace: &Workspace) -> Vec<Finding> {
    let checks: Vec<&Check> = rules::FAMILIES.iter().flat_map(|family| family.checks).collect();
    let collect = |run: &dyn Fn(&mut Vec<Finding>)| {
        let mut findings = Vec::new();
        run(&mut findings);
        findings
    };
    let findings = checks.into_par_iter().flat_map(|check| match check {
        Check::Document(check) => {
            workspace.documents.par_iter().flat_map_iter(|one| collect(&|out| check(one, workspace, out))).collect()
        }
        Check::Spec(check) => workspace
            .spec_folders()
            .par_iter()
            .flat_map_iter(|one| collect(&|out| check(one, workspace, out)))
            .collect(),
        Check::Project(check) => collect(&|out| check(workspace, out)),
    });
    findings.collect()
}
