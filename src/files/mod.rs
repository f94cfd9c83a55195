//! Reading, writing and locking files, and the text formats that every layer meets.

pub mod json;
pub mod markdown;
pub mod merge;
mod mutex;
mod path;
mod real;
mod text;
pub mod versioned;
mod write;
pub mod yaml;

pub use mutex::Mutex;
pub use path::RelPath;
pub use real::{MAX_PATH_BYTES, real_path};
pub use text::{LineEnding, MAX_FILE_BYTES, ReadError, Text, content_hash, offset, read_bytes};
pub use write::{remove_staged, write_atomically};
