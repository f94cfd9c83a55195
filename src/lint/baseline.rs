//! The findings that a project has accepted for now.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Diagnostic;
use crate::config::Project;
use crate::error::{Error, Result};
use crate::files::{RelPath, Text, versioned, write_atomically};

const VERSION: u32 = 1;
const DEFAULT_FILE: &str = ".cf-gen/baseline.json";

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    findings: Vec<Accepted>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Accepted {
    path: String,
    rule: String,
    fingerprint: String,
}

impl Accepted {
    fn of(diagnostic: &Diagnostic) -> Self {
        let Diagnostic { path, rule, fingerprint, .. } = diagnostic;
        Self { path: path.clone(), rule: rule.id.to_owned(), fingerprint: fingerprint.to_string() }
    }
}

pub fn file(project: &Project) -> RelPath {
    project.settings.lint.baseline.clone().unwrap_or_else(|| RelPath::literal(DEFAULT_FILE))
}

/// Takes the accepted findings out of `diagnostics`, and returns them. An entry accepts one finding.
pub fn subtract(project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Result<Vec<Diagnostic>> {
    let mut counts: BTreeMap<Accepted, usize> = BTreeMap::new();
    for accepted in read(project)? {
        *counts.entry(accepted).or_default() += 1;
    }
    let is_accepted = |diagnostic: &mut Diagnostic| {
        let left = if counts.is_empty() { None } else { counts.get_mut(&Accepted::of(diagnostic)) };
        left.filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    };
    Ok(diagnostics.extract_if(.., is_accepted).collect())
}

/// Refuses a newer baseline, or a file that is none.
pub fn require_replaceable(project: &Project) -> Result<()> {
    read(project).map(drop)
}

pub fn write(project: &Project, diagnostics: &[Diagnostic]) -> Result<()> {
    let file = file(project);
    let mut findings: Vec<_> = diagnostics.iter().map(Accepted::of).collect();
    findings.sort();
    let json = serde_json::to_string_pretty(&Stored { version: VERSION, findings }).map_err(Error::failed)? + "\n";
    write_atomically(&file.resolve(&project.root)?.under(&project.root), json.as_bytes())
        .map_err(|error| Error::io("write", &file, &error))
}

fn read(project: &Project) -> Result<Vec<Accepted>> {
    let file = file(project);
    let Some(text) = Text::read_if_present(&file.under(&project.root)).map_err(|error| error.in_file(&file))? else {
        return Ok(Vec::new());
    };
    let help = "repair it, or delete it and run `cf-gen lint --write-baseline`";
    let flaw = |cause: &str| Error::failed(format!("not a baseline: {cause}")).help(help);
    Ok(versioned::parse_json::<Stored>(&text.content, VERSION, flaw).map_err(|error| error.in_file(&file))?.findings)
}
