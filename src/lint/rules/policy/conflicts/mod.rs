//! Orders that contradict the policy: a file for each kind, with the ways in which people word it.

mod always_delegate;
mod bulk_upgrade;
mod early_hardening;
mod endless_retry;
mod fake_success;
mod future_proofing;
mod highest_effort;
mod just_in_case;
mod layered_plan;
mod load_everything;
mod requirements_edit;
mod side_work;
mod style_rejection;
mod test_tampering;
mod too_many_retries;
mod too_many_review_rounds;
mod too_many_workers;

use rayon::prelude::*;

use super::prose::Prose;
use super::reader::{Order, Reader, Wordings};
use crate::lint::{Finding, Rule, Workspace};
use crate::policy::Limits;

pub const ALL: [&Conflict; 17] = [
    &always_delegate::CONFLICT,
    &bulk_upgrade::CONFLICT,
    &early_hardening::CONFLICT,
    &endless_retry::CONFLICT,
    &fake_success::CONFLICT,
    &future_proofing::CONFLICT,
    &highest_effort::CONFLICT,
    &just_in_case::CONFLICT,
    &layered_plan::CONFLICT,
    &load_everything::CONFLICT,
    &requirements_edit::CONFLICT,
    &side_work::CONFLICT,
    &style_rejection::CONFLICT,
    &test_tampering::CONFLICT,
    &too_many_retries::CONFLICT,
    &too_many_review_rounds::CONFLICT,
    &too_many_workers::CONFLICT,
];

pub struct Conflict {
    pub rule: Rule,
    /// What the sentence does, and what the policy wants instead. May hold `{limit}`.
    message: &'static str,
    /// What `#` in its patterns must exceed.
    limit: Option<Limit>,
    wordings: Wordings,
}

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "snake_case")]
enum Limit {
    FixAttempts,
    ReviewRejections,
    Workers,
}

impl Conflict {
    fn limit_in(&self, limits: &Limits) -> u32 {
        let limit = self.limit.map(|limit| match limit {
            Limit::FixAttempts => limits.fix_attempts,
            Limit::ReviewRejections => limits.review_rejections,
            Limit::Workers => limits.workers,
        });
        limit.map_or(0, |limit| limit.get().into())
    }
}

pub fn check(workspace: &Workspace, findings: &mut Vec<Finding>) {
    let documents = workspace.documents.iter().filter(|document| workspace.is_under_policy(document));
    let prompts: Vec<Prose> = documents.map(Prose::of).collect();
    if prompts.is_empty() {
        return;
    }
    let limits = &workspace.project.settings.limits;
    let kinds = ALL.map(|conflict| (&conflict.wordings, conflict.limit_in(limits)));
    let reader = Reader::new(include_str!("words.txt"), &kinds);
    let share = prompts.len().div_ceil(rayon::current_num_threads());
    findings.par_extend(prompts.par_chunks(share).flat_map_iter(|prompts| {
        let mut pass = reader.pass();
        prompts
            .iter()
            .flat_map(move |prose| pass.orders(&prose.text).into_iter().map(|order| report(prose, order, limits)))
    }));
}

fn report(prose: &Prose, order: Order, limits: &Limits) -> Finding {
    let conflict = ALL[order.kind];
    let message = conflict.message.replace("{limit}", &conflict.limit_in(limits).to_string());
    let span = prose.start + order.span.start..prose.start + order.span.end;
    let help = match conflict.limit {
        Some(limit) => format!("lower the number, or raise `limits.{limit}` in cf-gen.yaml"),
        None => "reword or delete the instruction; if it is only an example, put it in quotation marks".to_owned(),
    };
    Finding::new(&conflict.rule, prose.document, span, format!("this {message}")).help(help)
}
