//! The workflow: one state machine per feature, and the claims that span them.

pub mod claims;
pub mod events;
mod run_dir;
mod stage;
pub mod state;
mod stored;
pub mod watch;

pub use run_dir::RunDir;
pub use stage::Stage;
