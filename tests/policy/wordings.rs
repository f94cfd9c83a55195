//! What the conflict rules report. The wordings in `wordings/` are checked in process, beside the patterns.

use crate::support::Project;
use crate::{findings, places, places_in_memory};

/// The rules are never tuned on `unseen.tsv`, so that it measures recall.
#[test]
fn the_manual_states_the_score_on_unseen_wordings() {
    let project = Project::bare();
    let rows: Vec<_> = include_str!("unseen.tsv").lines().map(|row| row.split_once('\t').unwrap()).collect();
    let path = |index: usize| format!(".kiro/steering/{index}.md");
    for (index, (_, wording)) in rows.iter().enumerate() {
        project.write(&path(index), format!("{wording}\n"));
    }
    let findings = findings(&project);
    let (harmless, conflicts): (Vec<_>, Vec<_>) = (0..rows.len()).partition(|&index| rows[index].0 == "harmless");
    let flagged = |set: &[usize]| set.iter().filter(|&&at| findings.iter().any(|found| found.path == path(at))).count();
    assert!(flagged(&conflicts) * 100 >= conflicts.len() * 80, "under 80% of the conflicts are found");
    assert!(flagged(&harmless) * 100 <= harmless.len() * 3, "over 3% of the harmless lines are flagged");
    for (heading, set) in [("Conflicts found", conflicts), ("Harmless lines flagged", harmless)] {
        let row = format!("| {heading} | {} of {} ", flagged(&set), set.len());
        assert!(include_str!("../../docs/policy-rules.md").contains(&row), "{row}");
    }
}

/// The rows of the table in docs/policy-rules.md whose header starts so, as cells.
fn manual_table(header: &str) -> Vec<Vec<&'static str>> {
    let lines = include_str!("../../docs/policy-rules.md").lines().skip_while(|line| !line.starts_with(header));
    let rows = lines.skip(2).take_while(|line| line.starts_with('|'));
    let rows: Vec<Vec<_>> = rows.map(|row| row.trim_matches(['|', ' ']).split(" | ").collect()).collect();
    assert!(!rows.is_empty(), "{header}");
    rows
}

/// New weights must not silence an example.
#[test]
fn each_conflict_in_the_manual_is_shown() {
    let mut examples = Vec::new();
    for row in manual_table("| `policy/…` | Flags an order") {
        let order = row[1].split(" (above").next().unwrap();
        examples.push((format!("# Notes\n\n- {order}\n"), row[0]));
    }
    for row in manual_table("| Below |") {
        let title = row[0].split('`').nth(1).unwrap();
        let bullet = if row[1].starts_with(char::is_numeric) { "" } else { "- " };
        examples.push((format!("{title}\n\n{bullet}{}\n", row[1]), row[2]));
    }
    let is_shown =
        |text: &str, rule: &str| places_in_memory(text).iter().any(|it| it.ends_with(rule.trim_matches('`')));
    examples.retain(|(text, rule)| !is_shown(text, rule));
    assert_eq!(examples, []);
}

#[test]
fn a_finding_shows_the_pattern_that_fired() {
    let project = Project::bare();
    project.write("AGENTS.md", "Consider extensibility.\n");
    project.run("lint").says("(pattern: `![consider] + [extensibility]`)");
}

const COUNTS: &str = "Try up to 4 fixes.\n\nAllow five review rounds.\n\nサブエージェントを６体起動する。\n";

fn with_limits(limits: &str) -> Project {
    let project = Project::bare();
    project.write("cf-gen.yaml", format!("targets: [codex]\nlimits: {{{limits}}}\n")).write("AGENTS.md", COUNTS);
    project
}

#[test]
fn counts_are_compared_with_the_configured_limits() {
    let all = ["1:1 too-many-retries", "3:1 too-many-review-rounds", "5:1 too-many-workers"];
    assert_eq!(places_in_memory(COUNTS), all);
    assert_eq!(places(&with_limits("fix_attempts: 3, review_rejections: 4, workers: 5")), all);
    assert_eq!(places(&with_limits("fix_attempts: 4, review_rejections: 4, workers: 6")), [all[1]]);
    assert_eq!(places(&with_limits("fix_attempts: 4, review_rejections: 5, workers: 6")), [""; 0]);
}

#[test]
fn a_finding_is_a_warning_that_says_what_the_policy_wants() {
    let found = findings(&with_limits("fix_attempts: 3")).remove(0);
    assert_eq!(found.severity, "warning");
    assert_eq!(found.message, "this allows too many fix attempts; the policy stops at 3 and escalates");
}

#[test]
fn a_fresh_install_agrees_with_its_own_policy_at_any_limits() {
    let targets = "codex, claude, copilot, gemini, opencode, cursor, windsurf, antigravity, kiro, qwen, agents";
    for (fixes, rejections, workers, language) in [(1, 1, 1, "en"), (2, 2, 3, "ja"), (9, 1, 2, "en"), (1, 7, 12, "en")]
    {
        let project = Project::new();
        let limits = format!("fix_attempts: {fixes}, review_rejections: {rejections}, workers: {workers}");
        project.write("cf-gen.yaml", format!("targets: [{targets}]\nlanguage: {language}\nlimits: {{{limits}}}\n"));
        project.run("generate").succeeds();
        assert_eq!(findings(&project), [], "{limits}");
    }
}
