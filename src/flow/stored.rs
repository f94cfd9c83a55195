//! What the flow's JSON files share: a version, a time format, and how they are read and written.

use std::path::Path;

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::files::{MAX_FILE_BYTES, RelPath, Text, write_atomically};

pub const VERSION: u32 = 1;

/// To the millisecond, which orders events and keeps the files short.
pub fn now() -> Timestamp {
    let now = Timestamp::now();
    Timestamp::from_millisecond(now.as_millisecond()).unwrap_or(now)
}

pub fn read_text(root: &Path, file: &RelPath) -> Result<Option<String>> {
    let text = Text::read_if_present(&file.under(root)).map_err(|error| error.in_file(file))?;
    Ok(text.map(|text| text.content))
}

/// The refusal of a file that a merge left in conflict.
pub fn conflict(text: &str, file: &RelPath) -> Option<Error> {
    let index = text.lines().position(|line| line.starts_with("<<<<<<<"))?;
    let error = Error::refused("holds the conflict markers of a merge").in_file(file).at_line(index + 1);
    Some(error.help("resolve the conflict, and run the command again"))
}

/// `if_damaged` is the next step for a file that is neither valid nor of a newer version.
pub fn parse<T: DeserializeOwned>(text: &str, version_of: fn(&T) -> u32, if_damaged: &str) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }

    let parsed = serde_json::from_str::<T>(text);
    let version = match &parsed {
        Ok(value) => version_of(value),
        Err(_) => serde_json::from_str::<Versioned>(text).map_or(VERSION, |stated| stated.version),
    };
    if version != VERSION {
        let cause = format!("the format is version {version}, and this cf-gen reads version {VERSION}");
        return Err(Error::failed(cause).help("upgrade cf-gen"));
    }
    parsed.map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        Error::failed(format!("damaged: {cause}")).at_line(error.line().max(1)).help(if_damaged)
    })
}

pub fn write_json(root: &Path, file: &RelPath, value: &impl Serialize) -> Result<()> {
    let mut json = serde_json::to_vec_pretty(value).map_err(Error::failed)?;
    json.push(b'\n');
    write(root, file, &json)
}

/// Writes in one step, through links that stay inside the project, and nothing too large to read back.
pub fn write(root: &Path, file: &RelPath, bytes: &[u8]) -> Result<()> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(Error::failed(format!("would grow past the limit of {} MiB", MAX_FILE_BYTES >> 20)).in_file(file));
    }
    write_atomically(&file.resolve(root)?.under(root), bytes).map_err(|error| Error::io("write", file, &error))
}
