//! Runs side by side, and the advice that they give together.

use serde_json::json;

use crate::fixture::*;
use crate::support::Project;

fn fail_as(project: &Project, feature: &str, packet: u32, class: &str) {
    script(
        project,
        &format!(
            "work claim {feature} {packet} --worker a
             work publish {feature} {packet} --status unresolved --reason 'did not fit'
             work reopen {feature} {packet} --class {class} --reason 'packed anew'"
        ),
    );
}

#[test]
fn a_remedy_is_named_once_enough_packets_of_a_tier_fail_alike() {
    let project = configured("telemetry: true");
    spec(&project, "notes", &["luna", "luna", "luna", "terra"]);
    spec(&project, "tags", &["luna"]);
    script(&project, "freeze notes\nfreeze tags");
    for packet in [1, 1, 2, 4] {
        fail_as(&project, "notes", packet, "PACKET_TOO_LARGE");
    }
    fail_as(&project, "notes", 3, "MISSING_CONTEXT");
    project.run("report").succeeds().never_says("remedy");

    fail_as(&project, "tags", 1, "PACKET_TOO_LARGE");
    project
        .run("report")
        .succeeds()
        .says("3 of 4 luna packets failed as PACKET_TOO_LARGE. The remedy: split the packet.");
    let advice = json!({"tier": "luna", "failure_class": "PACKET_TOO_LARGE", "packets_failed": 3, "packets_tried": 4, "remedy": "split the packet"});
    assert_eq!(project.run("report --json").json()["summary"]["advice"], json!([advice]));

    // Among many that went well, three are no pattern.
    dated(&project, "large", &["10:00"]);
    let done = (1..=9).map(|id| format!("- [x] {id}. Part\n  - _Tier: luna_\n"));
    project.write(".kiro/specs/large/tasks.md", done.collect::<String>());
    project.run("report").succeeds().never_says("remedy");
}

#[test]
fn an_earlier_report_stands_beside_the_features() {
    let earlier = configured("telemetry: true");
    spec(&earlier, "notes", &["luna"]);
    script(&earlier, "freeze notes");
    fail_as(&earlier, "notes", 1, "MISSING_CONTEXT");
    let saved = earlier.run("report --json").succeeds();

    let project = configured("");
    dated(&project, "notes", &["10:00", "10:42"]);
    project.write("big-packets.json", format!("\u{feff}{}", saved.stdout.replace('\n', "\r\n")));
    let report = project.run("report --compare big-packets.json --json").succeeds().json();
    assert_fields(&report["runs"][0], json!({"source": null, "first_evaluatable_build_sec": 2520.0}));
    assert_fields(&report["runs"][1], json!({"source": "big-packets", "packets": saved.json()["runs"][0]["packets"]}));
    project.run("report --compare big-packets.json").succeeds().says("notes (big-packets)").says("42m 00s");

    earlier.write("same.json", &saved.stdout);
    assert_eq!(earlier.run("report --compare same.json --json").succeeds().json()["summary"]["runs"], 1);
}

#[test]
fn a_file_that_is_no_report_is_refused_by_name() {
    let project = configured("");
    project.write("other.json", "{\"version\": 1,\n\"runs\": 3}").write("newer.json", r#"{"version": 2, "runs": {}}"#);
    project.run("report --compare other.json").exits(2).says("other.json:2: not a report");
    project.run("report --compare newer.json").exits(2).says("version 2").says("upgrade cf-gen");
    project.run("report --compare missing.json").exits(2).says("missing.json: cannot read");
}

#[test]
fn the_text_lines_up_whatever_the_names() {
    let project = configured("");
    dated(&project, "notes", &["10:00", "10:42", "11:05"]);
    dated(&project, "タグ付けの機能", &["12:00", "12:09"]);
    insta::assert_snapshot!(project.run("report").succeeds().stdout);
}
