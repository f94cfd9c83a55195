//! What the flow's JSON files share: a version, a time format, and how they are read and written.

use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::files::{MAX_FILE_BYTES, RelPath, Text, versioned, write_atomically};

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

/// `if_damaged` is the next step for a file that is neither valid nor of a newer version.
pub fn parse<T: DeserializeOwned>(text: &str, if_damaged: &str) -> Result<T> {
    versioned::parse_json(text, VERSION, |cause| Error::failed(format!("damaged: {cause}")).help(if_damaged))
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
