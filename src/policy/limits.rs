//! The policy's numbers.

use std::num::NonZeroU16;

use serde::{Deserialize, Serialize};

use super::builtin;

/// The numbers that prompts state, `lint` compares with and the flow enforces.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Failed fixes of one failure before the breaker trips.
    pub fix_attempts: NonZeroU16,
    /// Rejections in a row before a packet goes to the debugger or the parent.
    pub review_rejections: NonZeroU16,
    /// Workers that may run at once.
    pub workers: NonZeroU16,
    /// Minutes in which a human must be able to start evaluating.
    pub evaluation_minutes: NonZeroU16,
}

impl Default for Limits {
    fn default() -> Self {
        // `Limits` cannot read its own defaults, since `serde(default)` would ask for them first.
        #[derive(Deserialize)]
        #[serde(remote = "Limits")]
        struct Complete {
            fix_attempts: NonZeroU16,
            review_rejections: NonZeroU16,
            workers: NonZeroU16,
            evaluation_minutes: NonZeroU16,
        }

        #[derive(Deserialize)]
        struct Defaults(#[serde(with = "Complete")] Limits);

        builtin::data::<Defaults>("data/limits.yaml").0
    }
}
