use std::collections::HashSet;

use super::parsed::Parsed;
use super::wording::listed;
use crate::lint::{Finding, Rule, Severity};
use crate::spec::{Plan, Requirements};

pub static RULE: Rule = Rule {
    id: "spec/uncovered-requirement",
    severity: Severity::Warning,
    summary: "No task cites a requirement",
    explanation: "\
        A requirement that no task cites is given to no worker, and is easily left unbuilt. Add its id to the \
        `_Requirements:_` of the task that delivers it, or plan such a task.\n\n\
        In a plan written under the policy, each criterion must be cited. In any other, one citation covers its \
        whole requirement, and only `--pedantic` shows the rest. It is quiet too if it leaves out half of the \
        requirements, as a plan for one phase does. A plan that cites nothing is not checked.",
};

/// So few requirements may be overlooked, however short the spec is.
const MAX_OVERLOOKED: usize = 2;

pub fn check(plan: &Parsed<Plan>, parsed: &Parsed<Requirements>, findings: &mut Vec<Finding>) {
    let (plan, requirements) = (&plan.content, &parsed.content);
    let mut is_cited = vec![false; requirements.criteria.len()];
    for index in requirements.cited_indexes(plan.tasks.iter().flat_map(|task| &task.requirements)) {
        is_cited[index] = true;
    }
    if !is_cited.contains(&true) {
        return;
    }
    let help = "cite it in the `_Requirements:_` of the task that delivers it, or add such a task";
    let (mut uncited, mut left_out) = (Vec::new(), Vec::new());
    let mut seen_ids = HashSet::new();
    for requirement in requirements.requirements.iter().filter(|requirement| requirement.is_certain) {
        // No citation can reach a repeated number, which is `spec/duplicate-id`'s finding.
        if !seen_ids.insert(&requirement.id) {
            continue;
        }
        let missing: Vec<usize> = requirement.criteria.clone().filter(|index| !is_cited[*index]).collect();
        if missing.len() == requirement.criteria.len() {
            uncited.push(requirement);
        } else {
            left_out.extend(missing.into_iter().map(|index| &requirements.criteria[index]));
        }
    }
    // Nobody overlooks half of a spec. Such a plan is for one phase, or its finished tasks were taken out.
    let is_partial = uncited.len() > MAX_OVERLOOKED && 2 * uncited.len() >= requirements.requirements.len();
    for requirement in uncited {
        let finding = parsed.finding(&RULE, requirement.span, format!("no task cites requirement {}", requirement.id));
        findings.push(finding.help(help).caused_in_file_by("uncited").quiet_if(is_partial && !plan.follows_policy));
    }
    if let Some(first) = left_out.first() {
        let message = format!("no task cites {}", listed(left_out.iter().map(|criterion| &criterion.id)));
        findings.push(parsed.finding(&RULE, first.span, message).help(help).quiet_if(!plan.follows_policy));
    }
}
