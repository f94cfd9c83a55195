//! What the compiler makes.

use std::sync::Arc;

use crate::config::Target;
use crate::files::RelPath;
use crate::policy::Agent;

#[derive(Clone, Debug)]
pub struct Output {
    /// Where the hosts look for it. Links in this path are not resolved.
    pub path: RelPath,
    pub content: Content,
    /// The configured hosts that read it.
    pub readers: Vec<Target>,
}

#[derive(Clone, Debug)]
pub enum Content {
    /// A whole file that cf-gen owns: a skill's file or an agent.
    File(Rendered),
    /// A template that is updated until the user edits it.
    Seed(Rendered),
    /// The lines between the markers of a memory file.
    Block(Rendered),
    /// Entries for a JSON file that the user may share. Objects are the way in; cf-gen owns each
    /// element of an array, and each other value.
    Entries(serde_json::Value),
}

impl Content {
    pub fn rendered(&self) -> Option<&Rendered> {
        match self {
            Self::File(rendered) | Self::Seed(rendered) | Self::Block(rendered) => Some(rendered),
            Self::Entries(_) => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Rendered {
    /// UTF-8 with LF line ends.
    pub text: String,
    /// The bytes to write, for a file that is copied: PowerShell needs its byte order mark, and cmd its line ends.
    pub saved: Option<Arc<[u8]>>,
    /// One for each line of `text`.
    pub origins: Vec<Origin>,
    /// The fragments that it carries, such as `freeze`, in order of appearance.
    pub fragments: Vec<String>,
    /// The files that it orders the agent to read on the way to the gate.
    pub loads: Vec<Load>,
}

/// A prompt file that another one sends the agent to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Load {
    /// A path inside the skills folder, such as `kiro-impl/SKILL.md`.
    Skill(String),
    /// A path inside the templates folder, such as `specs/design.md`.
    Template(String),
    Agent(Agent),
}

/// The template line that made a generated line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The name to eject, such as `policy/freeze.md`.
    pub template: Arc<str>,
    /// The override that holds the line, from the project root; none for a built-in.
    pub file: Option<Arc<str>>,
    pub line: usize,
}
