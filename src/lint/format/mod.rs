//! The output formats.

mod github;
mod json;
mod sarif;
mod text;

use std::path::Path;

use super::{Diagnostic, Report};
use crate::files::RelPath;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people, with the lines in question
    Text,
    /// For scripts
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

impl Format {
    pub fn render(self, report: &Report) -> String {
        match self {
            Self::Text => text::render(report),
            Self::Json => json::render(report),
            Self::Sarif => sarif::render(report),
            Self::Github => github::render(report),
        }
    }
}

/// CI services want paths from the repository's root, which may lie above the project's.
struct RepositoryPaths(Option<RelPath>);

impl RepositoryPaths {
    fn of(report: &Report) -> Self {
        let top = report.root.ancestors().find(|folder| folder.join(".git").exists());
        Self(top.and_then(|top| RelPath::between(top, &report.root)))
    }

    fn path(&self, diagnostic: &Diagnostic) -> String {
        match &self.0 {
            Some(project) if Path::new(&diagnostic.path).is_relative() => format!("{project}/{}", diagnostic.path),
            _ => diagnostic.path.clone(),
        }
    }
}

fn message_and_help(diagnostic: &Diagnostic) -> String {
    match &diagnostic.help {
        Some(help) => format!("{}\nhelp: {}", visible(&diagnostic.message), visible(help)),
        None => visible(&diagnostic.message),
    }
}

/// `text` with each character that could hide text or steer a terminal written as its code.
fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if (c.is_control() && c != '\t') || super::prose::is_invisible(c) {
            shown += &format!("<U+{:04X}>", u32::from(c));
        } else {
            shown.push(c);
        }
    }
    shown
}
