//! An agent's process, spoken to over the Agent Client Protocol. Only this module knows its types.

mod connection;
mod errors;
mod forms;
mod opening;
mod options;
mod quirks;
mod reports;
mod requests;
mod tools;

use agent_client_protocol::v1::ConnectionTo;
use agent_client_protocol::v1::schema::{
    AuthenticateRequest, CancelNotification, ContentBlock, ImageContent, PromptRequest,
    ResourceLink, SessionId, StopReason, TextContent,
};
use agent_client_protocol::{self as acp, ErrorCode};
use base64::prelude::{BASE64_STANDARD, Engine};
use futures::FutureExt;
use futures::future::BoxFuture;
use host::client::Job;
use parking_lot::Mutex;
use protocol::chat::Question;

use connection::Connection;
pub use opening::{Greeting, InTerminal, Method, ToolServer};
pub use options::Tuner;
pub use reports::{News, Progress};
pub use requests::{Asking, Permit};
pub use tools::{Edit, ToolReport};

type Peer = ConnectionTo<acp::Agent>;

pub enum Event {
    Progress(Progress),
    News(News),
    Permission(Box<ToolReport>, Permit),
    Question(Box<Question>, Asking),
    Ended(Ending),
}

pub enum Ending {
    Finished,
    Cancelled,
    /// With why.
    CutShort(&'static str),
}

/// The texts are for people.
pub enum Fault {
    CannotStart(String),
    /// With why the last try failed, if there was one.
    NeedsSignIn(Option<String>),
    /// It answered with an error, and can be asked again.
    Refused(String),
    /// It crashed, hung or printed garbage.
    Broken(String),
    /// We gave up on it because a person said Stop.
    Abandoned,
}

/// The chat's own task has failed.
impl From<protocol::ApiError> for Fault {
    fn from(error: protocol::ApiError) -> Self {
        Self::Broken(error.message)
    }
}

/// One part of a prompt.
pub enum Block {
    Text(String),
    Image { media_type: String, bytes: Vec<u8> },
    File { name: String, url: String },
}

pub struct Agent {
    connection: Connection,
    peer: Option<Peer>,
    session_id: Option<SessionId>,
    pub greeting: Greeting,
    /// It has had no instructions in this session, in this process or an earlier one.
    pub is_new_session: bool,
    /// What came while the session was opening, for `next` to report.
    early_news: Vec<News>,
    /// The mutex only makes it `Sync`.
    answer: Option<Mutex<BoxFuture<'static, Result<Ending, acp::Error>>>>,
}

impl Agent {
    pub fn over(job: Job) -> Self {
        Self {
            connection: Connection::over(job),
            peer: None,
            session_id: None,
            greeting: Greeting::default(),
            is_new_session: true,
            early_news: Vec::new(),
            answer: None,
        }
    }

    fn peer(&self) -> Result<&Peer, Fault> {
        self.peer.as_ref().ok_or_else(|| self.connection.fault())
    }

    fn checked<T>(&self, answer: Result<T, acp::Error>) -> Result<T, Fault> {
        answer.map_err(|error| match error.code {
            _ if self.connection.is_broken() => self.connection.fault(),
            ErrorCode::AUTH_REQUIRED => Fault::NeedsSignIn(None),
            // Gemini passes on its model's status.
            code if i32::from(code) == 401 => Fault::NeedsSignIn(Some(errors::explained(&error))),
            _ => Fault::Refused(errors::explained(&error)),
        })
    }

    pub fn session_id(&self) -> Option<String> {
        self.session_id.as_ref().map(ToString::to_string)
    }

    /// Begins a turn, which `next` then reports.
    pub fn prompt(&mut self, blocks: Vec<Block>) -> Result<(), Fault> {
        let id = self.session_id.clone().ok_or(Fault::Abandoned)?;
        let blocks = blocks.into_iter().map(content).collect();
        let sent = self.peer()?.send_request(PromptRequest::new(id, blocks));
        let answer = sent
            .block_task()
            .map(|answer| Ok(ending(answer?.stop_reason)));
        self.answer = Some(answer.boxed().into());
        Ok(())
    }

    /// Begins a sign-in that the agent does by itself, which `next` then reports.
    pub fn sign_in(&mut self, method_id: String) -> Result<(), Fault> {
        let sent = self
            .peer()?
            .send_request(AuthenticateRequest::new(method_id));
        let answer = sent
            .block_task()
            .map(|answer| answer.map(|_| Ending::Finished));
        self.answer = Some(answer.boxed().into());
        Ok(())
    }

    pub fn cancel(&self) {
        // If it cannot be told, `next` says why.
        if let Some((peer, id)) = self.peer.as_ref().zip(self.session_id.clone()) {
            let _ = peer.send_notification(CancelNotification::new(id));
        }
    }

    /// Safe to cancel. With nothing begun, it reports what the agent says unasked.
    pub async fn next(&mut self) -> Result<Event, Fault> {
        if !self.early_news.is_empty() {
            return Ok(Event::News(self.early_news.remove(0)));
        }
        let Some(answer) = &mut self.answer else {
            let event = self.connection.events.recv().await;
            return event.ok_or_else(|| self.connection.fault());
        };
        let answer = tokio::select! {
            // What was reported before the answer is already in the queue.
            biased;
            Some(event) = self.connection.events.recv() => return Ok(event),
            answer = answer.get_mut() => answer,
        };
        self.answer = None;
        self.checked(answer).map(Event::Ended)
    }

    /// Resolves as soon as it dies or prints garbage.
    pub fn failing(&self) -> impl Future<Output = ()> + use<> {
        self.connection.failing.clone().cancelled_owned()
    }

    pub async fn end(self) {
        self.connection.end().await;
    }
}

fn content(block: Block) -> ContentBlock {
    match block {
        Block::Text(text) => ContentBlock::Text(TextContent::new(text)),
        Block::Image { media_type, bytes } => {
            ContentBlock::Image(ImageContent::new(BASE64_STANDARD.encode(bytes), media_type))
        }
        Block::File { name, url } => ContentBlock::ResourceLink(ResourceLink::new(name, url)),
    }
}

fn ending(reason: StopReason) -> Ending {
    match reason {
        StopReason::Cancelled => Ending::Cancelled,
        StopReason::Refusal => Ending::CutShort("The agent declined to go on."),
        StopReason::MaxTokens | StopReason::MaxTurnRequests => {
            Ending::CutShort("The agent reached its limit for one turn.")
        }
        _ => Ending::Finished,
    }
}
