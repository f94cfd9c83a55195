//! Parsers for specs and for the records that agents write. None fails, and only [`Feature`] touches the disk.
//!
//! Each takes [`Text::content`](crate::files::Text), and its spans point into that.

mod document;
mod feature;
mod id;
mod ledger;
mod metadata;
mod path_list;
mod record;
mod reference;
mod requirements;
mod roadmap;
mod syntax;
mod tasks;
mod writes;

pub use document::{Document, DocumentKind, VerifyScript};
pub use feature::{Feature, right_case};
pub use ledger::{DeferredItem, LEDGER_FILE, Ledger};
pub use metadata::Metadata;
pub use record::{Entry, records};
pub use reference::Target;
pub use requirements::{Requirements, Resolution};
pub use roadmap::Roadmap;
pub use syntax::{Span, placeholders, prose_lines, says_none};
pub use tasks::{Edges, Plan, Schedule, Task, TaskField, TaskForm, TaskState};
pub use writes::{WriteGlob, Writes};
