//! Entries for the hosts' JSON settings: hooks, and efforts where a host keeps them there.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::{Compiler, Content, Output, Rendered, agents};
use crate::config::Target;
use crate::error::{Error, Result};
use crate::files::RelPath;

pub fn outputs(compiler: &Compiler, target: Target) -> Result<Vec<Output>> {
    let mut files: BTreeMap<&RelPath, Map<String, Value>> = BTreeMap::new();
    for file in target.host().settings.iter().filter(|file| compiler.settings.hooks || !file.hooks) {
        let scope = compiler.scope(&[target])?.with("agents", agents::definitions(compiler.settings, target));
        let rendered = compiler.engine.render(&[&format!("hosts/{target}/{}", file.template)], &scope)?;
        files.entry(&file.path).or_default().extend(json_object(&rendered)?);
    }
    let output = |(path, entries): (&RelPath, _)| Output {
        path: path.clone(),
        content: Content::Entries(Value::Object(entries)),
        readers: vec![target],
    };
    Ok(files.into_iter().map(output).collect())
}

pub fn json_object(rendered: &Rendered) -> Result<Map<String, Value>> {
    serde_json::from_str(&rendered.text).map_err(|error| {
        rendered.locate(Error::failed(format!("does not render as JSON: {error}")).at_line(error.line()))
    })
}
