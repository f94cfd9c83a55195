//! One headless turn of a host, and what the model saw of it.

use super::mock::Mock;
use super::script::{self, Call, Step};
use super::wire::{Bill, Request};
use super::{Host, isolation};
use crate::support::{Project, Run};

pub struct Session {
    conversations: Vec<Vec<Call>>,
    requests: Vec<Request>,
    run: Run,
}

impl Host {
    /// Runs the host in the project while the model takes `steps`.
    #[track_caller]
    pub fn play(self, project: &Project, steps: &[Step]) -> Session {
        self.play_typed(project, "", steps)
    }

    /// Like [`Host::play`], with `typed` at the start of the user's prompt.
    #[track_caller]
    pub fn play_typed(self, project: &Project, typed: &str, steps: &[Step]) -> Session {
        let conversations = script::conversations(self, &project.root, steps);
        let mock = Mock::start(conversations.clone());
        let prompt = format!("{typed} {}", script::prompt(0));
        let run = isolation::run(self.command(project, &mock.url()).args(self.headless()).arg(prompt.trim_start()));
        Session { conversations, requests: mock.stop(), run: run.succeeds() }
    }
}

impl Session {
    pub const PARENT: usize = 0;

    fn requests_of(&self, conversation: usize) -> impl Iterator<Item = &Request> {
        self.requests.iter().filter(move |request| request.conversation() == Some(conversation))
    }

    /// Whether the host made any request for the parent (0) or for the nth dispatch.
    pub fn started(&self, conversation: usize) -> bool {
        self.requests_of(conversation).next().is_some()
    }

    #[track_caller]
    pub fn first_request(&self, conversation: usize) -> &Request {
        self.requests_of(conversation).next().unwrap_or_else(|| {
            let results = self.requests.last().map(Request::results);
            panic!("conversation {conversation} never started: {results:#?}\n{}", self.run.output())
        })
    }

    /// What the host told the model after each of a conversation's steps.
    #[track_caller]
    pub fn results<const STEPS: usize>(&self, conversation: usize) -> [String; STEPS] {
        let last = self.requests_of(conversation).last().unwrap_or(self.first_request(conversation));
        let results = self.conversations[conversation].iter().zip(last.results());
        let results: Vec<String> = results.filter(|(call, _)| call.is_step).map(|(_, result)| result).collect();
        results.try_into().unwrap_or_else(|results| panic!("not {STEPS} results: {results:#?}\n{}", self.run.output()))
    }

    pub fn billed(&self) -> Bill {
        let bills = || self.requests.iter().map(Request::bill);
        Bill { input: bills().map(|bill| bill.input).sum(), output: bills().map(|bill| bill.output).sum() }
    }
}
