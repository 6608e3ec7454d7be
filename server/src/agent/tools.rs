//! The six tools, for one token.

use std::sync::Arc;

use app::api::Caller;
use app::api::agent::AgentTools;
use protocol::agent::{
    InputSent, Launch, NoArguments, OpenTerminal, Read, ReadScreen, ReadTerminal, ScreenRead,
    SendInput, Standing, Terminals, Text, WaitTerminal, Waited,
};
use protocol::limits::FRAME_BYTES;
use protocol::{ApiError, ErrorCode, keys};

use super::Agents;
use super::holder::{Authority, Holder};
use crate::access::Right;
use crate::secret;
use crate::store::now;
use crate::terminals::{Entry, input_refusal};

const USUAL_READ_BYTES: usize = 16 * 1024;
const MAX_READ_BYTES: usize = 256 * 1024;
const MAX_KEYS: usize = 1000;

#[derive(Clone)]
pub struct Tools {
    pub(super) agents: Arc<Agents>,
    digest: String,
}

impl Tools {
    pub fn for_token(agents: Arc<Agents>, token: &str) -> Result<Self, ApiError> {
        let tools = Self { agents, digest: secret::digest(token) };
        tools.holder().map(|_| tools.clone())
    }

    /// It is looked up afresh each time.
    fn holder(&self) -> Result<Holder, ApiError> {
        let directory = self.agents.people.directory();
        let token = directory.tokens.iter().find(|token| token.digest == self.digest);
        let outside = token.filter(|token| now() < token.info.expires_at).map(|token| Holder {
            caller: Caller { user_id: token.user_id.clone(), device_id: None },
            channel_id: token.info.channel_id.clone(),
            authority: Authority::Token(token.info.id.clone()),
        });
        let holder = outside.or_else(|| self.agents.chat_tokens.holder(&self.digest));
        holder.filter(|holder| directory.active(&holder.caller.user_id).is_some()).ok_or_else(|| {
            ErrorCode::NotSignedIn.with("The token is missing, expired or revoked. Ask the person for a new one, from Connect an agent.")
        })
    }

    pub(super) fn find(&self, id: &str) -> Result<Arc<Entry>, ApiError> {
        let Holder { caller, channel_id, .. } = self.holder()?;
        let found = self
            .agents
            .reach(&caller, channel_id.as_ref())
            .into_iter()
            .find(|(entry, _)| entry.id == id);
        let missing = || {
            ErrorCode::NotFound.with(
                "This token reaches no such terminal. list_terminals gives those that it does.",
            )
        };
        found.map(|(entry, _)| entry).ok_or_else(missing)
    }
}

fn standing(entry: &Entry) -> Standing {
    let info = entry.info(Right::Join);
    Standing { status: info.status, exit_code: info.exit_code, agent_mode: info.agent_mode }
}

#[async_trait::async_trait]
impl AgentTools for Tools {
    async fn list_terminals(&self, _: NoArguments) -> Result<Terminals, ApiError> {
        let Holder { caller, channel_id, .. } = self.holder()?;
        let reach = self.agents.reach(&caller, channel_id.as_ref());
        Ok(Terminals {
            terminals: reach.iter().map(|(entry, right)| entry.shared_info(*right)).collect(),
        })
    }

    async fn read_terminal(&self, arguments: ReadTerminal) -> Result<Read, ApiError> {
        let entry = self.find(&arguments.terminal_id)?;
        let _working = self.agents.terminals.show_agent_at_work(&entry);
        let max_bytes = arguments.max_bytes.unwrap_or(USUAL_READ_BYTES).clamp(4, MAX_READ_BYTES);
        let terminal = entry.terminal.clone();
        let read = move || terminal.read_shared(arguments.after, max_bytes);
        let mut text = self.agents.render(read).await?;
        self.find(&entry.id)?;
        // A pause can overtake the rendering.
        if entry.terminal.is_paused() {
            let sequence = arguments.after.unwrap_or(u64::MAX).min(text.sequence);
            text = Text { sequence, gap: true, ..Text::default() };
        }
        Ok(Read { text, standing: standing(&entry) })
    }

    async fn read_screen(&self, arguments: ReadScreen) -> Result<ScreenRead, ApiError> {
        let entry = self.find(&arguments.terminal_id)?;
        let _working = self.agents.terminals.show_agent_at_work(&entry);
        Ok(ScreenRead { display: entry.terminal.shared_screen(), standing: standing(&entry) })
    }

    async fn send_terminal_input(&self, arguments: SendInput) -> Result<InputSent, ApiError> {
        let entry = self.find(&arguments.terminal_id)?;
        let (text, names) =
            (arguments.text.unwrap_or_default(), arguments.keys.unwrap_or_default());
        if text.len() > FRAME_BYTES || names.len() > MAX_KEYS {
            return Err(ErrorCode::TooLarge
                .with("One call can send 64 KiB of text and 1000 keys. Nothing was sent."));
        }
        if text.is_empty() && names.is_empty() {
            return Err(ErrorCode::BadInput.with("Give text, keys or both."));
        }
        let unknown = |name| {
            ErrorCode::BadInput.with(format!(
                "There is no key called {name:.40}, so nothing was sent. Keys are {}.",
                keys::NAMES
            ))
        };
        let keys: Vec<_> = names
            .iter()
            .map(|name| keys::named(name).ok_or_else(|| unknown(name)))
            .collect::<Result<_, _>>()?;
        let sequence = entry.terminal.type_as_agent(&text, &keys).map_err(input_refusal)?;
        drop(self.agents.terminals.show_agent_at_work(&entry));
        Ok(InputSent { sequence })
    }

    async fn wait_terminal(&self, arguments: WaitTerminal) -> Result<Waited, ApiError> {
        self.wait(arguments).await
    }

    async fn open_terminal(&self, arguments: OpenTerminal) -> Result<Launch, ApiError> {
        let holder = self.holder()?;
        self.agents.check_channel(&holder.caller, holder.channel_id.as_ref())?;
        let launch = self.agents.launches.request(holder, arguments).await?;
        self.holder().map(|_| launch)
    }
}
