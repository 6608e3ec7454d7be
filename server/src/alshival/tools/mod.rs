//! Agents at the terminal: their tokens, tools, attachments and launches.

mod attachments;
mod chat_tokens;
mod holder;
mod launches;
mod toolset;

use std::sync::Arc;

use api::Caller;
use api::alshival::tools::{TokenRequest, ToolService};
use protocol::agent::{Context, NewToken, TokenInfo, Tokens};
use protocol::{ApiError, ChannelId, ErrorCode, LaunchId, TerminalInfo, TokenId, UserId};

use crate::access::{self, Right};
use crate::directory::{Directory, Roster};
use crate::news::News;
use crate::requests::{self, Repeats};
use crate::store::tokens::{self, TokenRow};
use crate::store::{Timestamp, now};
use crate::terminals::Terminals;
use crate::{secret, text};
pub use attachments::{Frozen, blank};
pub use chat_tokens::{ChatToken, ChatTokens};
pub use launches::Launches;
pub use toolset::{INSTRUCTIONS, Tools};

/// What a chat's agent knows our MCP server as. Codex drops a client's server for one of the same
/// name in its settings, so this is not the `neural-terminal` that people paste there.
pub const CHAT_SERVER_NAME: &str = "alshival";

const USUAL_LIFETIME: Timestamp = 60 * 60;
const LONGEST_LIFETIME: Timestamp = 365 * 24 * 60 * 60;
const MAX_TOKENS: usize = 100;

/// What all agents' tools share.
pub struct Toolbox {
    roster: Roster,
    pub(super) terminals: Arc<Terminals>,
    pub launches: Launches,
    pub(super) chat_tokens: ChatTokens,
    new_tokens: Repeats<NewToken>,
}

impl Toolbox {
    pub fn new(roster: Roster, terminals: Arc<Terminals>, news: News) -> Self {
        Self {
            launches: Launches::new(roster.clone(), terminals.clone(), news),
            roster,
            terminals,
            chat_tokens: ChatTokens::default(),
            new_tokens: Repeats::new(requests::A_DAY),
        }
    }

    /// Of the terminal or the machine with this id, if a turn of this person's reaches it.
    pub fn name_of(
        &self,
        user_id: &UserId,
        channel_id: Option<&ChannelId>,
        id: &str,
    ) -> Option<String> {
        let seen = self.terminals.visible(user_id, &id.into());
        let terminal = seen.and_then(|seen| holder::reach(channel_id, seen));
        let machine = || {
            Some(
                self.terminals
                    .machines
                    .find(user_id, &id.into())
                    .ok()?
                    .name
                    .clone(),
            )
        };
        terminal.map(|(entry, _)| entry.title()).or_else(machine)
    }

    async fn issue_token(
        &self,
        caller: &Caller,
        request: TokenRequest,
    ) -> Result<NewToken, ApiError> {
        let caller = caller.clone();
        self.roster
            .change(move |db, directory| {
                let info = approve(directory, &caller, request)?;
                let token = secret::random();
                let row = TokenRow {
                    info,
                    digest: secret::digest(&token),
                    user_id: caller.user_id,
                };
                tokens::add(db, &row, now())?;
                Ok(NewToken {
                    token,
                    info: row.info,
                })
            })
            .await
    }
}

fn check_channel(
    directory: &Directory,
    caller: &Caller,
    channel_id: Option<&ChannelId>,
) -> Result<(), ApiError> {
    channel_id.map_or(Ok(()), |id| {
        access::require_channel(directory, &caller.user_id, id, Right::Join).map(drop)
    })
}

fn own_tokens(directory: &Directory, caller: &Caller) -> Vec<TokenInfo> {
    let own = directory
        .person(&caller.user_id)
        .into_iter()
        .flat_map(|person| person.live_tokens());
    own.map(|token| token.info.clone()).collect()
}

/// The token that a request may have.
fn approve(
    directory: &Directory,
    caller: &Caller,
    request: TokenRequest,
) -> Result<TokenInfo, ApiError> {
    let TokenRequest {
        channel_id,
        name,
        ttl_s,
        request_id,
    } = request;
    access::require_signed_in(directory, caller)?;
    check_channel(directory, caller, channel_id.as_ref())?;
    let id = requests::new_id(caller, "token", request_id.as_deref())?;
    let own = own_tokens(directory, caller);
    if own.iter().any(|token| token.id == id) {
        return Err(ErrorCode::WrongState
            .with("That request has made its token, which cannot be shown again."));
    }
    let lifetime = ttl_s.unwrap_or(USUAL_LIFETIME);
    if !(1..=LONGEST_LIFETIME).contains(&lifetime) {
        return Err(ErrorCode::BadInput.with(format!(
            "ttl_s must be from 1 to {LONGEST_LIFETIME}, which is a year."
        )));
    }
    if own.len() >= MAX_TOKENS {
        return Err(ErrorCode::OverLimit.with(format!(
            "You already have {MAX_TOKENS} tokens. Revoke one first."
        )));
    }
    let name = text::optional_label("name", name)?.unwrap_or_else(|| "Agent".into());
    // The clock counts whole seconds, and a token never lasts less than was asked.
    Ok(TokenInfo {
        id,
        name,
        channel_id,
        expires_at: now() + lifetime + 1,
    })
}

#[async_trait::async_trait]
impl ToolService for Toolbox {
    async fn create_token(
        &self,
        caller: &Caller,
        request: TokenRequest,
    ) -> Result<NewToken, ApiError> {
        let request_id = request.request_id.clone();
        let issue = self.issue_token(caller, request);
        let token = self
            .new_tokens
            .once(caller.user_id.as_str(), request_id.as_deref(), issue)
            .await?;
        // A repeat is answered from memory, and the caller may have left the channel since.
        check_channel(
            &self.roster.directory(),
            caller,
            token.info.channel_id.as_ref(),
        )?;
        Ok(token)
    }

    fn list_tokens(&self, caller: &Caller) -> Tokens {
        Tokens {
            tokens: own_tokens(&self.roster.directory(), caller),
        }
    }

    async fn revoke_token(&self, caller: &Caller, token_id: TokenId) -> Result<(), ApiError> {
        let user_id = caller.user_id.clone();
        let was_there = self
            .roster
            .change(move |db, _| Ok(tokens::remove(db, &token_id, &user_id)?))
            .await?;
        was_there
            .then_some(())
            .ok_or_else(|| access::not_found("token"))
    }

    async fn chat_context(
        &self,
        caller: &Caller,
        channel_id: Option<ChannelId>,
    ) -> Result<Context, ApiError> {
        let frozen = self.freeze(caller, channel_id.as_ref()).await?;
        Ok(Context {
            snapshots: frozen
                .into_iter()
                .map(Frozen::unless_paused_since)
                .collect(),
        })
    }

    async fn claim_launch(
        &self,
        caller: &Caller,
        launch_id: LaunchId,
    ) -> Result<TerminalInfo, ApiError> {
        self.launches.claim(caller, &launch_id).await
    }
}
