//! `--html`: a page that stands alone, and never takes the place of another file.

use serde_json::json;

use crate::fixture::*;
use crate::logs::*;

#[test]
fn names_stay_text_and_the_page_loads_nothing() {
    const HOSTILE: &str = "\"'><script>alert(1)</script>{{ 6 * 7 }}\u{1b}[2J";
    let project = configured("prices: {other: {input: 1, output: 1}}");
    dated(&project, "notes", &["10:00", "11:00"]);
    let claim = json!({"version": 1, "time": at("10:15"), "event": "WORK_CLAIM", "packet": HOSTILE, "worker": HOSTILE, "tier": "sol"});
    project.write(EVENTS, lines_of(&[claim]));
    save(
        &project,
        "codex.jsonl",
        &[codex_session(&project.root, None), codex_response("a", "10:01", HOSTILE, 1000, 50)],
    );
    let mut saved = project.run("report --usage ../home --json").succeeds().json();
    saved["runs"][0]["feature"] = json!(HOSTILE);
    project.write("saved.json", saved.to_string());

    project
        .run("report --usage ../home --compare saved.json --html out/report.html")
        .succeeds()
        .says("wrote out/report.html");
    let page = project.read("out/report.html");
    for expected in
        ["&lt;script&gt;alert(1)", "{{ 6 * 7 }}", "left:25.0%;width:75.0%", "1,050", "prefers-color-scheme: dark"]
    {
        assert!(page.contains(expected), "{expected}");
    }
    for unwanted in ["<script", "\"'>", "src=", "href=", "url(", "@import", "http:", "https:"] {
        assert!(!page.contains(unwanted), "{unwanted}");
    }
    let mut in_colour = project.command("report --usage ../home --compare saved.json");
    crate::support::Run::of(in_colour.env("CLICOLOR_FORCE", "1")).succeeds().says("alert(1)").never_says("\u{1b}[2J");
}

#[test]
fn only_an_earlier_report_is_overwritten() {
    let project = configured("");
    project.run("report --html report.html").succeeds();
    dated(&project, "notes", &["10:00"]);
    project.write("report.html", format!("\u{feff}{}", project.read("report.html").replace('\n', "\r\n")));
    let report = project.run("report --html report.html --json").succeeds().json();
    assert_eq!(report["runs"][0]["feature"], "notes");
    assert!(project.read("report.html").contains("notes"));

    project.write("index.html", "<!doctype html>\n<p>cf-gen report</p>\n").write("empty.html", "");
    let before = project.tree();
    for taken in ["index.html", "empty.html", ".kiro"] {
        project.run(&format!("report --html {taken}")).exits(1).says(&format!("{taken}: exists, and is not a report"));
    }
    assert_eq!(project.tree(), before);
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_to_a_report() {
    let project = configured("");
    project.run("report --html real.html").succeeds();
    project.link("report.html", "real.html").link("config.html", "cf-gen.yaml").link("dangling.html", "nowhere");
    dated(&project, "notes", &["10:00"]);
    project.run("report --html report.html").succeeds();
    assert!(project.path("report.html").is_symlink() && project.read("real.html").contains("notes"));
    project.run("report --html config.html").exits(1);
    project.run("report --html dangling.html").exits(1);
}
