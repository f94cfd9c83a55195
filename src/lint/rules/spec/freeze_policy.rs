use super::Parsed;
use crate::lint::{Finding, Rule, Severity};
use crate::spec::Requirements;

pub static RULE: Rule = Rule {
    id: "spec/freeze-policy",
    severity: Severity::Warning,
    summary: "Requirements written under the policy have no Freeze Policy section",
    explanation: "\
        The section tells every agent that opens the file that it may report a problem with the requirements, and \
        may not change or reinterpret them. It is asked for once a task in tasks.md has `_Goal:_`.\n\n\
        End the file with `## Freeze Policy`, as the requirements template does. If the requirements are frozen, \
        open them first.",
};

pub fn check(requirements: &Parsed<Requirements>, findings: &mut Vec<Finding>) {
    if requirements.content.freeze_policy.is_none() {
        let finding = Finding::in_file(&RULE, &requirements.document.path, "no `## Freeze Policy` section");
        findings.push(finding.help("end the file with that section of the requirements template"));
    }
}
