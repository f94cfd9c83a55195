//! What the flow makes of a plan: which packets may start, what they quote, and how they are ticked.

use std::fs;

use crate::{file, plan, spec};

/// Those of `ids` that can be claimed now.
fn ready<'a>(tasks: &str, ids: &[&'a str]) -> Vec<&'a str> {
    let project = plan(tasks);
    project.run("freeze notes").succeeds();
    let can_claim = |id: &&str| {
        let is_claimed = project.run(&format!("work claim notes {id} --worker one")).code == Some(0);
        is_claimed && project.run(&format!("work release notes {id}")).code == Some(0)
    };
    ids.iter().copied().filter(can_claim).collect()
}

#[test]
fn packets_wait_by_their_place() {
    let tasks = "- [x] 1. a\n- [ ]* 2. optional\n- [ ] 3. b\n- [ ] 4. c\n- [ ] 5. (P) d\n- [ ] 5.1 e\n- [ ] 5.2 f\n\
                 - [ ] 6. (P) g\n  - _Depends: 2_\n- [ ] 7. (P) h\n  - _Depends: 1_\n";
    assert_eq!(ready(tasks, &["2", "3", "4", "5", "5.1", "5.2", "6", "7"]), ["2", "3", "5.1", "7"]);
}

#[test]
fn waves_replace_the_order_of_the_file() {
    let tasks = "- [ ] 1. a\n- [ ] 2. b\n- [ ] 3. c\n- [ ] 4. in no wave\n## Task Dependency Graph\n```json\n\
                 {\"waves\": [{\"id\": 0, \"tasks\": [\"2\", \"3\"]}, {\"id\": 1, \"tasks\": [\"1\"]}]}\n```\n";
    assert_eq!(ready(tasks, &["1", "2", "3", "4"]), ["2", "3"]);
}

#[test]
fn a_packet_quotes_whole_criteria_and_its_own_lines() {
    let requirements =
        "### FR-1: Save\n1. The app\nshall save.\n   - at once\n2. Uncited.\n### FR-2: Speed\nUnder a second.\n";
    let tasks = "- [ ] 1. Slice\n  - [ ] 1.1 A wrapped\n    title\n    - own step\n  - _Requirements: 1.1, FR-2_\n\nClosing words.\n";
    let project = spec(requirements, tasks);
    project.run("freeze notes").succeeds();
    let packet = project.run("work next notes").succeeds().never_says("Uncited").never_says("Closing words");
    packet
        .says("A wrapped title")
        .says("own step")
        .says("The app shall save.")
        .says("- at once")
        .says("Under a second.");
}

#[test]
fn a_tick_changes_only_the_inside_of_its_box() {
    let forms: [fn(&str) -> Vec<u8>; 2] =
        [|text| text.into(), |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect()];
    for save in forms {
        let tasks = |mark: &str| save(&format!("\u{feff}# 計画 [ ]\r\n\n- ［{mark}］ 1. 保存 [ ]\r\n- [ ] 2. b"));
        let project = plan("");
        project.write(&file("tasks.md"), tasks("　"));
        for command in ["freeze notes", "work claim notes 1 --worker parent", "work publish notes 1 --status done"] {
            project.run(command).succeeds();
        }
        assert_eq!(fs::read(project.path(&file("tasks.md"))).unwrap(), tasks("x"));
    }
}
