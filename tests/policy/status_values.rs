use crate::support::Project;
use crate::{findings, places_in_memory};

#[test]
fn a_value_outside_the_set_is_named_with_the_set() {
    let project = Project::bare();
    project.write("AGENTS.md", "```md\n## Review Verdict\n- VERDICT: APPROVED | MAYBE\n```\n");
    let found = findings(&project).remove(0);
    assert_eq!((found.rule.as_str(), found.line, found.column), ("status-value", 3, 23));
    assert_eq!(found.message, "`MAYBE` is no VERDICT of a Review Verdict; the policy has APPROVED, REJECTED");
}

#[test]
fn the_title_decides_which_set_a_shared_key_has() {
    let values = "- STATUS: VERIFIED | BLOCKED\n";
    assert_eq!(places_in_memory(format!("## Status Report\n{values}")), ["2:11 status-value"]);
    assert_eq!(places_in_memory(format!("## Verification Result\n{values}")), ["2:22 status-value"]);
    assert_eq!(places_in_memory("RESULT:\n- Work Item:\n- Status: DONE / PARTIAL\n"), ["3:18 status-value"]);
}

#[test]
fn values_are_found_however_they_are_written() {
    for line in [
        "- VERDICT: PASS",
        "- VERDICT: APPROVED | MAYBE",
        "- **VERDICT:** `APPROVED`, `REJECTED` or `MAYBE`",
        "* VERDICT：ＡＰＰＲＯＶＥＤ｜MAYBE",
        "1. VERDICT: <APPROVED/MAYBE> (pick one)",
        "End with `- VERDICT: APPROVED | MAYBE`.",
    ] {
        assert_eq!(places_in_memory(line).len(), 1, "{line}");
    }
}

#[test]
fn other_statuses_and_free_text_are_left_alone() {
    for text in [
        "- STATUS: DRAFT | FINAL",
        "Status: DONE | WIP",
        "## Review Verdict\n- VERDICT: <your decision>",
        "FINAL VERDICT: PASS",
        "- `NEXT_ACTION: RETRY_TASK` なら続ける。報告の `FIX_PLAN`、`NOTES` を渡す",
        "## Review Verdict\n- VERDICT: REJECTED, with the reason below",
        "## Review Verdict\n- VERDICT: A single word",
        "## Validation Report\n- DECISION: GO | NO-GO | MANUAL_VERIFY_REQUIRED",
    ] {
        assert_eq!(places_in_memory(text), [""; 0], "{text}");
    }
}

#[test]
fn an_agent_outside_an_install_may_have_verdicts_of_its_own() {
    let agent = "## Review Verdict\nVERDICT: SHIP | HOLD\n";
    assert_eq!(findings(Project::bare().write(".claude/agents/grader.md", agent)), []);
}

#[test]
fn all_wrong_values_of_one_field_are_one_finding() {
    assert_eq!(places_in_memory("## Review Verdict\n- VERDICT: SHIP | HOLD\n"), ["2:12 status-value"]);
}
