use crate::fixture::*;
use crate::support::{Project, Run};

const REOPEN: &str = "work reopen notes 2 --class MISSING_CONTEXT --reason";

/// Runs the lines of each side on a branch of its own, whatever they answer, and merges the two.
fn merged(project: Project, theirs: &[&str], ours: &[&str]) -> Project {
    project.commit().git(&["checkout", "-qb", "side"]);
    theirs.iter().for_each(|line| _ = project.run(line));
    project.commit().git(&["checkout", "-q", "main"]);
    ours.iter().for_each(|line| _ = project.run(line));
    project.commit();
    merge_side(&project);
    project
}

fn merge_side(project: &Project) {
    Run::of(project.program("git").args(["-c", "user.name=t", "-c", "user.email=t@example.com", "merge", "side"]));
}

fn repaired(project: Project, theirs: &[&str], ours: &[&str]) -> Project {
    let project = merged(project, theirs, ours);
    project.refused("status notes").says("cf-gen freeze notes --repair");
    project.ok("freeze notes --repair").says("Joined");
    project
}

fn fail(packet: &str, tried: &str) -> String {
    format!("work fail notes {packet} --failure red --tried {tried}")
}

/// One branch trips the breaker of 1.1, and the other that of 2.
fn conflicted() -> Project {
    let built = ["work claim notes 1.1 --worker w", "work publish notes 1.1 --status done --fact theirs"];
    merged(frozen(), &[&fail("2", "a"), &fail("2", "b"), built[0], built[1]], &[&fail("1.1", "a"), &fail("1.1", "b")])
}

#[test]
fn a_merge_conflict_is_refused_by_name_and_can_be_repaired() {
    for is_committed in [false, true] {
        let project = conflicted();
        if is_committed {
            project.commit();
        }
        for line in ["status notes", "work claim notes 1.2 --worker w", "freeze notes"] {
            project.refused(line).says("notes/flow.json:").says("cf-gen freeze notes --repair");
        }
        project.ok("freeze notes --repair").says("building");
        let packets = project.flow()["packets"].take();
        assert_eq!([&packets["1.1"]["stop"]["cause"], &packets["2"]["stop"]["cause"]], ["breaker", "breaker"]);
        assert_eq!(packets["1.1"]["facts"][0], "theirs");
        project.ok("freeze notes --repair").says("no conflict");
    }
}

#[test]
fn failed_fixes_of_both_sides_add_up() {
    let project = repaired(frozen(), &[&fail("2", "a")], &[&fail("2", "b")]);
    project.refused("work claim notes 2 --worker w").says("2 of 2 fixes of `red` failed");
}

#[test]
fn a_reopening_answers_only_the_stop_that_it_saw() {
    let (trip, reopen) = ([fail("2", "a"), fail("2", "b")], format!("{REOPEN} why"));
    let block = ["work claim notes 2 --worker w", "work publish notes 2 --status blocked --reason 'no key'"];
    let project = repaired(frozen(), &[&trip[0], &trip[1], &reopen], &block);
    project.refused("work claim notes 2 --worker w").says("stopped (blocked): no key");
    repaired(frozen(), &[&trip[0], &trip[1], &reopen], &[&trip[0], &trip[1]]).ok("work claim notes 2 --worker w");
}

/// Git merges these two without a conflict, and writes `reopens` twice.
#[test]
fn both_reopenings_are_kept_and_the_count_goes_on() {
    let project = frozen();
    project.trip("2");
    let project = repaired(project, &[&format!("{REOPEN} theirs"), &fail("2", "third")], &[&format!("{REOPEN} ours")]);
    let reopens = project.flow()["packets"]["2"]["reopens"].take();
    assert_eq!([&reopens[0]["reason"], &reopens[1]["reason"]], ["theirs", "ours"]);
    project.refused(&fail("2", "fourth")).says("2 of 2 fixes");
}

#[test]
fn a_second_merge_repeats_no_reopening() {
    let project = frozen();
    project.trip("2");
    let project = repaired(project, &[&format!("{REOPEN} theirs")], &[&format!("{REOPEN} ours")]);
    for branch in ["side", "main"] {
        project.commit().git(&["checkout", "-q", branch]);
        project.ok(&fail("2", branch));
    }
    merge_side(project.commit());
    project.ok("freeze notes --repair");
    assert_eq!(project.flow()["packets"]["2"]["reopens"].as_array().unwrap().len(), 2);
    project.refused("work claim notes 2 --worker w").says("2 of 2 fixes");
}

#[test]
fn a_later_remark_does_not_take_back_a_required_fix() {
    let [fix, remark] = ["REQUIRED_FIX", "NICE_TO_HAVE"].map(|class| format!("feedback notes --class {class} text"));
    repaired(evaluated(), &[&fix], &[&remark]).assert_stage("fixing");
}

#[test]
fn a_packet_that_is_given_twice_loses_nothing() {
    let project = frozen();
    project.ok(&fail("2", "a"));
    project.edit(FLOW, r#""packets": {"#, r#""packets": {"2": {"facts": ["kept"]},"#);
    project.refused("status notes").says("gives a key twice");
    project.ok("freeze notes --repair");
    project.ok("work next notes --id 2").says("- kept").says("red: a");
}
