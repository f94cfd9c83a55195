//! `report` finds in a host's own logs exactly the tokens that the mock billed.

use serde_json::json;

use crate::harness::{Host, dispatch, edit, shell};
use crate::notes;
use crate::support::Project;

on_hosts!(totals_equal_the_bill: codex, claude);
fn totals_equal_the_bill(host: Host) {
    let project = Project::installed(host.id());
    project.write("cf-gen.yaml", format!("targets: [{}]\nhooks: true\ntelemetry: true\n", host.id()));
    project.run("generate").succeeds();
    notes::freeze(&project);
    let packet = |n| {
        [
            shell(&format!("cf-gen {}", notes::claim(n))),
            edit(&format!("src/{n}/code.txt"), "old", "new"),
            shell(&format!("cf-gen work publish notes 1.{n} --status done")),
        ]
    };
    let first = host.play(&project, &[dispatch("cf-luna", Some("high"), packet(1)), dispatch("cf-reviewer", None, [])]);
    let second = host.play(&project, &[dispatch("cf-luna", Some("medium"), packet(2))]);
    assert_eq!(project.run("status notes --json").json()["features"][0]["tasks"]["done"], 2);
    assert_eq!(notes::events(&project, "AGENT_SPAWN").len(), 3);

    // The same user's work in another project lands in the same logs.
    let elsewhere = Project { root: project.sandbox.path().join("elsewhere"), sandbox: project.sandbox };
    std::fs::create_dir(&elsewhere.root).unwrap();
    elsewhere.git(&["init", "-q"]);
    host.play(&elsewhere, &[]);
    let project = Project { root: project.root, sandbox: elsewhere.sandbox };

    let logs = project.home().join(if host == Host::Codex { ".codex/sessions" } else { ".claude/projects" });
    let report = project.run(&format!("report notes --usage '{}' --json", logs.display())).succeeds().json();
    let (tokens, first, second) = (&report["runs"][0]["tokens"], first.billed(), second.billed());
    assert_eq!(
        [&tokens["input"], &tokens["output"]],
        [&json!(first.input + second.input), &json!(first.output + second.output)]
    );
}
