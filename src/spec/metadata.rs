//! spec.json, in any of the shapes that it has had. Unknown keys and phases are the team's own.

use serde_json::{Map, Value};

use crate::error::{Error, Result};

#[derive(Debug)]
pub struct Metadata(Map<String, Value>);

impl Metadata {
    /// The error has a line, and no file.
    pub fn parse(text: &str) -> Result<Self> {
        match serde_json::from_str(text) {
            Ok(Value::Object(keys)) => Ok(Self(keys)),
            Ok(_) => Err(Error::failed("not a JSON object").at_line(1)),
            Err(error) => {
                let message = error.to_string();
                let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
                Err(Error::failed(format!("not valid JSON: {cause}")).at_line(error.line().max(1)))
            }
        }
        .map_err(|error| error.help("repair the file, or restore it from version control"))
    }

    pub fn created_at(&self) -> Option<&str> {
        self.0.get("created_at")?.as_str()
    }

    /// Whether `requirements`, `design` or `tasks` is approved. None if the file does not say.
    pub fn is_approved(&self, phase: &str) -> Option<bool> {
        let approval = self.0.get("approvals")?.get(phase)?;
        approval.get("approved").unwrap_or(approval).as_bool()
    }
}
