//! The terminals that go along with a message.

use std::sync::Arc;
use std::time::Duration;

use api::Caller;
use protocol::agent::Attachment;
use protocol::{
    Activity, AgentMode, ApiError, ChannelId, CommandRef, ErrorCode, FinishedCommand, TerminalId,
    UserId,
};
use tokio::time::timeout;

use super::holder::reach;
use super::{Toolbox, check_channel};
use crate::terminals::Entry;

const MOST_ATTACHED: usize = 3;
const ATTACHED_BYTES: usize = 4 * 1024;

const COMMAND_BYTES: usize = 32 * 1024;
const READ_TIME: Duration = Duration::from_secs(5);

/// A terminal as it was a moment ago.
pub struct Frozen {
    attachment: Attachment,
    entry: Arc<Entry>,
    pauses_before: u64,
}

impl Frozen {
    pub fn terminal_id(&self) -> &TerminalId {
        &self.entry.id
    }

    /// Call it where the result is kept, so that a pause finds it there or is found here.
    pub fn unless_paused_since(mut self) -> Attachment {
        if self.entry.summary().pauses != self.pauses_before {
            blank(&mut self.attachment);
        }
        self.attachment
    }
}

/// Leaves only what an agent may know of a paused terminal.
pub fn blank(attachment: &mut Attachment) {
    attachment.output.clear();
    attachment.terminal.activity = Activity::default();
    attachment.terminal.agent_mode = AgentMode::StatusOnly;
}

impl Toolbox {
    /// The terminals that this person last used, or with a channel, those of them that are its own.
    pub async fn freeze(
        &self,
        caller: &Caller,
        channel_id: Option<&ChannelId>,
    ) -> Result<Vec<Frozen>, ApiError> {
        check_channel(&self.roster.directory(), caller, channel_id)?;
        let used = self.terminals.recently_used(&caller.user_id);
        let chosen: Vec<_> = used
            .filter_map(|seen| reach(channel_id, seen))
            .take(MOST_ATTACHED)
            .collect();
        let mut frozen = Vec::new();
        for (entry, right) in chosen {
            let pauses_before = entry.summary().pauses;
            let read = async { entry.terminal_for(right)?.read(None, ATTACHED_BYTES).await };
            // A message goes without a terminal whose machine is offline, or slow to say so.
            let Ok(Ok(text)) = timeout(READ_TIME, read).await else {
                continue;
            };
            let attachment = Attachment {
                terminal_id: entry.id.clone(),
                output: text.output,
                sequence: text.sequence,
                terminal: entry.shared_info(right),
                is_one_command: false,
            };
            frozen.push(Frozen {
                attachment,
                entry,
                pauses_before,
            });
        }
        Ok(frozen)
    }

    /// One command, as if it were its terminal's last and had printed all of its text.
    pub async fn freeze_command(
        &self,
        caller: &Caller,
        about: CommandRef,
    ) -> Result<Frozen, ApiError> {
        let CommandRef {
            terminal_id,
            number,
        } = about;
        let (entry, right) = self.terminals.seen_by(caller, &terminal_id)?;
        let pauses_before = entry.summary().pauses;
        let terminal = entry.terminal_for(right)?;
        let marked = terminal.command(number, COMMAND_BYTES).await?;
        if marked.is_withheld {
            return Err(ErrorCode::WrongState.with("Alshival is paused in that terminal, or was while the command ran. Remove the command to send this."));
        }
        let mut info = entry.shared_info(right);
        // One that has not ended is the running command.
        info.activity.last_command = marked.duration_ms.map(|duration_ms| FinishedCommand {
            number,
            command: marked.command,
            exit_code: marked.exit_code,
            duration_ms,
        });
        let note = if marked.is_cut {
            "[Earlier output was truncated.]\n"
        } else {
            ""
        };
        let attachment = Attachment {
            terminal_id,
            output: format!("{note}{}", marked.output),
            sequence: terminal.read(None, 1).await?.sequence,
            terminal: info,
            is_one_command: true,
        };
        Ok(Frozen {
            attachment,
            entry,
            pauses_before,
        })
    }

    /// Whether the terminal is still there, and this person may no longer see it.
    pub fn is_barred(&self, user_id: &UserId, id: &TerminalId) -> bool {
        self.terminals.visible(user_id, id).is_none() && self.terminals.get(id).is_some()
    }
}
