//! The three model APIs that the hosts speak, as far as a scripted model needs them.

use serde_json::{Value, json};

use super::script::Call;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    OpenAi,
    Anthropic,
    Google,
}

/// What one reply costs. No two replies cost the same, so one that is counted twice cannot hide one that is missed.
#[derive(Clone, Copy, Debug)]
pub struct Bill {
    /// Cached tokens included.
    pub input: u64,
    pub output: u64,
}

const CACHE_READ: u64 = 300;
const CACHE_WRITE: u64 = 70;
const WAIT_ID: &str = "call_wait";

#[derive(Clone, Debug)]
pub struct Request {
    pub api: Api,
    pub path: String,
    pub body: Value,
    /// Counts the session's requests from 1.
    pub serial: u64,
}

impl Api {
    pub fn at(path: &str) -> Option<Self> {
        match path.split('?').next()? {
            "/v1/responses" => Some(Self::OpenAi),
            "/v1/messages" => Some(Self::Anthropic),
            path if path.ends_with(":streamGenerateContent") => Some(Self::Google),
            _ => None,
        }
    }
}

impl Request {
    fn history(&self) -> &[Value] {
        let key = match self.api {
            Api::OpenAi => "input",
            Api::Anthropic => "messages",
            Api::Google => "contents",
        };
        list(&self.body[key])
    }

    /// The number in the first scripted prompt of the history.
    pub fn conversation(&self) -> Option<usize> {
        let history: String = self.history().iter().map(text_of).collect();
        history.split_once("Play script_")?.1.split('_').next()?.parse().ok()
    }

    /// Every string of the request: what the model would read.
    pub fn text(&self) -> String {
        text_of(&self.body)
    }

    /// What the scripted calls have returned so far.
    pub fn results(&self) -> Vec<String> {
        let history = self.history().iter();
        let results: Vec<&Value> = match self.api {
            Api::OpenAi => history
                .filter(|item| !item["call_id"].as_str().is_some_and(|id| id.starts_with(WAIT_ID)))
                .filter_map(|item| item.get("output"))
                .collect(),
            Api::Anthropic => {
                history.flat_map(|turn| list(&turn["content"])).filter(|block| block["type"] == "tool_result").collect()
            }
            Api::Google => {
                history.flat_map(|turn| list(&turn["parts"])).filter_map(|part| part.get("functionResponse")).collect()
            }
        };
        results.into_iter().map(text_of).collect()
    }

    /// Whether Codex has started a subagent that has not answered yet.
    pub fn awaits_subagent(&self) -> bool {
        let started = self.results().iter().filter(|result| result.starts_with(r#"{"task_name""#)).count();
        started > self.history().iter().filter(|item| item["type"] == "agent_message").count()
    }

    /// The model and effort asked for, as `model/effort`.
    pub fn model(&self) -> String {
        let (model, effort) = match self.api {
            Api::OpenAi => (self.body["model"].as_str(), &self.body["reasoning"]["effort"]),
            Api::Anthropic => (self.body["model"].as_str(), &self.body["output_config"]["effort"]),
            Api::Google => (
                self.path.rsplit('/').next().and_then(|name| name.split(':').next()),
                &self.body["generationConfig"]["thinkingConfig"]["thinkingLevel"],
            ),
        };
        format!("{}/{}", model.unwrap_or("none"), effort.as_str().unwrap_or("none").to_lowercase())
    }

    pub fn bill(&self) -> Bill {
        Bill { input: 1000 + 17 * self.serial, output: 50 + self.serial }
    }

    /// The event stream of a reply that makes `call`, or ends the turn.
    pub fn reply(&self, call: Option<&Call>) -> String {
        let events = match self.api {
            Api::OpenAi => self.openai_events(call),
            Api::Anthropic => self.anthropic_events(call),
            Api::Google => self.google_events(call),
        };
        let framed = events.iter().map(|event| match event["type"].as_str() {
            Some(name) => format!("event: {name}\ndata: {event}\n\n"),
            None => format!("data: {event}\n\n"),
        });
        framed.collect()
    }

    fn openai_events(&self, call: Option<&Call>) -> Vec<Value> {
        let (serial, bill) = (self.serial, self.bill());
        let mut item = match call {
            None => json!({
                "type": "message", "role": "assistant",
                "content": [{"type": "output_text", "text": "done", "annotations": []}],
            }),
            Some(Call { tool, input: Value::String(input), .. }) => {
                json!({"type": "custom_tool_call", "name": tool, "input": input, "call_id": format!("call_{serial}")})
            }
            Some(Call { tool, input, .. }) => {
                let id = if tool.ends_with("wait_agent") { WAIT_ID } else { "call" };
                let mut item = json!({
                    "type": "function_call", "name": tool,
                    "arguments": input.to_string(), "call_id": format!("{id}_{serial}"),
                });
                if let Some((namespace, name)) = tool.split_once('.') {
                    (item["namespace"], item["name"]) = (json!(namespace), json!(name));
                }
                item
            }
        };
        (item["id"], item["status"]) = (json!(format!("item_{serial}")), json!("completed"));
        let started = json!({
            "id": format!("resp_{serial}"), "object": "response", "created_at": 1,
            "model": self.body["model"], "status": "in_progress", "output": [],
        });
        let mut completed = started.clone();
        (completed["status"], completed["output"]) = (json!("completed"), json!([item]));
        completed["usage"] = json!({
            "input_tokens": bill.input, "input_tokens_details": {"cached_tokens": CACHE_READ},
            "output_tokens": bill.output, "output_tokens_details": {"reasoning_tokens": 10},
            "total_tokens": bill.input + bill.output,
        });
        vec![
            json!({"type": "response.created", "response": started}),
            json!({"type": "response.output_item.added", "output_index": 0, "item": item}),
            json!({"type": "response.output_item.done", "output_index": 0, "item": item}),
            json!({"type": "response.completed", "response": completed}),
        ]
    }

    /// A call comes after a text block, so that Claude Code logs the reply's usage on two lines.
    fn anthropic_events(&self, call: Option<&Call>) -> Vec<Value> {
        let (serial, bill) = (self.serial, self.bill());
        let mut events = vec![json!({"type": "message_start", "message": {
            "id": format!("msg_{serial}"), "type": "message", "role": "assistant",
            "model": self.body["model"], "content": [],
            "usage": {
                "input_tokens": bill.input - CACHE_READ - CACHE_WRITE, "output_tokens": 1,
                "cache_read_input_tokens": CACHE_READ, "cache_creation_input_tokens": CACHE_WRITE,
            },
        }})];
        let mut blocks = vec![(json!({"type": "text", "text": ""}), json!({"type": "text_delta", "text": "done"}))];
        blocks.extend(call.map(|call| {
            (
                json!({"type": "tool_use", "id": format!("toolu_{serial}"), "name": call.tool, "input": {}}),
                json!({"type": "input_json_delta", "partial_json": call.input.to_string()}),
            )
        }));
        for (index, (block, delta)) in blocks.into_iter().enumerate() {
            events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
            events.push(json!({"type": "content_block_delta", "index": index, "delta": delta}));
            events.push(json!({"type": "content_block_stop", "index": index}));
        }
        let stop = json!({"stop_reason": if call.is_some() { "tool_use" } else { "end_turn" }});
        events.push(json!({"type": "message_delta", "delta": stop, "usage": {"output_tokens": bill.output}}));
        events.push(json!({"type": "message_stop"}));
        events
    }

    fn google_events(&self, call: Option<&Call>) -> Vec<Value> {
        let bill = self.bill();
        let part = match call {
            Some(call) => json!({"functionCall": {"name": call.tool, "args": call.input}}),
            None => json!({"text": "done"}),
        };
        vec![json!({
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": bill.input, "candidatesTokenCount": bill.output},
        })]
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n"),
        Value::Array(items) => items.iter().map(text_of).collect(),
        Value::Object(fields) => fields.values().map(text_of).collect(),
        _ => String::new(),
    }
}
