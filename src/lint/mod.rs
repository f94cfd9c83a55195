//! The linter: finds a project's prompts and specs, runs the rules on them, and shapes the findings.

mod discover;
mod document;
mod engine;
mod finding;
mod rule;
mod rules;
mod workspace;

use document::{Document, Kind, SpecFolder};
pub use engine::run;
use finding::{Finding, Span};
use rule::{Check, Family};
pub use rule::{Rule, Severity};
use workspace::Workspace;
