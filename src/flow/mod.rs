//! The workflow: one state machine per feature, and the claims that span them.
//!
//! A [`Board`] reads a feature. A command changes one through a `Session`, which holds the project's mutex.

mod board;
pub mod claims;
mod edited_file;
pub mod events;
pub mod feedback;
pub mod freeze;
pub mod gate;
pub mod git;
mod input;
pub mod ledger;
mod next_step;
mod numbering;
pub mod repair;
mod run_dir;
mod scope;
mod session;
mod snapshot;
mod stage;
pub mod state;
pub mod status;
pub mod stored;
pub mod watch;
pub mod work;

pub use board::Board;
pub use input::{Evidence, Note, WorkerName};
pub use run_dir::RunDir;
pub use stage::Stage;

/// What a command has to tell, once it has done its work.
#[derive(Debug, Default)]
pub struct Reply {
    pub text: String,
    pub warnings: Vec<String>,
    /// The step that comes next.
    pub next: String,
}

impl Reply {
    fn new(text: impl Into<String>, next: impl Into<String>) -> Self {
        Self { text: text.into(), warnings: Vec::new(), next: next.into() }
    }

    fn warning(mut self, warnings: impl IntoIterator<Item = String>) -> Self {
        self.warnings.extend(warnings);
        self
    }
}

/// `a, b, c and 4 more`: a message stays short, however long the list.
fn some_of<T: std::fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 10;
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(SHOWN).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
