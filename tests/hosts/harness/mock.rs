//! A model server on loopback that plays a script and keeps what it was sent.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, JoinHandle};

use serde_json::json;
use tiny_http::{Header, Response, Server};

use super::script::Call;
use super::wire::{Api, Request};

/// Response ids differ between sessions, as a real server's do.
static NEXT_SERIAL: AtomicU64 = AtomicU64::new(1);

pub struct Mock {
    server: Arc<Server>,
    serving: JoinHandle<Vec<Request>>,
}

impl Mock {
    pub fn start(conversations: Vec<Vec<Call>>) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let serving = thread::spawn({
            let server = Arc::clone(&server);
            move || serve(&server, &conversations)
        });
        Self { server, serving }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    pub fn stop(self) -> Vec<Request> {
        self.server.unblock();
        self.serving.join().unwrap()
    }
}

fn serve(server: &Server, conversations: &[Vec<Call>]) -> Vec<Request> {
    let wait = Call::new("collaboration.wait_agent", json!({"timeout_ms": 10_000}));
    let mut requests = Vec::new();
    for mut incoming in server.incoming_requests() {
        let path = incoming.url().to_owned();
        let (Some(api), Ok(body)) = (Api::at(&path), serde_json::from_reader(incoming.as_reader())) else {
            // A host that has hung up needs no answer.
            let _ = incoming.respond(Response::empty(404));
            continue;
        };
        let request = Request { api, path, body, serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed) };
        // The next call follows from the request alone, so the order of requests does not matter.
        let call = match request.conversation() {
            Some(_) if request.awaits_subagent() => Some(&wait),
            Some(conversation) => conversations[conversation].get(request.results().len()),
            None => None,
        };
        let header = |name: &str, value: &str| Header::from_bytes(name, value).unwrap();
        let response = Response::from_string(request.reply(call))
            .with_header(header("content-type", "text/event-stream"))
            .with_header(header("request-id", &format!("req_{}", request.serial)));
        let _ = incoming.respond(response);
        requests.push(request);
    }
    requests
}
