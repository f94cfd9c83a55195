//! A run of the linter: read, check, fix, and decide what is shown.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::discover::discover;
use super::scope::{self, Selection};
use super::suppress::Suppressions;
use super::{Check, Diagnostic, Finding, Kind, Severity, Workspace, baseline, diagnostic, fix, levels, origin, rules};
use crate::config::Project;
use crate::error::{Error, Result};
use crate::files::RelPath;

/// A fix may uncover another, or have to wait for one that it overlaps.
const MAX_FIX_PASSES: usize = 10;

pub struct Request {
    /// Empty for the whole project.
    pub paths: Vec<PathBuf>,
    pub fix: bool,
    pub baseline: BaselineUse,
    /// Whether the policy rules read every skill.
    pub all_skills: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BaselineUse {
    Apply,
    Ignore,
    Write,
}

#[derive(Default)]
pub struct Report {
    /// The current project, from which the paths of its diagnostics start. Other paths are absolute.
    pub root: PathBuf,
    pub diagnostics: Vec<Diagnostic>,
    pub files: usize,
    /// Findings that a baseline holds.
    pub accepted: usize,
    pub fixed: usize,
    /// Why a file could not be fixed.
    pub unfixed: Vec<Error>,
    pub baselines_written: Vec<String>,
}

impl Report {
    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }
}

pub fn run(request: &Request) -> Result<Report> {
    let mut report = Report { root: Project::root_around(Path::new("."))?, ..Report::default() };
    let mut pending = scope::select(&report.root, &request.paths)?;
    while let Some((root, selection)) = pending.pop_first() {
        let prefix = match RelPath::between(&report.root, &root) {
            Some(inside) => format!("{inside}/"),
            None if root == report.root => String::new(),
            None => format!("{}/", root.display()),
        };
        let in_report = |mut error: Error| {
            error.file = error.file.map(|file| format!("{prefix}{file}"));
            error
        };
        let nested = run_in(&root, &selection, request, &prefix, &mut report).map_err(in_report)?;
        let nested = nested.iter().filter(|folder| selection.covers(folder.as_str()));
        pending.extend(nested.map(|folder| (folder.under(&root), Selection::Everything)));
    }
    Ok(report)
}

/// Adds one project to `report`, and returns the projects inside it.
fn run_in(
    root: &Path,
    selection: &Selection,
    request: &Request,
    prefix: &str,
    report: &mut Report,
) -> Result<Vec<RelPath>> {
    let mut project = Project::open(root.to_owned())?;
    levels::validate(&project)?;
    if request.all_skills {
        project.settings.lint.policy_skills.extend("*".parse().ok());
    }
    if request.baseline == BaselineUse::Write {
        baseline::require_replaceable(&project)?;
    }
    let mut passes_left = if request.fix { MAX_FIX_PASSES } else { 0 };
    loop {
        let discovery = discover(&project, selection.paths());
        let workspace = Workspace::read(project.clone(), discovery.files);
        let mut diagnostics = diagnose(&workspace, selection);
        fix::withdraw_from_generated(&workspace, &mut diagnostics);
        let mut accepted = Vec::new();
        if request.baseline == BaselineUse::Apply {
            accepted = baseline::subtract(&project, &mut diagnostics)?;
        }
        if passes_left > 0 {
            passes_left -= 1;
            let (fixed, unfixed) = apply_fixes(&workspace, &diagnostics);
            report.fixed += fixed;
            if fixed > 0 {
                continue;
            }
            report.unfixed.extend(unfixed);
        }
        if request.baseline == BaselineUse::Write {
            baseline::write(&project, &diagnostics)?;
            report.baselines_written.push(format!("{prefix}{}", baseline::file(&project)));
            accepted = std::mem::take(&mut diagnostics);
        }
        drop_copies(&workspace, &mut accepted);
        drop_copies(&workspace, &mut diagnostics);
        diagnostics.iter_mut().for_each(|diagnostic| diagnostic.path.insert_str(0, prefix));
        let paths = workspace.documents.iter().map(|document| &document.path);
        let paths = paths.chain(workspace.unreadable.iter().map(|file| &file.path));
        report.files += paths.filter(|path| selection.covers(path.as_str())).count();
        report.accepted += accepted.len();
        report.diagnostics.append(&mut diagnostics);
        return Ok(discovery.projects);
    }
}

/// Sorted by path and position.
fn diagnose(workspace: &Workspace, selection: &Selection) -> Vec<Diagnostic> {
    let mut by_file: BTreeMap<String, Vec<Finding>> = BTreeMap::new();
    for finding in origin::move_to_overrides(workspace, check(workspace)) {
        if let Some(severity) = levels::severity(&workspace.project.settings.lint, &finding)
            && selection.covers(&finding.path)
        {
            by_file.entry(finding.path.clone()).or_default().push(Finding { severity, ..finding });
        }
    }
    let diagnostics = by_file.into_par_iter().flat_map_iter(|(path, findings)| {
        let document = workspace.document(&path);
        let suppressions = document.map(Suppressions::of).unwrap_or_default();
        let located = diagnostic::locate(document, findings).into_iter();
        located.filter(move |diagnostic| !suppressions.covers(diagnostic.rule, diagnostic.start.line))
    });
    diagnostics.collect()
}

fn check(workspace: &Workspace) -> Vec<Finding> {
    let checks = || rules::FAMILIES.iter().flat_map(|family| family.checks);
    // All checks of one document run together, while its text is in the cache.
    let of_documents = workspace.documents.par_iter().fold(Vec::new, |mut findings, document| {
        for check in checks() {
            if let Check::Document(check) = check {
                check(document, workspace, &mut findings);
            }
        }
        findings
    });
    let of_specs = workspace.spec_folders().into_par_iter().fold(Vec::new, |mut findings, folder| {
        for check in checks() {
            if let Check::Spec(check) = check {
                check(&folder, workspace, &mut findings);
            }
        }
        findings
    });
    let mut findings: Vec<Finding> = of_documents.chain(of_specs).flatten_iter().collect();
    for check in checks() {
        if let Check::Project(check) = check {
            check(workspace, &mut findings);
        }
    }
    findings
}

fn apply_fixes(workspace: &Workspace, diagnostics: &[Diagnostic]) -> (usize, Vec<Error>) {
    let (mut fixed, mut unfixed) = (0, Vec::new());
    for of_file in diagnostics.chunk_by(|a, b| a.path == b.path) {
        let fixes: Vec<_> = of_file.iter().filter_map(|diagnostic| diagnostic.fix.as_ref()).collect();
        let document = of_file.first().and_then(|first| workspace.document(&first.path));
        match document
            .filter(|_| !fixes.is_empty())
            .map(|document| fix::apply(&workspace.project.root, document, &fixes))
        {
            Some(Ok(count)) => fixed += count,
            Some(Err(error)) => unfixed.push(error),
            None => {}
        }
    }
    (fixed, unfixed)
}

/// Identical copies of a skill, or of a folder's memory file, count as one.
fn drop_copies(workspace: &Workspace, diagnostics: &mut Vec<Diagnostic>) {
    let mut originals: HashMap<(&str, &str, &str), &str> = HashMap::new();
    let mut original_of: HashMap<&str, &str> = HashMap::new();
    let mut seen = HashSet::new();
    diagnostics.retain(|diagnostic| {
        let document = workspace.document(&diagnostic.path).filter(|_| diagnostic.rule.family() != "drift");
        let Some(document) = document else { return true };
        let path = document.path.as_str();
        let (owner, file) = match (&document.skill_dir, document.kind) {
            (Some(folder), _) => (document.skill_name().unwrap_or_default(), &path[folder.len()..]),
            (None, Kind::Memory) => (document.folder(), ""),
            (None, _) => return true,
        };
        let original =
            *original_of.entry(path).or_insert_with(|| *originals.entry((owner, file, &document.text)).or_insert(path));
        seen.insert((original, diagnostic.rule.id, diagnostic.start, diagnostic.message.clone()))
    });
}
