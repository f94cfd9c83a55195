use crate::configured;
use crate::support::Project;

#[test]
fn a_bad_setting_is_named_with_its_line_and_nothing_is_written() {
    let deep = format!("vars: {}", "[".repeat(100_000));
    let aliases = format!("vars:\n  a: &a [x, x]\n  b: [{}]", ["*a"; 50].join(", "));
    let cases = [
        "targets: [codex]\nlimts: {}",
        "targets: [codex]\nlimits:\n  fix_atempts: 3",
        "targets: [codex]\nlimits: {workers: 0}",
        "targets:\n  - codex\n  - cluade",
        "targets: []",
        "",
        "targets: [codex]\ntiers:\n  codex:\n    lunar: gpt-6-luna",
        "targets: [codex]\ntiers:\n  codex:\n    luna:\n      effort: hihg",
        "targets: [codex]\nroles: {reviewer: terra-hi}",
        "targets: [codex]\nlanguage: jp",
        "targets: [codex]\nkiro_dir: ../specs",
        "targets: [codex]\nkiro_dir: .git/kiro",
        "targets: [codex]\nextends: [nowhere]",
        "targets: [codex]\ntargets: [claude]",
        "targets： [codex]\nlanguage: ja",
        "targets: codex",
        "targets: [codex]\nhooks:",
        "targets: [codex]\nlimits: 3",
        "targets: [codex]\nlimits:\n\tworkers: 2",
        "targets: [codex]\nkiro_dir: ~/specs",
        "targets: [codex]\n<<<<<<< HEAD\nlanguage: ja\n=======\nlanguage: de\n>>>>>>> other",
        "version: 2\ntargets: [codex]\nnew_key: 1",
        &deep,
        &aliases,
    ];
    let project = Project::new();
    let messages = cases.map(|yaml| {
        let run = project.write("cf-gen.yaml", yaml).run("generate").exits(2);
        assert_eq!(project.tree().len(), 1, "{yaml}");
        run.stderr
    });
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn a_configuration_as_people_save_it_gives_the_same_project() {
    let mut clean = configured("targets: [codex]\nroles: {reviewer: sol-high}\n").tree();
    let typed =
        "\u{feff}# ours\r\n\r\ntargets: [Codex, codex]\r\nlimits:\r\n  # workers: 2\r\nroles: {reviewer: Sol High}\r\n";
    let mut saved = configured(typed).tree();
    clean.remove("cf-gen.yaml");
    saved.remove("cf-gen.yaml");
    assert!(clean == saved);
}

#[test]
fn the_project_is_found_from_a_subfolder_but_not_across_the_git_root() {
    let project = Project::installed("codex");
    project.write("src/deep/a.txt", "").run("-C src/deep generate --check").succeeds();
    project.git(&["init", "-q", "src"]);
    project.run("-C src/deep generate --check").exits(2).says("cf-gen install");
}

#[test]
fn completions_know_the_commands() {
    let project = Project::bare();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        project.run(&format!("completions {shell}")).succeeds().says("uninstall").says("verdict");
    }
}

#[test]
fn a_closed_pipe_is_not_a_crash() {
    let project = Project::bare();
    for line in ["list", "completions zsh", "schema"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(crate::support::Run::of(project.command(line).stdout(writer)).succeeds().stderr, "");
    }
}
