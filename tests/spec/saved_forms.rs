//! A spec gives the same findings however it was saved.

use crate::{REQUIREMENTS, SEVEN_FIELDS, file, findings, plan};

#[test]
fn line_ends_marks_and_width_make_no_difference() {
    let tasks = format!(
        "- [x] 1. Keep notes\n{SEVEN_FIELDS}- [ ] 1.1 (P) Save\n  - _Requirements: 1.1, 1.9_\n  - _Writes: a.py, b.py_\n\
         - [ ] 1.2 (P) Load\n  - _Depends: 7, 8_\n  - _Writes: b.py_\n  - _Tier: mars_\n"
    );
    let files =
        [("requirements.md", REQUIREMENTS), ("tasks.md", &tasks), ("spec.json", "{\"approvals\":{\"tasks\":false}}\n")];
    let forms: [fn(&str) -> Vec<u8>; 7] = [
        |text| text.into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.replace('\n', "  \n").trim_end().into(),
        |text| text.replace(": ", "：").replace(", ", "，").replace("(P)", "（P）").into(),
    ];
    let results = forms.map(|save| {
        let project = plan("");
        files.iter().for_each(|(name, text)| _ = project.write(&file(name), save(text)));
        findings(&project)
    });
    assert_eq!(results[0].len(), 8, "{:#?}", results[0]);
    results.iter().for_each(|found| assert_eq!(found, &results[0]));
}

#[test]
fn a_tick_changes_one_byte_whatever_the_line_ends() {
    let tasks = "# Plan\r\n\r- [x] 1. Save\r- [ ] 2. Load\r\n- [ ] 3. Find\n";
    let project = plan(tasks);
    for command in ["freeze notes", "work claim notes 2 --worker parent", "work publish notes 2 --status done"] {
        project.run(command).succeeds();
    }
    assert_eq!(project.read(&file("tasks.md")), tasks.replace("[ ] 2", "[x] 2"));
}
