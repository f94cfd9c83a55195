//! The plugin: skills that stand alone, agents, and the manifests of `prompts/plugin/`.

use serde::Deserialize;

use super::audience::{Audience, Folder};
use super::{Compiler, Content, Output, Rendered, agents, entries, seeds, skills};
use crate::config::Target;
use crate::error::{Error, Result};
use crate::files::RelPath;
use crate::policy::builtin;

pub const NAME: &str = "cf";
/// The skill that bundles the spec and steering templates for all the others.
const TEMPLATE_HOLDER: &str = "completion-first";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Layout {
    /// The hosts that install it.
    readers: Vec<Target>,
    skills: RelPath,
    /// The one host that loads agents from a plugin, and their folder.
    agents: (Target, RelPath),
    manifests: Vec<(RelPath, String)>,
}

pub fn templates_dir_from(skill: &str) -> String {
    if skill == TEMPLATE_HOLDER { "assets".to_owned() } else { format!("../{TEMPLATE_HOLDER}/assets") }
}

pub fn outputs(compiler: &Compiler) -> Result<Vec<Output>> {
    let Layout { readers, skills, agents: (agent_host, agents_dir), manifests } = builtin::data("data/plugin.yaml");
    let file = |path, rendered| Output { path, content: Content::File(rendered), readers: readers.clone() };

    let audience = Audience { folders: vec![Folder { path: skills.clone(), readers: readers.clone() }] };
    let mut outputs = skills::outputs(compiler, &audience)?;
    for (name, rendered) in seeds::render(compiler)? {
        outputs.push(file(skills.join(&format!("{TEMPLATE_HOLDER}/assets/{name}"))?, rendered));
    }
    for agent in agents::outputs(compiler, agent_host)? {
        let name = agent.path.as_str().rsplit('/').next().unwrap_or_default();
        outputs.push(Output { path: agents_dir.join(name)?, ..agent });
    }
    let scope = compiler.scope(&readers)?.with("version", env!("CARGO_PKG_VERSION"));
    for (path, template) in manifests {
        let rendered = compiler.engine.render(&[&template], &scope)?;
        let text = serde_json::to_string_pretty(&entries::json_object(&rendered)?).map_err(Error::failed)? + "\n";
        let Some(origin) = rendered.origins.first() else { continue };
        outputs.push(file(path, Rendered::verbatim(text, origin)));
    }
    Ok(outputs)
}
