//! One kind of order that contradicts the policy.

use crate::lint::Rule;
use crate::policy::{Limits, keyword_enum};

pub struct ConflictRule {
    pub rule: Rule,
    /// What the sentence does, and what the policy wants instead. May hold `{limit}`.
    pub message: &'static str,
    /// What `#` in its patterns must exceed.
    pub limit: Option<Limit>,
    /// How the words start that name a command or agent whose very job this is, as `dep` does in `bump-deps`.
    pub jobs: &'static [&'static str],
    /// The text of its file in `patterns/`.
    pub patterns: &'static str,
}

keyword_enum! {
    /// A key under `limits` in cf-gen.yaml.
    pub enum Limit ("limit") {
        FixAttempts = "fix_attempts",
        ReviewRejections = "review_rejections",
        Workers = "workers",
    }
}

impl ConflictRule {
    /// Its id without the family, which is also the name of its files.
    pub fn name(&self) -> &'static str {
        self.rule.id.trim_start_matches("policy/")
    }

    /// Whether the command or agent with this name is called in order to get this done.
    pub fn is_job_of(&self, name: &str) -> bool {
        let name = name.to_ascii_lowercase();
        name.split(['-', '_', '.']).any(|word| self.jobs.iter().any(|job| word.starts_with(job)))
    }

    /// The highest count that an order may name; 0 if this kind has no count.
    pub fn limit_in(&self, limits: &Limits) -> u32 {
        let limit = match self.limit {
            Some(Limit::FixAttempts) => limits.fix_attempts,
            Some(Limit::ReviewRejections) => limits.review_rejections,
            Some(Limit::Workers) => limits.workers,
            None => return 0,
        };
        limit.get().into()
    }
}
