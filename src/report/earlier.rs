//! Runs read back from an earlier `report --json`.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::VERSION;
use super::run::Run;
use crate::error::{Error, Result};
use crate::files::Text;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Deserialize)]
struct Saved {
    runs: Vec<Run>,
}

pub fn runs(file: &Path) -> Result<Vec<Run>> {
    let text = Text::read(file).map_err(|error| error.in_file(file.display()))?.content;
    let Versioned { version } = parse(file, &text)?;
    if version != VERSION {
        let cause = format!("the format is version {version}, and this cf-gen reads version {VERSION}");
        return Err(Error::failed(cause).in_file(file.display()).help("upgrade cf-gen"));
    }
    let Saved { mut runs } = parse(file, &text)?;
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    for run in &mut runs {
        run.source.get_or_insert_with(|| name.to_string());
    }
    Ok(runs)
}

fn parse<T: DeserializeOwned>(file: &Path, text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let cause = error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "");
        let error =
            Error::failed(format!("not a report: {cause}")).in_file(file.display()).at_line(error.line().max(1));
        error.help("give a file that `cf-gen report --json` printed")
    })
}
