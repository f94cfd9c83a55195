use crate::lint::document::below;
use crate::lint::{Document, Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "memory/size",
    severity: Severity::Warning,
    summary: "A memory or rule file is over its host's budget",
    explanation: "\
A memory file is in the context of every request, and of most subagents. Claude Code warns from 40,000
characters on. Antigravity cuts each rule file at 24,000 bytes. Move what is needed only sometimes into a
skill.",
};

pub fn check(file: &Document) -> Option<Finding> {
    let finding = file.loaders().find_map(|(host, loader)| {
        let rules = loader.memory.rules.as_ref().filter(|rules| below(file.path.as_str(), &rules.dir).is_some());
        if let Some(cut) = rules.and_then(|rules| rules.cut_at_bytes).filter(|cut| file.text.len() > *cut) {
            let message = format!("{host} stops reading here, at {cut} of {} bytes", file.text.len());
            return Some(Finding::in_file(&RULE, &file.path, message).at_line(file.line_at(cut)));
        }
        let (budget, length) = (loader.memory.warns_past_characters?, file.text.chars().count());
        let message = || format!("the file has {length} characters, over {host}'s budget of {budget}");
        (length > budget).then(|| Finding::in_file(&RULE, &file.path, message()))
    });
    finding.map(|finding| finding.help("move what is needed only sometimes into a skill"))
}
