//! What a project asks for: its settings, its hosts and its layers of template sources.

mod host;
mod links;
pub mod lint;
pub mod prices;
mod project;
mod settings;
mod sources;
mod tiers;

pub use host::{AgentFormat, AgentSupport, EffortControl, Target};
pub use links::{AGENTS_MD, Links};
pub use project::{CONFIG_FILE, Project, STATE_DIR, git_root};
pub use settings::Settings;
pub use sources::{Layer, Source, Sources, Stack};
pub use tiers::Model;
