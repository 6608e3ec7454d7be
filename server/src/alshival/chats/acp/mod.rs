//! An agent's process, spoken to over the Agent Client Protocol. Only this module knows its types.

mod connection;
mod reports;

use std::path::Path;

use agent_client_protocol::schema::ProtocolVersion;
use agent_client_protocol::v1::ConnectionTo;
use agent_client_protocol::v1::schema::{
    CancelNotification, ContentBlock, HttpHeader, Implementation, InitializeRequest,
    LoadSessionRequest, McpServer, McpServerHttp, NewSessionRequest, PromptRequest, PromptResponse,
    ResumeSessionRequest, SessionId, StopReason, TextContent,
};
use agent_client_protocol::{self as acp, ErrorCode};

use futures::FutureExt;
use futures::future::BoxFuture;
use host::client::Job;
use parking_lot::Mutex;

use crate::text;
use connection::Connection;
pub use reports::{Asking, Progress, ToolReport};

const ERROR_BYTES: usize = 1024;

pub enum Event {
    Progress(Progress),
    Permission(ToolReport, Box<Asking>),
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
    /// With the ways to sign in that the agent offers.
    NeedsSignIn(String),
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

pub struct Agent {
    connection: Connection,
    session: Option<(ConnectionTo<acp::Agent>, SessionId)>,
    /// No prompt has been answered in this session, in this process or an earlier one.
    pub is_new_session: bool,
    sign_in_methods: String,
    /// The mutex only makes it `Sync`.
    answer: Option<Mutex<BoxFuture<'static, Result<PromptResponse, acp::Error>>>>,
}

impl Agent {
    pub fn over(job: Job) -> Self {
        Self {
            connection: Connection::over(job),
            session: None,
            is_new_session: true,
            sign_in_methods: String::new(),
            answer: None,
        }
    }

    /// Resumes the `earlier` session if the agent can, and otherwise begins one.
    pub async fn open_session(
        &mut self,
        folder: &Path,
        earlier: Option<String>,
        mcp_url: &str,
        token: &str,
    ) -> Result<(), Fault> {
        let peer = self.connection.peer().await?;
        let us = Implementation::new("neural-terminal", env!("CARGO_PKG_VERSION"));
        let hello = peer.send_request(InitializeRequest::new(ProtocolVersion::V1).client_info(us));
        let hello = self.quietly(hello.block_task()).await?;
        let methods = hello
            .auth_methods
            .iter()
            .map(|method| method.description().unwrap_or(method.name()));
        self.sign_in_methods = text::clipped(&methods.collect::<Vec<_>>().join("; "), ERROR_BYTES);

        let bearer = HttpHeader::new("Authorization", format!("Bearer {token}"));
        let tools = vec![McpServer::Http(
            McpServerHttp::new("neural-terminal", mcp_url).headers(vec![bearer]),
        )];
        let can = hello.agent_capabilities;
        if let Some(id) = earlier.map(SessionId::new) {
            let resumed = if can.load_session {
                let load = LoadSessionRequest::new(id.clone(), folder).mcp_servers(tools.clone());
                self.quietly(peer.send_request(load).block_task())
                    .await
                    .map(|_| true)
            } else if can.session_capabilities.resume.is_some() {
                let resume =
                    ResumeSessionRequest::new(id.clone(), folder).mcp_servers(tools.clone());
                self.quietly(peer.send_request(resume).block_task())
                    .await
                    .map(|_| true)
            } else {
                Ok(false)
            };
            match resumed {
                Ok(true) => {
                    self.session = Some((peer, id));
                    self.is_new_session = false;
                    return Ok(());
                }
                // It may have lost the session, or be another agent.
                Ok(false) | Err(Fault::Refused(_)) => {}
                Err(fault) => return Err(fault),
            }
        }
        let new = peer.send_request(NewSessionRequest::new(folder).mcp_servers(tools));
        let id = self.quietly(new.block_task()).await?.session_id;
        self.session = Some((peer, id));
        Ok(())
    }

    /// Waits for an answer and drops what comes before it, such as the replay of a session.
    async fn quietly<T>(
        &mut self,
        answer: impl Future<Output = Result<T, acp::Error>>,
    ) -> Result<T, Fault> {
        let mut answer = std::pin::pin!(answer);
        loop {
            tokio::select! {
                biased;
                Some(_) = self.connection.events.recv() => {}
                answer = &mut answer => return self.checked(answer),
            }
        }
    }

    fn checked<T>(&self, answer: Result<T, acp::Error>) -> Result<T, Fault> {
        answer.map_err(|error| match error.code {
            _ if self.connection.is_broken() => self.connection.fault(),
            ErrorCode::AUTH_REQUIRED => Fault::NeedsSignIn(self.sign_in_methods.clone()),
            _ => Fault::Refused(format!(
                "The agent reported an error: {}",
                text::clipped(&error.to_string(), ERROR_BYTES)
            )),
        })
    }

    pub fn session_id(&self) -> Option<String> {
        self.session.as_ref().map(|(_, id)| id.to_string())
    }

    /// Begins a turn, which `next` then reports.
    pub fn prompt(&mut self, blocks: Vec<String>) {
        let blocks = blocks
            .into_iter()
            .map(|text| ContentBlock::Text(TextContent::new(text)))
            .collect();
        self.answer = self.session.as_ref().map(|(peer, id)| {
            peer.send_request(PromptRequest::new(id.clone(), blocks))
                .block_task()
                .boxed()
                .into()
        });
    }

    pub fn cancel(&self) {
        // If it cannot be told, `next` says why.
        let _ = self
            .session
            .as_ref()
            .map(|(peer, id)| peer.send_notification(CancelNotification::new(id.clone())));
    }

    /// Safe to cancel.
    pub async fn next(&mut self) -> Result<Event, Fault> {
        let Some(answer) = &mut self.answer else {
            return Err(self.connection.fault());
        };
        let answer = tokio::select! {
            // What was reported before the answer is already in the queue.
            biased;
            Some(event) = self.connection.events.recv() => return Ok(event),
            answer = answer.get_mut() => answer,
        };
        self.answer = None;
        let reason = self.checked(answer)?.stop_reason;
        self.is_new_session = false;
        Ok(Event::Ended(match reason {
            StopReason::Cancelled => Ending::Cancelled,
            StopReason::Refusal => Ending::CutShort("The agent declined to go on."),
            StopReason::MaxTokens | StopReason::MaxTurnRequests => {
                Ending::CutShort("The agent reached its limit for one turn.")
            }
            _ => Ending::Finished,
        }))
    }

    pub async fn ignore_until_gone(&mut self) {
        let Connection {
            events, failing, ..
        } = &mut self.connection;
        failing
            .run_until_cancelled(async { while events.recv().await.is_some() {} })
            .await;
    }

    pub async fn end(self) {
        self.connection.end().await;
    }
}
