//! Turns what an agent reports during one turn into rows.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use protocol::chat::{Body, Permission, PermissionStatus, Reply, ToolCall, ToolStatus};
use protocol::{RowId, UserId};
use tokio::time::Instant;

use super::Chats;
use super::acp::{Asking, Fault, Progress, ToolReport};
use super::chat::Chat;
use super::limits::MAX_BYTES;
use crate::markdown;
use crate::store::messages::NewMessage;

pub const OUTGROWN: &str = "The answer outgrew the chat. Start a new one.";
/// Every member loads a channel's messages, fifty at a time.
const CHANNEL_REPLY_BYTES: usize = 1024 * 1024;
const TOO_LONG_FOR_CHANNEL: &str =
    "An answer in a channel can have at most 1 MiB. Ask in a private chat.";
/// An agent that asks for more at once has the rest refused.
const MAX_OPEN_REQUESTS: usize = 16;
/// Showing a reply costs as much as it is long, so a long one is shown less often. The cost of a
/// second of streaming is then the same however long the reply, and however small its chunks.
const SHOW_INTERVAL: Duration = Duration::from_millis(30);
const SHOW_INTERVAL_PER_BYTE: Duration = Duration::from_micros(1);

pub struct Transcriber {
    chats: Chats,
    chat: Arc<Chat>,
    sender_id: UserId,
    reply: Option<OpenReply>,
    /// Each call's row and latest state, by the agent's id for it.
    tools: HashMap<String, (RowId, ToolCall)>,
    is_blank: bool,
    is_stopped: bool,
}

/// The reply that is being written.
struct OpenReply {
    row_id: Option<RowId>,
    text: String,
    shown_bytes: usize,
    next_showing: Instant,
}

impl OpenReply {
    fn new() -> Self {
        Self {
            row_id: None,
            text: String::new(),
            shown_bytes: 0,
            next_showing: Instant::now(),
        }
    }

    /// When to show the text that people have not seen, if there is any.
    fn due(&self) -> Option<Instant> {
        (self.shown_bytes < self.text.len()).then_some(self.next_showing)
    }

    fn note_shown(&mut self, now: Instant) {
        self.shown_bytes = self.text.len();
        self.next_showing = now + SHOW_INTERVAL + SHOW_INTERVAL_PER_BYTE * self.shown_bytes as u32;
    }
}

impl Transcriber {
    pub fn new(chats: Chats, chat: Arc<Chat>, sender_id: UserId) -> Self {
        Self {
            chats,
            chat,
            sender_id,
            reply: None,
            tools: HashMap::new(),
            is_blank: true,
            is_stopped: false,
        }
    }

    pub fn is_blank(&self) -> bool {
        self.is_blank
    }

    /// From here on, a tool that ends was ended by us, whatever the agent calls it.
    pub fn note_stop(&mut self) {
        self.is_stopped = true;
    }

    pub fn has_open_tool(&self) -> bool {
        self.tools
            .values()
            .any(|(_, call)| call.status == ToolStatus::Running)
    }

    /// When to call [`Self::show_reply`].
    pub fn reply_due(&self) -> Option<Instant> {
        self.reply.as_ref()?.due()
    }

    pub async fn write(&mut self, progress: Progress) -> Result<(), Fault> {
        match progress {
            Progress::Text(text) => self.write_text(&text).await,
            Progress::Tool(report) => self.write_tool(report).await,
            Progress::Other => Ok(()),
        }
    }

    async fn write_text(&mut self, more: &str) -> Result<(), Fault> {
        if self.reply.is_none() && more.trim().is_empty() {
            return Ok(());
        }
        let reply = self.reply.get_or_insert_with(OpenReply::new);
        let (most, problem) = match self.chat.channel_id {
            Some(_) => (CHANNEL_REPLY_BYTES, TOO_LONG_FOR_CHANNEL),
            None => (MAX_BYTES, OUTGROWN),
        };
        if reply.text.len() + more.len() > most {
            return Err(Fault::Broken(problem.into()));
        }
        reply.text.push_str(more);
        if Instant::now() >= reply.next_showing {
            self.show_reply().await?;
        }
        Ok(())
    }

    pub async fn show_reply(&mut self) -> Result<(), Fault> {
        let Some(mut reply) = self.reply.take_if(|reply| reply.due().is_some()) else {
            return Ok(());
        };
        let html = markdown::render(reply.text.clone()).await;
        let body = Body::Reply(Reply {
            html,
            text: reply.text.clone(),
        });
        reply.row_id = Some(self.put(reply.row_id.take(), body).await?);
        reply.note_shown(Instant::now());
        self.reply = Some(reply);
        Ok(())
    }

    /// Replaces a row's body, or adds a row. Returns its id.
    async fn put(&mut self, row_id: Option<RowId>, body: Body) -> Result<RowId, Fault> {
        self.is_blank = false;
        let after_message = self.chats.after_message(&self.chat);
        let put = self.chat.show(
            move |state, _| match row_id.and_then(|id| state.item_mut(&id)) {
                Some(item) => {
                    item.row.body = body;
                    item.row.id.clone()
                }
                None => state.add(body, after_message),
            },
        );
        Ok(put.await?)
    }

    async fn write_tool(&mut self, report: ToolReport) -> Result<(), Fault> {
        let (row_id, call) = self.tools.remove(&report.id).unzip();
        if row_id.is_none() {
            self.finish_reply().await?;
        }
        let before = call.unwrap_or_default();
        let was_cut_off =
            self.is_stopped && matches!(before.status, ToolStatus::Running | ToolStatus::Stopped);
        let id = report.id.clone();
        let mut call = report.applied_to(before);
        if was_cut_off && call.status != ToolStatus::Running {
            call.status = ToolStatus::Stopped;
        }
        let row_id = self.put(row_id, Body::Tool(call.clone())).await?;
        self.tools.insert(id, (row_id, call));
        Ok(())
    }

    pub async fn ask(&mut self, report: ToolReport, asking: Asking) -> Result<(), Fault> {
        self.finish_reply().await?;
        self.is_blank = false;
        let known = self.tools.get(&report.id).map(|(_, call)| call.clone());
        let ToolCall {
            title,
            input,
            output,
            ..
        } = report.applied_to(known.unwrap_or_default());
        let body = Body::Permission(Permission {
            title,
            input: [input, output].join("\n").trim().into(),
            options: asking.options.clone(),
            status: PermissionStatus::Open,
            answer: None,
        });
        let after_message = self.chats.after_message(&self.chat);
        let asked = self.chat.record(move |state, controls| {
            if controls.askings.len() < MAX_OPEN_REQUESTS {
                controls
                    .askings
                    .insert(state.add(body, after_message), asking);
            }
        });
        Ok(asked.await?)
    }

    /// In a channel, a finished reply becomes one of its messages.
    pub async fn finish_reply(&mut self) -> Result<(), Fault> {
        self.show_reply().await?;
        let Some(OpenReply {
            row_id: Some(row_id),
            text,
            ..
        }) = self.reply.take()
        else {
            return Ok(());
        };
        let Some(channel_id) = self.chat.channel_id.clone() else {
            return Ok(());
        };
        let author_id = self.sender_id.clone();
        let answer = NewMessage {
            is_quiet: true,
            channel_id,
            author_id,
            text,
            from_agent: true,
            request_key: None,
        };
        if self.chats.channels.post(answer).await.is_ok() {
            self.chat
                .record(move |state, _| state.remove(&row_id))
                .await?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bytes rendered for a reply that comes in 4-byte chunks, one each millisecond.
    fn rendered_for(bytes: usize) -> usize {
        let mut reply = OpenReply::new();
        let mut now = Instant::now();
        let mut rendered = 0;
        while reply.text.len() < bytes {
            now += Duration::from_millis(1);
            reply.text.push_str("word");
            if reply.due().is_some_and(|due| now >= due) {
                rendered += reply.text.len();
                reply.note_shown(now);
            }
        }
        rendered
    }

    #[test]
    fn rendering_grows_no_faster_than_the_stream() {
        for bytes in [64_000, 640_000, 6_400_000] {
            assert!(rendered_for(bytes) < 250 * bytes, "{bytes}");
        }
    }
}
