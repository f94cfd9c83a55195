//! Asks each host which skills it has loaded.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use super::Host;
use super::host::NO_MODEL;
use crate::support::Project;

impl Host {
    /// The names as the host lists them, its own skills included. Fails if the host reports a load error.
    pub fn skills(self, project: &Project) -> Vec<String> {
        let listed = match self {
            Self::Codex => {
                let listing = codex_skills(project);
                assert_eq!(listing["errors"], json!([]));
                listing["skills"].clone()
            }
            Self::Claude => Self::claude_start_up(project)["skills"].clone(),
            Self::Copilot => {
                self.run(project, &["skill", "list", "--json"]).succeeds().never_says("failed to load").json()
            }
            Self::OpenCode => self.run(project, &["debug", "skill"]).succeeds().json(),
            Self::Gemini => {
                let run = self.run(project, &["skills", "list"]).succeeds();
                let output = run.never_says("Agent loading error").never_says("conflict detected").output();
                output.lines().filter_map(|line| line.strip_suffix(" [Enabled]")).collect()
            }
        };
        let names = listed.as_array().unwrap_or_else(|| panic!("not a list: {listed}")).iter();
        names.map(|skill| skill.get("name").unwrap_or(skill).as_str().unwrap().to_owned()).collect()
    }

    /// Claude Code's `init` event, which lists its skills.
    fn claude_start_up(project: &Project) -> Value {
        let run =
            Self::Claude.run(project, &["-p", "/usage", "--output-format", "stream-json", "--verbose"]).succeeds();
        let mut events = run.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        events.find(|event| event["subtype"] == "init").unwrap_or_else(|| panic!("no init event:\n{}", run.output()))
    }
}

/// Only the app server tells of skills that failed to load.
fn codex_skills(project: &Project) -> Value {
    let mut command = Host::Codex.command(project, NO_MODEL);
    command.arg("app-server").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = command.spawn().unwrap();
    let mut replies = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut stdin = server.stdin.take().unwrap();
    let mut send = |message: Value| {
        writeln!(stdin, "{message}").unwrap();
        let id = message.get("id")?;
        let mut replies = replies.by_ref().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        replies.find(|reply| reply["id"] == *id)
    };
    send(json!({"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}}));
    send(json!({"method": "initialized"}));
    let reply = send(json!({"id": 2, "method": "skills/list", "params": {"cwds": [project.root]}}));
    drop(stdin);
    server.wait().unwrap();
    reply.expect("the app server ended without an answer")["result"]["data"][0].clone()
}
