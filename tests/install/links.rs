use std::fs;

use crate::support::{Project, tree};
use crate::{BEGIN, SKILL};

#[test]
fn links_inside_the_project_are_written_once_and_stay_links() {
    let project = Project::new();
    project.write("AGENTS.md", "mine\n").link("CLAUDE.md", "AGENTS.md").link(".claude/skills", "../.agents/skills");
    let before = project.tree();
    project.run("install --target codex,claude").succeeds();
    let text = project.read("CLAUDE.md");
    assert!(text.matches(BEGIN).count() == 1 && !text.contains("@./AGENTS.md"), "{text}");
    assert!(project.path("CLAUDE.md").is_symlink() && project.path(".claude/skills").is_symlink());
    project.changes_nothing("generate --check", 0);
    project.run("uninstall").succeeds();
    project.has_tree(&before);
}

#[test]
fn a_folder_may_become_a_link_later() {
    let project = Project::installed("codex,claude");
    project.remove(".claude/skills").link(".claude/skills", "../.agents/skills").run("generate").succeeds();
    assert!(project.exists(SKILL));
    project.changes_nothing("generate --check", 0);
}

#[test]
fn nothing_is_written_through_a_link_that_leaves_the_project() {
    for (link, target) in
        [(".agents", ""), ("AGENTS.md", "new.md"), (".kiro", ""), (".cf-gen", ""), ("cf-gen.yaml", "c")]
    {
        let project = Project::new();
        let before = project.link(link, project.home().join(target)).tree();
        let run = project.run("install --target codex --force").exits(1).says(link);
        assert_eq!(run.output().matches("outside the project").count(), 1, "{}", run.output());
        project.has_tree(&before);
        assert!(tree(&project.home()).is_empty());
    }
}

#[test]
fn nothing_is_deleted_through_one() {
    let project = Project::installed("codex");
    let outside = project.home().join("agents");
    fs::rename(project.path(".codex/agents"), &outside).unwrap();
    let before = tree(&outside);
    project.link(".codex/agents", &outside).run("uninstall --force").succeeds().says("left alone");
    assert_eq!(tree(&outside), before);
}

#[test]
fn loops_and_links_to_the_wrong_file_are_refused() {
    let install = "install --target claude,gemini --hooks";
    Project::new()
        .link("AGENTS.md", "CLAUDE.md")
        .link("CLAUDE.md", "AGENTS.md")
        .changes_nothing(install, 1)
        .says("loop");
    Project::new().link("AGENTS.md", "cf-gen.yaml").changes_nothing(install, 1).says("cf-gen's sources");
    let project = Project::new();
    project.link(".gemini/settings.json", "../.claude/settings.json").changes_nothing(install, 1).says("same file");
}
