use std::collections::HashMap;

use crate::lint::document::{below, resolve, split_path};
use crate::lint::names::is_workflow_skill;
use crate::lint::prose::{Layout, Sentence, leading};
use crate::lint::{Document, Finding, Kind, Rule, Severity, Workspace};

pub static RULE: Rule = Rule {
    id: "ref/file",
    severity: Severity::Error,
    summary: "A prompt points to a file that is not there",
    explanation: "\
An agent that is sent to a missing file stops, or makes its content up. This rule reads Markdown links,
paths in backticks such as `../other-skill/SKILL.md`, and in a skill bare ones such as references/x.md. It looks
beside the file, in the skill's folder and in the project's.

It is an error when the file clearly belongs to the skill: it is linked, the skill has the folder that the
path starts with, or the skill is a `kiro-*` one. Otherwise the path may be meant in another project, and it
is a warning. Code blocks, patterns, examples, optional files and files that the agent is told to write are
skipped.",
};

/// The folders that skills usually bundle.
const BUNDLE_DIRS: [&str; 8] =
    ["references", "reference", "scripts", "assets", "templates", "rules", "examples", "prompts"];
/// The links in these are meant from wherever the file is copied to.
const SAMPLE_DIRS: [&str; 3] = ["assets", "templates", "examples"];
const MAX_PATH_BYTES: usize = 300;

pub fn check(document: &Document, layout: &Layout, workspace: &Workspace, findings: &mut Vec<Finding>) {
    if !matches!(document.kind, Kind::Skill | Kind::Bundled | Kind::Agent | Kind::Memory) {
        return;
    }
    let text = &document.text;
    let in_skill = document.skill_dir.as_ref().and_then(|folder| document.path.as_str().strip_prefix(folder));
    let is_sample = in_skill.is_some_and(|path| path.split('/').any(|part| SAMPLE_DIRS.contains(&part)));
    let links = memchr::memchr_iter(b']', text.as_bytes()).filter(|at| !is_sample && !layout.is_code(*at));
    let links = links.filter_map(|at| link_target(text, at)).map(|path| (path, true));
    let slashes = memchr::memchr_iter(b'/', text.as_bytes()).filter(|_| in_skill.is_some());
    let bare = slashes.filter_map(|at| bare_path(text, at).filter(|_| !layout.is_code(at))).map(|path| (path, false));
    let quoted = layout.inline.iter().filter_map(|span| quoted_path(&text[span.clone()])).map(|path| (path, false));

    let mut verdicts = HashMap::new();
    for (path, is_link) in links.chain(quoted).chain(bare) {
        let verdict = verdicts.entry((path, is_link)).or_insert_with(|| missing(document, path, is_link, workspace));
        let span = document.span_of(path);
        if let Some(severity) = verdict.filter(|_| is_meant_to_exist(&Sentence::around(text, &span))) {
            let finding = Finding::new(&RULE, document, span, format!("`{path}` does not exist"));
            findings.push(finding.help("add the file, or correct the path").at_most(severity));
        }
    }
}

/// The path in `[text](path)`, or in a line `[label]: path`, whose `]` is at `bracket`.
fn link_target(text: &str, bracket: usize) -> Option<&str> {
    let rest = &text[bracket + 1..text.floor_char_boundary(bracket + MAX_PATH_BYTES)];
    let defined = || {
        let target = rest.strip_prefix(": ")?.lines().next()?.trim();
        let (_, label) =
            text[text.ceil_char_boundary(bracket.saturating_sub(MAX_PATH_BYTES))..bracket].rsplit_once('\n')?;
        (label.starts_with('[') && !label.starts_with("[^") && !target.contains(' ')).then_some(target)
    };
    rest.strip_prefix('(').or_else(defined)?.split([')', '#', '?', ' ', '\n']).next().filter(|path| is_file_path(path))
}

/// A word such as references/x.md, whose first `/` is at `slash`.
fn bare_path(text: &str, slash: usize) -> Option<&str> {
    let before = BUNDLE_DIRS.iter().find_map(|dir| text[..slash].strip_suffix(dir))?;
    let path = leading(&text[before.len()..text.floor_char_boundary(slash + MAX_PATH_BYTES)], "/.-_");
    let is_word =
        before.ends_with(char::is_whitespace) && !text[before.len() + path.len()..].starts_with(['*', '{', '<', ']']);
    Some(path.trim_end_matches('.')).filter(|path| is_word && is_file_path(path))
}

/// The path that `code` is, or the script that it runs.
fn quoted_path(code: &str) -> Option<&str> {
    memchr::memchr(b'/', code.as_bytes())?;
    let mut words = code.split_whitespace();
    let word = words.find(|word| !["python", "python3", "bash", "sh", "node"].contains(word))?;
    let word = word.split_once("SKILL_DIR}/").map_or(word, |(_, inside)| inside);
    word.split('#').next().filter(|path| path.contains('/') && is_file_path(path))
}

fn is_file_path(path: &str) -> bool {
    let extension = split_path(path).1.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_plain = path.chars().all(|c| c.is_alphanumeric() || "/.-_%".contains(c));
    let is_site = path.starts_with("www.") || ["com", "org", "io", "dev"].contains(&extension);
    is_plain
        && !is_site
        && !path.starts_with('/')
        && !path.contains("...")
        && extension.starts_with(char::is_alphabetic)
}

/// How sure it is that `path` is a fault; none if it exists, or may be meant elsewhere.
fn missing(document: &Document, path: &str, is_link: bool, workspace: &Workspace) -> Option<Severity> {
    let path = path.replace("%20", " ");
    let root = &workspace.project.root;
    let top = path.trim_start_matches("./").split('/').next()?;
    let skill_dir = document.skill_dir.as_deref();
    let is_usual = skill_dir.is_some() && (top == ".." || BUNDLE_DIRS.contains(&top));
    let is_settings = below(&path, &format!("{}/settings", workspace.project.settings.kiro_dir)).is_some();
    let is_installed = top.starts_with('.') && top != ".." && (is_settings || path.contains("/skills/"));
    let is_bundled = || skill_dir.is_some_and(|folder| top != ".." && root.join(folder).join(top).is_dir());
    if path.contains('%') || !(is_link || is_usual || is_installed || (path.ends_with(".md") && is_bundled())) {
        return None;
    }
    // By name first: where a folder is a link, `..` on the disk leads somewhere else.
    let is_in = |folder: &str| {
        resolve(folder, &path).is_some_and(|path| workspace.exists(&path)) || root.join(folder).join(&path).exists()
    };
    if [Some(document.folder()), skill_dir, Some(&document.base), Some("")].into_iter().flatten().any(is_in) {
        return None;
    }
    if is_installed {
        // A plugin's skills name the files of whichever project uses them.
        return (!document.readers.is_empty() && !is_link && workspace.exists(&resolve(&document.base, top)?))
            .then_some(Severity::Warning);
    }
    let is_sure =
        skill_dir.is_some() && (is_link || document.skill_name().is_some_and(is_workflow_skill) || is_bundled());
    Some(if is_sure { Severity::Error } else { Severity::Warning })
}

fn is_meant_to_exist(sentence: &Sentence) -> bool {
    let verb = sentence.word_before();
    let is_output = ["create", "creates", "write", "writes", "generate", "generates", "add", "as", "into"]
        .contains(&verb)
        || (["to", "in"].contains(&verb)
            && ["write ", "save ", "output ", "store "].iter().any(|word| sentence.before.contains(word)));
    let is_example = !["see", "read"].contains(&verb)
        && (verb == "like"
            || ["example", "e.g", "such as", "for instance", "例"].iter().any(|word| sentence.before.contains(word)));
    let is_optional = sentence.mentions(&[
        "would",
        "if it exists",
        "if exists",
        "if present",
        "if available",
        "optional",
        "があれば",
        "を作成",
    ]);
    !is_output && !is_example && !is_optional
}
