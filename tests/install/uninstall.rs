use crate::support::Project;
use crate::{LOCK, SKILL, TEMPLATE};

#[test]
fn install_then_uninstall_leaves_the_tree_as_it_was() {
    let project = Project::new();
    project.write("AGENTS.md", "mine").write("CLAUDE.md", "").write(".gemini/settings.json", "{\"mine\": 1}");
    for folder in [".claude/skills", ".codex", ".kiro/specs"] {
        std::fs::create_dir_all(project.path(folder)).unwrap();
    }
    let before = project.tree();
    project.run("install --target codex,claude --hooks").succeeds();
    project.run("install --target copilot,gemini,opencode,cursor,windsurf,antigravity,kiro,qwen,agents").succeeds();
    project.changes_nothing("uninstall --dry-run", 0).says(&format!("remove  {SKILL}"));
    project.run("uninstall").succeeds();
    project.has_tree(&before);
    project.changes_nothing("uninstall", 0).says("Nothing");
}

#[test]
fn what_is_the_users_stays_and_is_named() {
    let project = Project::installed("codex");
    project.append("cf-gen.yaml", "# mine\n").run("install --target claude").succeeds();
    project.write(".kiro/specs/a/tasks.md", "- [ ] 1. A\n").write(".cf-gen/policy/freeze.md", "{% broken");
    project.append(SKILL, "mine\n").append(TEMPLATE, "mine\n");
    let run = project.run("uninstall").succeeds().says("Kept cf-gen.yaml").says("your specs").says("your overrides");
    run.says(&format!("Kept {SKILL}")).says(&format!("Kept {TEMPLATE}"));
    let files: Vec<_> = project.tree().into_keys().filter(|path| !path.ends_with('/')).collect();
    assert_eq!(files, [SKILL, ".cf-gen/policy/freeze.md", TEMPLATE, ".kiro/specs/a/tasks.md", "cf-gen.yaml"]);
}

#[test]
fn dropping_one_host_equals_never_having_had_it() {
    let project = Project::installed("codex,claude,copilot");
    project.changes_nothing("uninstall --target gemini", 2).says("not installed");
    project.run("uninstall --target claude,copilot").succeeds();
    project.has_tree(&Project::installed("codex").tree());
    project.run("uninstall --target codex").succeeds();
    project.has_tree(&Default::default());
}

#[test]
fn it_works_without_the_lock_or_without_the_configuration() {
    for (lost, left) in [(LOCK, vec!["AGENTS.md", "cf-gen.yaml"]), ("cf-gen.yaml", vec!["AGENTS.md"])] {
        let project = Project::new();
        project.write("AGENTS.md", "mine\n").run("install --target claude --hooks").succeeds();
        project.remove(lost).run("uninstall").succeeds();
        assert_eq!(project.tree().into_keys().collect::<Vec<_>>(), left);
        assert_eq!(project.read("AGENTS.md"), "mine\n");
    }
}

#[test]
fn the_base_of_a_deleted_override_goes_too() {
    let project = Project::installed("codex");
    project.run("eject freeze").succeeds();
    project.run("eject cf-reviewer").succeeds();
    project.remove(".cf-gen/agents").run("uninstall").succeeds();
    let files: Vec<_> = project.tree().into_keys().filter(|path| !path.ends_with('/')).collect();
    assert_eq!(files, [".cf-gen/base/policy/freeze.md", ".cf-gen/policy/freeze.md"]);
}

#[test]
fn a_broken_configuration_that_keeps_files_is_named() {
    let project = Project::installed("codex");
    project.append("cf-gen.yaml", &format!("keep: [{SKILL}]\nlimts: 1\n"));
    project.changes_nothing("uninstall", 2).says("unknown key `limts`");
}
