use crate::support::{Project, tree};
use crate::{BEGIN, SKILL};

#[test]
fn a_plugin_is_exported_checked_and_kept_free_of_stale_files() {
    let project = Project::new();
    project.changes_nothing("export out --check", 1);
    project.add_skill("team-a").write("out/README.md", "mine\n").run("export out").succeeds();
    let has = |name: &str| project.tree().keys().any(|path| path.starts_with("out/") && path.contains(name));
    assert!(has("team-a") && has("marketplace.json"));
    project.changes_nothing("export out --check", 0);
    project.remove(".cf-gen/skills/team-a").changes_nothing("export out --check", 1).says("orphaned");
    project.run("export out").succeeds();
    assert!(!has("team-a") && has("README.md"));
    project.run("export out --target codex").succeeds();
    assert!(!has("marketplace.json"));
}

#[test]
fn it_never_overwrites_what_it_did_not_make() {
    let project = Project::installed("claude");
    project.write(&format!("out/{SKILL}"), "mine\n").changes_nothing("export out --target codex", 1).says(SKILL);
    project.changes_nothing("export . --target codex", 1).says("installed in this folder");
    project.changes_nothing("export .cf-gen/plugin", 2).says("another folder");
    project.changes_nothing("export missing/../.git/plugin", 2).says("another folder");
    project.changes_nothing("export AGENTS.md", 2).says("is a file");
}

#[test]
fn copied_files_are_taken_over_whatever_the_install_asks_for() {
    let source = Project::bare();
    source.run("export out --target codex").succeeds();
    assert!(source.read("out/AGENTS.md").starts_with(BEGIN));
    for (with_manifest, flags) in [(true, "--target codex,claude,gemini --lang ja"), (false, "--target codex")] {
        let (copy, fresh) = (Project::bare(), Project::bare());
        for (path, bytes) in tree(&source.path("out")) {
            if !path.ends_with('/') && (with_manifest || !path.starts_with(".cf-gen")) {
                copy.write(&path, bytes);
            }
        }
        copy.run(&format!("install {flags}")).succeeds();
        fresh.run(&format!("install {flags}")).succeeds();
        copy.has_tree(&fresh.tree());
    }
}
