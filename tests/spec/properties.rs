//! No text makes a parser panic, or a finding point outside its file.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::support::Project;

const SPECS_PER_CASE: usize = 40;
const FILES: [&str; 5] = ["requirements.md", "tasks.md", "quickstart.md", "handoff.md", "spec.json"];

#[rustfmt::skip]
const STARTS: &[&str] = &[
    "", "  ", "\t", "\u{3000}", "- ", "  - ", "1. ", "2. ", "１．", "1.1 ", "**", "# ", "### ", "```", "<!--", "-->", "---",
    "- [ ] 1. ", "- [x] 1.1 ", "- [ ] 1.2 (P) ", "  - [ ]* 2.1", "- [ ] 2. (P) ", "-［　］３", "### [x] T1", "3. [ ]", "- [ ] a -- ",
    "  - _Goal: ", "  - _Requirements: ", "  - _Depends: ", "  - _Writes: ", "  - _Tier：", "\\_Blocked:", "**Validates:",
    "### Requirement 1", "### 要件２", "## FR-1: ", "#### Acceptance Criteria", "## Start", "Mocks:", "```sh cf-verify",
    "### D-001", "- Type: ", "DEFERRED:", "- What: ", "## Specs", "## Implementation Notes",
    "## Task Dependency Graph\n```json\n{\"waves\":[{\"tasks\":[\"2\",1.1]},{\"tasks\":[\"1\",\"\",\"é\"]}]}\n```",
];

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "1", "1.1", "1.2", "2", "2.1", "0", "99999999", "99999999999999999999", "1.2.3.4.5.6.7.8.9", "R", "FR-", "All", "none",
    " ", " ", ", ", ", ", "、", "-", "–", ".", ":", "：", "_", "_", "*", "`", "\\", "(", ")", "（", "(P)", "[", "]", "[x]", "{", "}",
    "{{A}}", "src/", "**", "..", "a", " for ", " _Tier:", "Dependencies: ", "é", "İ", "語", "🙂", "\r", "\u{2028}", "\u{a0}",
];

fn text() -> impl Strategy<Value = String> {
    let line =
        (select(STARTS), vec(select(WORDS), 0..6)).prop_map(|(start, words)| format!("{start}{}", words.concat()));
    vec(line, 0..30).prop_map(|lines| lines.join("\n"))
}

proptest! {
    #![proptest_config(Config {
        cases: 16,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    })]

    #[test]
    fn any_text_is_read(specs in vec(text(), SPECS_PER_CASE)) {
        let project = Project::bare();
        for (index, text) in specs.iter().enumerate() {
            FILES.iter().for_each(|name| _ = project.write(&format!(".kiro/specs/s{index}/{name}"), text));
        }
        project.write(".kiro/steering/roadmap.md", specs.concat()).write(".kiro/deferred.md", specs.concat());

        let lint = project.run("lint --format json");
        prop_assert!(matches!(lint.code, Some(0 | 1)), "{}", lint.stderr);
        for finding in lint.json()["findings"].as_array().unwrap() {
            let text = project.read(finding["path"].as_str().unwrap());
            let lines = text.replace("\r\n", "\n").split(['\n', '\r']).count() as u64;
            prop_assert!((1..=lines).contains(&finding["line"].as_u64().unwrap()), "{finding}");
        }
        let status = project.run("status --json").succeeds().json();
        prop_assert_eq!(status["features"].as_array().unwrap().len(), SPECS_PER_CASE);
    }
}
