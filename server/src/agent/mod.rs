//! Agents at the terminal: their tokens, tools, snapshots and launches.

mod chat_tokens;
mod holder;
mod launches;
pub mod mcp;
mod tools;
mod wait;

use std::cmp::Reverse;
use std::sync::Arc;

use app::api::Caller;
use app::api::agent::{AgentService, TokenRequest};
use protocol::agent::{Context, NewToken, Snapshot, TokenInfo, Tokens};
use protocol::{ApiError, ErrorCode, TerminalInfo};
use tokio::sync::Semaphore;

use crate::access::{self, Right};
use crate::people::People;
use crate::requests::{self, Repeats};
use crate::store::tokens::{self, TokenRow};
use crate::store::{Timestamp, now};
use crate::terminals::{Entry, Terminals};
use crate::{secret, text};
pub use chat_tokens::{ChatToken, ChatTokens};
pub use launches::Launches;
pub use tools::Tools;

const USUAL_LIFETIME: Timestamp = 60 * 60;
const LONGEST_LIFETIME: Timestamp = 365 * 24 * 60 * 60;
const MAX_TOKENS: usize = 100;
const SNAPSHOTS: usize = 3;
const SNAPSHOT_BYTES: usize = 4 * 1024;
/// Fewer than the blocking threads, so that rendering never starves the store.
const RENDERERS: usize = 2;

pub struct Agents {
    people: Arc<People>,
    terminals: Arc<Terminals>,
    pub launches: Arc<Launches>,
    pub chat_tokens: ChatTokens,
    rendering: Arc<Semaphore>,
    new_tokens: Repeats<NewToken>,
}

impl Agents {
    pub fn new(people: Arc<People>, terminals: Arc<Terminals>) -> Self {
        let launches = Arc::new(Launches::new(people.clone(), terminals.clone()));
        let rendering = Arc::new(Semaphore::new(RENDERERS));
        let new_tokens = Repeats::new(requests::A_DAY);
        Self {
            people,
            terminals,
            launches,
            chat_tokens: ChatTokens::default(),
            rendering,
            new_tokens,
        }
    }

    /// Whether the terminal is still there, and this person may no longer see it.
    pub fn is_barred(&self, user_id: &str, terminal_id: &str) -> bool {
        let directory = self.people.directory();
        self.terminals.get(terminal_id).is_some_and(|entry| {
            access::to_terminal(&directory, user_id, &entry.ownership).is_none()
        })
    }

    /// What a person may join, or with a channel, only that channel's terminals.
    fn reach(&self, caller: &Caller, channel_id: Option<&String>) -> Vec<(Arc<Entry>, Right)> {
        let mut entries = self.terminals.visible_to(caller);
        entries.retain(|(entry, _)| {
            channel_id.is_none() || entry.ownership.channel_id.as_ref() == channel_id
        });
        entries
    }

    fn check_channel(&self, caller: &Caller, channel_id: Option<&String>) -> Result<(), ApiError> {
        let Some(id) = channel_id else { return Ok(()) };
        let directory = self.people.directory();
        let held = directory
            .channel(id)
            .and_then(|channel| access::to_channel(&directory, &caller.user_id, channel));
        access::require(held, Right::Join, "channel").map(drop)
    }

    async fn render<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, ApiError> {
        let turn = self.rendering.clone().acquire_owned().await;
        let rendered = tokio::task::spawn_blocking(move || (work(), turn).0).await;
        rendered.map_err(|_| ErrorCode::Internal.with("The output could not be rendered."))
    }
    async fn issue_token(
        &self,
        caller: &Caller,
        request: TokenRequest,
    ) -> Result<NewToken, ApiError> {
        let TokenRequest { channel_id, name, ttl_s, request_id } = request;
        self.check_channel(caller, channel_id.as_ref())?;
        let id = requests::new_id(caller, "token", request_id.as_deref())?;
        if self.list_tokens(caller).tokens.iter().any(|token| token.id == id) {
            return Err(ErrorCode::WrongState
                .with("That request has made its token, which cannot be shown again."));
        }
        let lifetime = ttl_s.unwrap_or(USUAL_LIFETIME);
        if !(1..=LONGEST_LIFETIME).contains(&lifetime) {
            return Err(ErrorCode::BadInput
                .with(format!("ttl_s must be from 1 to {LONGEST_LIFETIME}, which is a year.")));
        }
        if self.list_tokens(caller).tokens.len() >= MAX_TOKENS {
            return Err(ErrorCode::OverLimit
                .with(format!("You already have {MAX_TOKENS} tokens. Revoke one first.")));
        }
        let name = text::optional_label("name", name)?.unwrap_or_else(|| "Agent".into());
        // The clock counts whole seconds, and a token never lasts less than was asked.
        let info = TokenInfo { id, name, channel_id, expires_at: now() + lifetime + 1 };
        let token = secret::random();
        let row = TokenRow {
            info: info.clone(),
            digest: secret::digest(&token),
            user_id: caller.user_id.clone(),
        };
        self.people.change(move |db| Ok(tokens::add(db, &row, now())?)).await?;
        Ok(NewToken { token, info })
    }
}

#[async_trait::async_trait]
impl AgentService for Agents {
    async fn create_token(
        &self,
        caller: &Caller,
        request: TokenRequest,
    ) -> Result<NewToken, ApiError> {
        let request_id = request.request_id.clone();
        self.new_tokens
            .once(&caller.user_id, request_id.as_deref(), self.issue_token(caller, request))
            .await
    }

    fn list_tokens(&self, caller: &Caller) -> Tokens {
        let directory = self.people.directory();
        let own = directory
            .tokens
            .iter()
            .filter(|token| token.user_id == caller.user_id && now() < token.info.expires_at);
        Tokens { tokens: own.map(|token| token.info.clone()).collect() }
    }

    async fn revoke_token(&self, caller: &Caller, token_id: String) -> Result<(), ApiError> {
        let user_id = caller.user_id.clone();
        let was_there =
            self.people.change(move |db| Ok(tokens::remove(db, &token_id, &user_id)?)).await?;
        was_there.then_some(()).ok_or_else(|| access::not_found("token"))
    }

    async fn chat_context(
        &self,
        caller: &Caller,
        channel_id: Option<String>,
    ) -> Result<Context, ApiError> {
        self.check_channel(caller, channel_id.as_ref())?;
        let reach = self.reach(caller, channel_id.as_ref()).into_iter();
        let mut used: Vec<_> = reach
            .filter_map(|(entry, right)| Some((entry.last_used_by(&caller.user_id)?, entry, right)))
            .collect();
        used.sort_by_key(|(at, ..)| Reverse(*at));
        let snapshot = |(_, entry, right): (_, Arc<Entry>, Right)| {
            let text = entry.terminal.read_shared(None, SNAPSHOT_BYTES);
            Snapshot {
                terminal_id: entry.id.clone(),
                output: text.output,
                sequence: text.sequence,
                terminal: entry.shared_info(right),
            }
        };
        self.render(move || Context {
            snapshots: used.into_iter().take(SNAPSHOTS).map(snapshot).collect(),
        })
        .await
    }

    async fn claim_launch(
        &self,
        caller: &Caller,
        launch_id: String,
    ) -> Result<TerminalInfo, ApiError> {
        self.launches.claim(caller, &launch_id).await
    }
}
