//! The team's banned and required patterns.

use crate::findings;
use crate::support::Project;

fn reports(project: &Project, lint: &str) -> Vec<String> {
    project.write("cf-gen.yaml", format!("targets: [codex]\nlint: {lint}\n"));
    let findings = findings(project).into_iter();
    findings.map(|found| format!("{}:{}:{} {}", found.path, found.line, found.column, found.message)).collect()
}

#[test]
fn a_banned_pattern_is_found_in_every_prompt_or_in_its_files() {
    let project = Project::bare();
    project.write("AGENTS.md", "Never\r\nrun Git Push --force.\r\n").write(".kiro/specs/a/design.md", "git push -f\n");
    project.write(".agents/skills/deploy/SKILL.md", "```\ngit push -f\n```\n");
    assert_eq!(
        reports(&project, "{banned: [{pattern: 'git push -+f', message: no forced pushes}]}"),
        [".agents/skills/deploy/SKILL.md:2:1 no forced pushes", "AGENTS.md:2:5 no forced pushes"]
    );
    assert_eq!(
        reports(&project, "{banned: [{pattern: push, files: [design.md]}]}"),
        [".kiro/specs/a/design.md:1:5 this matches the banned pattern `push`"]
    );
}

#[test]
fn each_of_its_files_must_hold_a_required_pattern() {
    let project = Project::bare();
    project
        .write(".kiro/steering/a.md", "# A\nOwner: web\n")
        .write(".kiro/steering/b.md", "# B\n")
        .write("AGENTS.md", "");
    assert_eq!(
        reports(&project, "{required: [{pattern: '^owner:', files: [.kiro/steering]}]}"),
        [".kiro/steering/b.md:1:1 nothing matches the required `^owner:`"]
    );
}
