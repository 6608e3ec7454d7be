//! From a process to a session: what each side can do, and where the conversation left off.

use std::path::Path;

use agent_client_protocol::schema::ProtocolVersion;
use agent_client_protocol::v1::schema::{
    AuthMethod, ClientCapabilities, HttpHeader, Implementation, InitializeRequest,
    LoadSessionRequest, McpServer, McpServerHttp, NewSessionRequest, ResumeSessionRequest,
    SessionId,
};
use agent_client_protocol::{self as acp, UntypedMessage};
use protocol::chat::AgentOption;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::options::{self, Tuner};
use super::{Agent, Event, Fault};
use crate::alshival::tools::CHAT_SERVER_NAME;
use crate::text::clipped;

const MOST_METHODS: usize = 8;
const METHOD_TEXT_BYTES: usize = 200;
const MOST_EARLY_NEWS: usize = 16;

/// What an agent says of itself.
#[derive(Default)]
pub struct Greeting {
    pub name: String,
    pub methods: Vec<Method>,
    pub takes_images: bool,
    /// It can reach an MCP server over HTTP.
    pub takes_tools: bool,
    can_resume: bool,
    can_load: bool,
}

/// A way to sign in.
pub struct Method {
    pub id: String,
    pub name: String,
    pub description: Option<String>,
    pub in_terminal: Option<InTerminal>,
}

#[derive(Deserialize)]
pub struct InTerminal {
    /// Without it, the agent's own command line is run, with these arguments added.
    pub command: Option<String>,
    #[serde(default)]
    pub args: Vec<String>,
    #[serde(default)]
    pub env: std::collections::HashMap<String, String>,
}

/// Where an agent finds our tools.
pub struct ToolServer<'a> {
    pub url: &'a str,
    pub token: &'a str,
}

impl Agent {
    /// The library refuses an agent that speaks another version, and names both.
    pub async fn greet(&mut self) -> Result<(), Fault> {
        let peer = self.connection.peer().await?;
        let us = Implementation::new("neural-terminal", env!("CARGO_PKG_VERSION"));
        let hello = InitializeRequest::new(ProtocolVersion::V1)
            .client_info(us)
            .client_capabilities(capabilities());
        let hello = self.quietly(peer.send_request(hello).block_task()).await?;
        let can = hello.agent_capabilities;
        let methods = hello.auth_methods.into_iter().take(MOST_METHODS);
        self.greeting = Greeting {
            name: hello.agent_info.map(|info| info.name).unwrap_or_default(),
            methods: methods.map(method).collect(),
            takes_images: can.prompt_capabilities.image,
            takes_tools: can.mcp_capabilities.http,
            can_resume: can.session_capabilities.resume.is_some(),
            can_load: can.load_session,
        };
        self.peer = Some(peer);
        Ok(())
    }

    /// Takes up the `earlier` session if the agent can, and otherwise begins one.
    pub async fn open_session(
        &mut self,
        folder: &Path,
        earlier: Option<String>,
        tools: &ToolServer<'_>,
    ) -> Result<(Tuner, Vec<AgentOption>), Fault> {
        let bearer = HttpHeader::new("Authorization", format!("Bearer {}", tools.token));
        let server = McpServerHttp::new(CHAT_SERVER_NAME, tools.url).headers(vec![bearer]);
        let servers = Vec::from_iter(self.greeting.takes_tools.then_some(McpServer::Http(server)));
        if let Some(id) = earlier.map(SessionId::new) {
            match self.take_up(&id, folder, servers.clone()).await {
                Ok(Some(opened)) => {
                    self.is_new_session = false;
                    return self.opened(id, &opened);
                }
                // It may have lost the session, or be another agent.
                Ok(None) | Err(Fault::Refused(_)) => {}
                Err(fault) => return Err(fault),
            }
        }
        let new = NewSessionRequest::new(folder).mcp_servers(servers);
        let opened = self.request("session/new", new).await?;
        let nameless = || Fault::CannotStart("The agent gave its session no id.".into());
        let id = opened["sessionId"].as_str().ok_or_else(nameless)?;
        self.opened(SessionId::new(id), &opened)
    }

    /// Resuming is preferred, since loading replays the whole conversation.
    async fn take_up(
        &mut self,
        id: &SessionId,
        folder: &Path,
        servers: Vec<McpServer>,
    ) -> Result<Option<Value>, Fault> {
        if self.greeting.can_resume {
            let resume = ResumeSessionRequest::new(id.clone(), folder).mcp_servers(servers);
            self.request("session/resume", resume).await.map(Some)
        } else if self.greeting.can_load {
            let load = LoadSessionRequest::new(id.clone(), folder).mcp_servers(servers);
            self.request("session/load", load).await.map(Some)
        } else {
            Ok(None)
        }
    }

    fn opened(
        &mut self,
        id: SessionId,
        opened: &Value,
    ) -> Result<(Tuner, Vec<AgentOption>), Fault> {
        self.session_id = Some(id.clone());
        let tuner = Tuner::new(self.peer()?.clone(), id);
        Ok((tuner, options::of_session(opened)))
    }

    /// Untyped, because the library has dropped the `models` that some agents still answer with.
    async fn request(&mut self, method: &str, params: impl Serialize) -> Result<Value, Fault> {
        let request = self.checked(UntypedMessage::new(method, params))?;
        let answer = self.peer()?.send_request(request).block_task();
        self.quietly(answer).await
    }

    /// Waits for an answer and drops the talk that comes before it, such as the replay of a session.
    async fn quietly<T>(
        &mut self,
        answer: impl Future<Output = Result<T, acp::Error>>,
    ) -> Result<T, Fault> {
        let mut answer = std::pin::pin!(answer);
        loop {
            tokio::select! {
                biased;
                Some(event) = self.connection.events.recv() => {
                    if let Event::News(news) = event && self.early_news.len() < MOST_EARLY_NEWS {
                        self.early_news.push(news);
                    }
                }
                answer = &mut answer => return self.checked(answer),
            }
        }
    }
}

/// Those under `_meta` are conventions that the agents share outside the standard.
fn capabilities() -> ClientCapabilities {
    let capabilities = json!({
        "auth": { "terminal": true },
        "elicitation": { "form": {}, "url": {} },
        "session": { "configOptions": { "boolean": {} }, "notices": {} },
        "_meta": { "terminal_output": true, "terminal_output_delta": true, "terminal-auth": true },
    });
    serde_json::from_value(capabilities).unwrap_or_default()
}

fn method(method: AuthMethod) -> Method {
    let by_convention = method
        .meta()
        .and_then(|meta| InTerminal::deserialize(meta.get("terminal-auth")?).ok());
    Method {
        id: method.id().to_string(),
        name: clipped(method.name(), METHOD_TEXT_BYTES),
        description: method
            .description()
            .map(|text| clipped(text, METHOD_TEXT_BYTES)),
        in_terminal: match method {
            AuthMethod::Terminal(terminal) => Some(InTerminal {
                command: None,
                args: terminal.args,
                env: terminal.env,
            }),
            _ => by_convention,
        },
    }
}
