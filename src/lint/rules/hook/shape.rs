use std::collections::HashSet;
use std::fmt::Display;

use jsonc_parser::ast::{Object, ObjectProp, Value};
use jsonc_parser::common::Ranged;

use super::file::{HookFile, Parts};
use crate::lint::loader::{HookLayout, lists};
use crate::lint::{Finding, Rule, Severity, Workspace};

pub static RULE: Rule = Rule {
    id: "hook/shape",
    severity: Severity::Error,
    summary: "A hook entry or a setting beside it is malformed",
    explanation: "\
Under `hooks`, each event has a list. For Claude Code, Codex, Gemini CLI and Qwen Code its entries are groups,
as in `{\"matcher\": \"Edit\", \"hooks\": [{\"type\": \"command\", \"command\": \"./guard\"}]}`. For Copilot and Cursor they
are the handlers themselves.

One malformed entry, or one setting of the wrong type, silently turns off every hook in a Claude Code settings
file. Codex voids a hooks.json that has any top-level key but `hooks` and `description`.",
};

pub fn check<'a>(
    file: &HookFile,
    root: &'a Value<'a>,
    workspace: &Workspace,
    findings: &mut Vec<Finding>,
) -> Parts<'a> {
    let mut reader = Reader { file, findings, parts: Parts::default() };
    if let Some(layout) = file.support.layout
        && let Some(settings) = reader.object(root, "the file")
    {
        for setting in settings.properties.iter().filter(|setting| !workspace.knows(setting.name.as_str())) {
            reader.setting(setting);
        }
        let events = settings.get("hooks").and_then(|hooks| reader.object(&hooks.value, "`hooks`"));
        let mut named = HashSet::new();
        for event in events.iter().flat_map(|events| &events.properties) {
            if !named.insert(event.name.as_str()) {
                let finding =
                    file.finding(&RULE, &event.name, "this event is given twice, and one of its lists is lost");
                reader.findings.push(finding.help("put all its entries in one list"));
            }
            reader.event(event, layout);
        }
    }
    reader.parts
}

struct Reader<'a, 'r> {
    file: &'r HookFile<'r>,
    findings: &'r mut Vec<Finding>,
    parts: Parts<'a>,
}

impl<'a> Reader<'a, '_> {
    fn setting(&mut self, setting: &ObjectProp) {
        let (key, support) = (setting.name.as_str(), self.file.support);
        if !support.only_keys.is_empty() && !lists(&support.only_keys, key) {
            self.report(
                &setting.name,
                format!("`{key}` cannot stand at the top, only `{}`", support.only_keys.join("` and `")),
            );
        } else if lists(&support.events, key) {
            let finding = self.file.finding(&RULE, &setting.name, format!("outside `hooks`, `{key}` never runs"));
            self.findings.push(finding.help("put the events in an object `hooks`"));
        }
        match (support.setting_types.get(key).map(String::as_str), &setting.value) {
            (None, _) | (Some("string"), Value::StringLit(_)) | (Some("object"), Value::Object(_)) => {}
            (Some(wanted), value) => self.report(value, format!("`{key}` must be a JSON {wanted}")),
        }
    }

    fn event(&mut self, event: &'a ObjectProp<'a>, layout: HookLayout) {
        self.parts.events.push(event);
        // What a newer event holds is not known.
        let events = &self.file.support.events;
        if !events.is_empty() && !lists(events, event.name.as_str()) {
            return;
        }
        for entry in self.list(&event.value, "an event's value") {
            let Some(object) = self.object(entry, "an entry") else { continue };
            match object.get("matcher").map(|matcher| &matcher.value) {
                Some(Value::StringLit(matcher)) => self.parts.matchers.push(matcher),
                Some(other) => self.report(other, "`matcher` must be a string"),
                None => {}
            }
            match (layout, object.get("hooks")) {
                (HookLayout::Flat, None) => self.handler(entry, layout),
                (_, Some(handlers)) => {
                    self.list(&handlers.value, "`hooks`").iter().for_each(|one| self.handler(one, layout))
                }
                (HookLayout::Grouped, None) => {
                    self.report(entry, "this entry needs a list `hooks` around its handlers")
                }
            }
        }
    }

    fn handler(&mut self, value: &'a Value<'a>, layout: HookLayout) {
        let Some(handler) = self.object(value, "a handler") else { return };
        let kind = handler.get_string("type").map(|kind| &*kind.value);
        let has_command = self.file.commands(handler).iter().any(|command| !command.value.trim().is_empty());
        if kind.is_none() && layout == HookLayout::Grouped {
            self.report(value, "this handler has no `type`, such as \"command\"");
        } else if kind.is_none_or(|kind| kind == "command") && !has_command {
            self.report(value, "this handler has no command");
        } else if kind == Some("prompt") && handler.get("prompt").is_none() {
            self.report(value, "this handler has no `prompt`");
        }
        if let Some(kind) = handler.get_string("type").filter(|kind| has_command && kind.value != "command") {
            self.report(kind, "a handler that runs a command needs the `type` \"command\"");
        }
        if let Some(timeout) = handler.get("timeout").filter(|timeout| timeout.value.as_number_lit().is_none()) {
            self.report(&timeout.value, "`timeout` must be a number");
        }
        self.parts.handlers.push(handler);
    }

    fn object(&mut self, value: &'a Value<'a>, what: &str) -> Option<&'a Object<'a>> {
        if value.as_object().is_none() {
            self.report(value, format!("{what} must be an object"));
        }
        value.as_object()
    }

    fn list(&mut self, value: &'a Value<'a>, what: &str) -> &'a [Value<'a>] {
        if value.as_array().is_none() {
            self.report(value, format!("{what} must be a list"));
        }
        value.as_array().map_or(&[], |list| &list.elements)
    }

    fn report(&mut self, node: &impl Ranged, message: impl Display) {
        let help = format!("until it is mended, {} may skip every hook in this file", self.file.host);
        self.findings.push(self.file.finding(&RULE, node, message).help(help));
    }
}
