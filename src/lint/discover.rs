//! Finds the files to check.

use super::Kind;
use super::document::{Class, split_path};
use crate::config::Project;
use crate::files::RelPath;

pub struct Found {
    pub path: RelPath,
    pub class: Class,
    pub is_link: bool,
}

pub fn files(project: &Project) -> Vec<Found> {
    let mut walk = ignore::WalkBuilder::new(&project.root);
    walk.hidden(false).require_git(false).filter_entry(|entry| entry.file_name() != ".git");
    let entries = walk.build().flatten().filter(|entry| entry.path().is_file());
    let mut paths: Vec<_> = entries.filter_map(|entry| RelPath::between(&project.root, entry.path())).collect();
    paths.sort();
    let kiro = &project.settings.kiro_dir;
    let found = paths.into_iter().filter_map(|path| {
        let (folder, name) = split_path(path.as_str());
        let skill_dir = path.as_str().split_once("/skills/").and_then(|(top, rest)| {
            Some(format!("{top}/skills/{}", rest.split_once('/')?.0)).filter(|_| top != ".cf-gen")
        });
        let kind = match name {
            _ if path.is_within(".cf-gen") && name.ends_with(".md") => Kind::Override,
            "SKILL.md" => Kind::Skill,
            _ if skill_dir.is_some() => Kind::Bundled,
            "AGENTS.md" | "CLAUDE.md" | "GEMINI.md" => Kind::Memory,
            _ if folder.ends_with("/agents") => Kind::Agent,
            _ if path.is_within(&format!("{kiro}/specs")) => Kind::Spec,
            _ if path.is_within(&format!("{kiro}/steering")) => Kind::Steering,
            _ if path.is_within(&format!("{kiro}/settings")) => Kind::Template,
            _ if path.is_within(&format!("{kiro}/deferred.md")) => Kind::Ledger,
            _ => return None,
        };
        let class = Class { kind, readers: project.settings.targets.clone(), base: String::new(), skill_dir };
        Some(Found { path, class, is_link: false })
    });
    found.collect()
}
