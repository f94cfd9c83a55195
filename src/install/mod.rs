//! Writing into a project: outputs, lock and disk make a [`Plan`], which is shown, checked or applied.

mod adopt;
mod apply;
mod block;
mod config_text;
mod conflict;
pub mod doctor;
mod draft;
mod edit;
mod export;
mod generate;
mod journal;
mod json;
mod lock;
mod overrides;
mod owned;
mod place;
mod plan;
mod setup;
mod uninstall;
mod watch;
mod why;

pub use adopt::{ADOPTED_DIR, Survey, is_stock_cc_sdd};
pub use apply::FolderGuard;
pub use conflict::{Conflict, Note};
pub use draft::{Change, Reason};
pub use edit::HandEdit;
pub use export::Export;
pub use generate::{installed_project, plan, plan_for};
pub use lock::LOCK_FILE;
pub use overrides::{behind, eject};
pub use owned::generated_part;
pub use plan::{Mode, Plan};
pub use setup::{Installation, Request, detect_targets, install, names_targets};
pub use uninstall::uninstall;
pub use watch::Watch;
pub use why::{Provenance, why};
