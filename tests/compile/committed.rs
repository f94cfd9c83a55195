//! Files in this repository that cf-gen makes. `CF_GEN_UPDATE=1 cargo test` rewrites them.

use std::path::Path;

use serde_json::Value;

use crate::ALL_TARGETS;
use crate::support::{Project, REPOSITORY, assert_committed, is_updating};

fn listed(kind: &str) -> Vec<Value> {
    Project::bare().run(&format!("list {kind} --json")).succeeds().json()[kind].as_array().unwrap().clone()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Replaces the first table of `page` and keeps its prose.
fn assert_table(page: &str, table: &str) {
    let current = std::fs::read_to_string(Path::new(REPOSITORY).join(page)).unwrap();
    let first_table = regex::Regex::new(r"(?m)(^\|.*\n)+").unwrap();
    assert!(first_table.is_match(&current), "{page} has no table");
    assert_committed(page, &first_table.replace(&current, regex::NoExpand(table)));
}

#[test]
fn dist_is_current() {
    let project = Project::bare();
    let hosts = ALL_TARGETS.split(',').map(|target| (target, format!("--target {target}")));
    for (folder, flag) in hosts.chain([("plugin", String::new())]) {
        let mut export = project.command(&format!("export {flag} {}", if is_updating() { "" } else { "--check" }));
        crate::support::Run::of(export.arg(Path::new(REPOSITORY).join("dist").join(folder))).succeeds();
    }
    assert_committed("dist/cf-gen.schema.json", &project.run("schema").succeeds().stdout);
}

#[test]
fn the_repository_is_a_marketplace_for_the_plugin_in_dist() {
    let project = Project::bare();
    project.run("export out").succeeds();
    for manifest in [".claude-plugin/marketplace.json", ".agents/plugins/marketplace.json"] {
        let exported = project.read(&format!("out/{manifest}"));
        assert_committed(manifest, &exported.replace("./plugins/cf", "./dist/plugin/plugins/cf"));
    }
}

#[test]
fn the_fragment_table_is_current() {
    let mut table = "| Fragment | Says | Carried by |\n|---|---|---|\n".to_owned();
    for fragment in listed("fragments") {
        let carriers: Vec<_> =
            fragment["carried_by"].as_array().unwrap().iter().map(|name| format!("`{}`", text(name))).collect();
        table +=
            &format!("| `{}` | {} | {} |\n", text(&fragment["name"]), text(&fragment["summary"]), carriers.join(", "));
    }
    assert_table("docs/fragments.md", &table);
}

#[test]
fn the_host_table_is_current() {
    let mut table =
        "| Target | Host | Skills | Call | Memory | Agents | Luna, Terra, Sol | Effort | Hooks | Evidence |\n"
            .to_owned();
    table += &format!("|{}\n", "---|".repeat(10));
    let code = |value: &Value| value.as_str().map_or("none".to_owned(), |text| format!("`{text}`"));
    for host in listed("hosts") {
        let model = |tier: &Value| tier["model"].as_str().map_or("the session's".to_owned(), |id| format!("`{id}`"));
        let models: Vec<_> = host["tiers"].as_object().unwrap().values().map(model).collect();
        let cells = [
            code(&host["name"]),
            text(&host["summary"]).to_owned(),
            code(&host["skills"]),
            host["call"].as_str().map_or("by name".to_owned(), |prefix| format!("`{prefix}NAME`")),
            host["memory"].as_str().map_or("AGENTS.md".to_owned(), |file| format!("AGENTS.md, through {file}")),
            code(&host["agents"]),
            if models.is_empty() { "none".to_owned() } else { models.join(", ") },
            host["effort"].as_str().unwrap_or("none").replace('-', " "),
            code(&host["hooks"]),
            if host["tested"] == true { "run" } else { "documentation" }.to_owned(),
        ];
        table += &format!("| {} |\n", cells.join(" | "));
    }
    assert_table("docs/hosts.md", &table);
}
