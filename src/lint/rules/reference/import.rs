use std::collections::HashMap;

use crate::config::AGENTS_MD;
use crate::files::{Text, offset};
use crate::lint::document::{has_extension, resolve, split_path};
use crate::lint::prose::{Layout, char_before};
use crate::lint::{Document, Finding, Kind, Rule, Severity, Workspace};
use crate::spec::prose_lines;

pub static RULE: Rule = Rule {
    id: "ref/import",
    severity: Severity::Error,
    summary: "An import in a memory file is missing, circular or too deep",
    explanation: "\
Claude Code, Gemini CLI and Qwen Code replace `@path` in a memory file with that file. Claude Code says
nothing when it is missing, and follows imports only four deep. Kiro does the same for `#[[file:path]]` in
steering. A circle of imports, and one too deep, are warnings.

Codex has no imports, so `@path` in an AGENTS.md that only Codex reads gets a note.",
};

pub fn check(workspace: &Workspace, findings: &mut Vec<Finding>) {
    let mut walk = Walk { workspace, imported: HashMap::new(), findings };
    let files = || workspace.of_kind(Kind::Memory);
    for file in files() {
        let deepest = file.loaders().filter_map(|(host, loader)| Some((loader.memory.import_depth?, host))).min();
        if let Some(limit) = deepest {
            walk.follow(file.path.as_str(), &file.text, &mut Vec::new(), limit);
        }
    }
    let Walk { imported, .. } = walk;
    for file in files().filter(|file| file.file_name() == AGENTS_MD && !imported.contains_key(file.path.as_str())) {
        let Some((host, _)) = file.loaders().next() else { continue };
        let exists = |path: &&str| resolve(file.folder(), path).is_some_and(|path| workspace.exists(&path));
        findings.extend(imports(&file.text).into_iter().find(exists).map(|path| {
            let finding = Finding::new(&RULE, file, file.span_of(path), format!("{host} does not import `@{path}`"));
            finding.help("tell the agent in words when to read it").at_most(Severity::Info)
        }));
    }
    for steering in workspace.of_kind(Kind::Steering) {
        check_steering(steering, workspace, findings);
    }
}

struct Walk<'a> {
    workspace: &'a Workspace,
    /// The least depth at which each file has been read.
    imported: HashMap<String, usize>,
    findings: &'a mut Vec<Finding>,
}

impl Walk<'_> {
    fn follow(&mut self, file: &str, text: &str, above: &mut Vec<String>, (limit, host): (usize, &str)) {
        if self.imported.get(file).is_some_and(|depth| *depth <= above.len()) {
            return;
        }
        self.imported.insert(file.to_owned(), above.len());
        above.push(file.to_owned());
        let (mut line, mut counted_to) = (1, 0);
        for path in imports(text) {
            let Some(target) = resolve(split_path(file).0, path) else { continue };
            let start = offset(path, text);
            line += text[counted_to..start].matches('\n').count();
            counted_to = start;
            let report = |message: String| match self.workspace.document(file) {
                Some(document) => Finding::new(&RULE, document, start - 1..start + path.len(), message),
                None => Finding::in_file(&RULE, file, message).at_line(line),
            };
            if !self.workspace.exists(&target) {
                // Personal files are left out of a checkout on purpose.
                if !path.contains(".local.") {
                    self.findings.push(
                        report(format!("the import `{path}` does not exist")).help("add the file, or correct the path"),
                    );
                }
            } else if above.contains(&target) {
                self.findings.push(report(format!("importing `{path}` closes a circle")).at_most(Severity::Warning));
            } else if above.len() > limit {
                let finding = report(format!("{host} follows imports only {limit} deep, and so skips `{path}`"));
                self.findings.push(finding.at_most(Severity::Warning));
            } else if has_extension(&target, &["md"])
                && self.imported.get(&target).is_none_or(|depth| *depth > above.len())
                && let Ok(text) = Text::read(&self.workspace.project.root.join(&target))
            {
                self.follow(&target, &text.content, above, (limit, host));
            }
        }
        above.pop();
    }
}

/// The paths after `@` that are surely files, and not people or packages. A comment imports nothing.
fn imports(text: &str) -> Vec<&str> {
    let layout = Layout::of(text);
    let marks = prose_lines(text).flat_map(|line| line.text.match_indices('@').map(move |(at, _)| line.start + at));
    let marks = marks.filter(|at| char_before(text, *at).is_none_or(char::is_whitespace) && !layout.is_code(*at));
    let words =
        marks.filter_map(|at| text[at + 1..].split(|c: char| !c.is_alphanumeric() && !"/.-_".contains(c)).next());
    let is_file = |path: &&str| {
        path.starts_with("./") || has_extension(path, &["md", "mdc", "txt", "json", "yaml", "yml", "toml"])
    };
    words.map(|word| word.trim_end_matches('.')).filter(|path| !path.starts_with('/')).filter(is_file).collect()
}

fn check_steering(steering: &Document, workspace: &Workspace, findings: &mut Vec<Finding>) {
    let mut layout = None;
    for rest in steering.text.split("#[[file:").skip(1) {
        let Some(path) = rest.split_once("]]").and_then(|(path, _)| path.trim().split([':', '#']).next()) else {
            continue;
        };
        let span = steering.span_of(path);
        let is_in = |folder| resolve(folder, path).is_none_or(|path| workspace.exists(&path));
        let is_example = path.contains(['<', '{', '\n'])
            || layout.get_or_insert_with(|| Layout::of(&steering.text)).is_code(span.start);
        if !is_example && !is_in(&steering.base) && !is_in(steering.folder()) {
            findings.push(Finding::new(&RULE, steering, span, format!("the included file `{path}` does not exist")));
        }
    }
}
