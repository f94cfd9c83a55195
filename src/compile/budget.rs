//! Which prompt files a host loads: always, for each skill, and on one feature's way to the gate.

use std::borrow::Cow;

use super::{BLOCK_BEGIN, BLOCK_END, Content, Load, Output, agents, templates_dir};
use crate::config::{Settings, Target};
use crate::error::Result;
use crate::files::RelPath;

/// Where the path of a feature starts. The templates say where it leads.
const FIRST_SKILL: &str = "kiro-spec-init/SKILL.md";

#[derive(Clone)]
pub struct Prompt<'a> {
    pub path: &'a RelPath,
    /// A block's text includes its markers, since they reach the model too.
    pub text: Cow<'a, str>,
    loads: &'a [Load],
}

impl<'a> Prompt<'a> {
    fn of(output: &'a Output) -> Option<Self> {
        let rendered = output.content.rendered()?;
        let text = match output.content {
            Content::Block(_) => format!("{BLOCK_BEGIN}\n{}{BLOCK_END}\n", rendered.text).into(),
            _ => rendered.text.as_str().into(),
        };
        Some(Self { path: &output.path, text, loads: &rendered.loads })
    }
}

pub struct Loads<'a> {
    pub always: Vec<Prompt<'a>>,
    /// In the order in which they are first loaded, `always` included.
    pub feature: Vec<Prompt<'a>>,
    pub installed: Vec<Prompt<'a>>,
    /// Each skill's name and all its files.
    pub skills: Vec<(&'a str, Vec<Prompt<'a>>)>,
}

pub fn loads<'a>(outputs: &'a [Output], settings: &Settings, target: Target) -> Result<Loads<'a>> {
    let host = target.host();
    let is_copy =
        |path: &RelPath| host.skills.reads.iter().any(|dir| *dir != host.skills.dir && path.is_within(dir.as_str()));
    let own = || outputs.iter().filter(|output| output.readers.contains(&target) && !is_copy(&output.path));
    let installed: Vec<Prompt> = own().filter_map(Prompt::of).collect();
    let always: Vec<Prompt> =
        own().filter(|output| matches!(output.content, Content::Block(_))).filter_map(Prompt::of).collect();

    let mut feature = always.clone();
    let mut pending = vec![Load::Skill(FIRST_SKILL.to_owned())];
    pending.extend(always.iter().flat_map(|block| block.loads.to_vec()));
    while let Some(load) = pending.pop() {
        let path = match (load, &host.agents) {
            (Load::Skill(file), _) => host.skills.dir.join(&file)?,
            (Load::Template(file), _) => templates_dir(settings)?.join(&file)?,
            (Load::Agent(agent), Some(support)) => agents::path(support, agent.as_str())?,
            (Load::Agent(_), None) => continue,
        };
        let is_it = |prompt: &&Prompt| *prompt.path == path;
        if let (None, Some(found)) = (feature.iter().find(is_it), installed.iter().find(is_it)) {
            feature.push(found.clone());
            pending.extend(found.loads.iter().rev().cloned());
        }
    }

    let mut skills: Vec<(&str, Vec<Prompt>)> = Vec::new();
    for file in installed.iter().filter(|file| file.path.is_within(host.skills.dir.as_str())) {
        let name = file.path.as_str().split('/').nth(host.skills.dir.as_str().split('/').count()).unwrap_or_default();
        match skills.last_mut() {
            Some((last, files)) if *last == name => files.push(file.clone()),
            _ => skills.push((name, vec![file.clone()])),
        }
    }
    Ok(Loads { always, feature, installed, skills })
}
