//! Runs a real host in a test project, with a scripted model behind it.

mod host;
mod isolation;
mod mock;
mod script;
mod session;
mod skills;
mod wire;

pub use host::Host;
pub use script::{Step, create, dispatch, edit, shell};
pub use session::Session;
