//! A Claude Code transcript: each content block of a response is a line, and each repeats the usage.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::LazyLock;

use jiff::Timestamp;
use memchr::memmem::Finder;
use serde::Deserialize;
use serde::de::Error as _;

use super::{Counts, Response, Speaker, seen};
use crate::files::Text;

/// Only lines with both need parsing.
static WANTED: LazyLock<[Finder; 2]> = LazyLock::new(|| [Finder::new(r#""assistant""#), Finder::new(r#""usage""#)]);
/// How many responses may have their blocks interleaved.
const HELD_BACK: usize = 16;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line {
    #[serde(rename = "type")]
    kind: String,
    timestamp: Option<Timestamp>,
    cwd: Option<String>,
    request_id: Option<String>,
    is_sidechain: Option<bool>,
    attribution_agent: Option<String>,
    message: Option<Message>,
}

#[derive(Deserialize)]
struct Message {
    id: Option<String>,
    model: Option<String>,
    usage: Option<Tokens>,
}

#[derive(Deserialize)]
struct Tokens {
    /// Without the cached tokens.
    input_tokens: u64,
    cache_read_input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    cache_creation: Option<CacheCreation>,
    output_tokens: u64,
}

#[derive(Deserialize)]
struct CacheCreation {
    ephemeral_1h_input_tokens: Option<u64>,
}

/// `agent-ID.meta.json`, beside a subagent's transcript.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AgentMeta {
    agent_type: String,
}

pub struct Transcript {
    agent: Option<String>,
    /// A later block may have a higher count of output, so the latest responses wait here.
    unfinished: VecDeque<Response>,
}

impl Transcript {
    pub fn at(file: &Path) -> Self {
        let meta = Text::read(&file.with_extension("meta.json")).ok();
        let meta = meta.and_then(|text| serde_json::from_str::<AgentMeta>(&text.content).ok());
        Self { agent: meta.map(|meta| meta.agent_type), unfinished: VecDeque::new() }
    }

    /// An earlier response, once it is complete.
    pub fn read(&mut self, line: &[u8]) -> serde_json::Result<Option<Response>> {
        if WANTED.iter().any(|word| word.find(line).is_none()) {
            return Ok(None);
        }
        let Some(block) = self.response(serde_json::from_slice(line)?)? else { return Ok(None) };
        match self.unfinished.iter_mut().find(|response| response.key == block.key) {
            Some(response) if response.counts.output < block.counts.output => response.counts = block.counts,
            Some(_) => {}
            None => self.unfinished.push_back(block),
        }
        Ok(if self.unfinished.len() > HELD_BACK { self.unfinished.pop_front() } else { None })
    }

    pub fn finish(self) -> impl Iterator<Item = Response> {
        self.unfinished.into_iter()
    }

    fn response(&self, line: Line) -> serde_json::Result<Option<Response>> {
        let Some(Message { id, model, usage: Some(usage) }) = line.message.filter(|_| line.kind == "assistant") else {
            return Ok(None);
        };
        let time = line.timestamp.ok_or_else(|| serde_json::Error::missing_field("timestamp"))?;
        let cached_input = usage.cache_read_input_tokens.unwrap_or(0);
        let cache_write = usage.cache_creation_input_tokens.unwrap_or(0);
        let counts = Counts {
            responses: 1,
            input: usage.input_tokens.saturating_add(cached_input).saturating_add(cache_write),
            cached_input,
            cache_write,
            cache_write_1h: usage.cache_creation.and_then(|it| it.ephemeral_1h_input_tokens).unwrap_or(0),
            output: usage.output_tokens,
        };
        let agent = self.agent.clone().or(line.attribution_agent);
        // Claude Code writes its own notices as responses that cost nothing.
        Ok((counts.input > 0 || counts.output > 0).then(|| Response {
            key: seen::key(id.or(line.request_id).ok_or(time)),
            time,
            folder: line.cwd.unwrap_or_default(),
            model: model.unwrap_or_default(),
            speaker: if line.is_sidechain == Some(true) { Speaker::Subagent(agent) } else { Speaker::Parent },
            counts,
        }))
    }
}
