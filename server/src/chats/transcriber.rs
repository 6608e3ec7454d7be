//! Turns what an agent reports during one turn into rows.

use std::collections::HashMap;
use std::sync::Arc;

use protocol::chat::{Body, Permission, Reply, ToolCall, ToolStatus};
use protocol::limits::MESSAGE_BYTES;

use super::Chats;
use super::acp::{Asking, Progress, ToolReport};
use super::chat::Chat;
use super::state::State;
use crate::markdown;
use crate::store::messages::NewMessage;

/// An agent that asks for more at once has the rest refused.
const MAX_OPEN_REQUESTS: usize = 16;

pub struct Transcriber {
    chats: Chats,
    chat: Arc<Chat>,
    sender_id: String,
    /// The row of the reply that is being written, and its text.
    reply: Option<(String, String)>,
    /// Each call's row and latest state, by the agent's id for it.
    tools: HashMap<String, (String, ToolCall)>,
    is_blank: bool,
    is_stopped: bool,
}

impl Transcriber {
    pub fn new(chats: Chats, chat: Arc<Chat>, sender_id: &str) -> Self {
        Self {
            chats,
            chat,
            sender_id: sender_id.into(),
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
        self.tools.values().any(|(_, call)| call.status == ToolStatus::Running)
    }

    pub async fn write(&mut self, progress: Progress) {
        match progress {
            Progress::Text(text) => {
                let mut rest = &*text;
                while !rest.is_empty() {
                    let (piece, later) = rest.split_at(rest.floor_char_boundary(MESSAGE_BYTES));
                    self.write_text(piece).await;
                    rest = later;
                }
            }
            Progress::Tool(report) => self.write_tool(report).await,
            Progress::Other => {}
        }
    }

    /// Replaces a row's body, or adds a row. Returns its id.
    async fn put(&mut self, row_id: Option<String>, body: Body) -> String {
        self.is_blank = false;
        let after_message = self.chats.after_message(&self.chat);
        let put = |state: &mut State| match row_id.and_then(|id| state.item_mut(&id)) {
            Some(item) => {
                item.row.body = body;
                item.row.id.clone()
            }
            None => state.add(body, after_message),
        };
        self.chat.show(put).await
    }

    async fn write_text(&mut self, more: &str) {
        if self.reply.as_ref().is_some_and(|(_, text)| text.len() + more.len() > MESSAGE_BYTES) {
            self.finish_reply().await;
        }
        let (row_id, text) = self.reply.take().unzip();
        let text = text.unwrap_or_default() + more;
        if !text.trim().is_empty() {
            let body = Body::Agent(Reply { html: markdown::to_html(&text), text: text.clone() });
            self.reply = Some((self.put(row_id, body).await, text));
        }
    }

    async fn write_tool(&mut self, report: ToolReport) {
        let (row_id, call) = self.tools.remove(&report.id).unzip();
        if row_id.is_none() {
            self.finish_reply().await;
        }
        let before = call.unwrap_or_default();
        let was_cut_off =
            self.is_stopped && matches!(before.status, ToolStatus::Running | ToolStatus::Stopped);
        let (id, mut call) = (report.id.clone(), report.applied_to(before));
        if was_cut_off && call.status != ToolStatus::Running {
            call.status = ToolStatus::Stopped;
        }
        let row_id = self.put(row_id, Body::Tool(call.clone())).await;
        self.tools.insert(id, (row_id, call));
    }

    pub async fn ask(&mut self, report: ToolReport, asking: Asking) {
        if self.chat.askings.lock().len() >= MAX_OPEN_REQUESTS {
            return;
        }
        self.finish_reply().await;
        self.is_blank = false;
        let known = self.tools.get(&report.id).map(|(_, call)| call.clone());
        let ToolCall { title, input, output, .. } = report.applied_to(known.unwrap_or_default());
        let body = Body::Permission(Permission {
            title,
            input: [input, output].join("\n").trim().into(),
            options: asking.options.clone(),
            status: protocol::chat::PermissionStatus::Open,
            answer: None,
        });
        let after_message = self.chats.after_message(&self.chat);
        let ask = |state: &mut State| {
            self.chat.askings.lock().insert(state.add(body, after_message), asking)
        };
        self.chat.record(ask).await;
    }

    /// In a channel, a finished reply becomes one of its messages.
    pub async fn finish_reply(&mut self) {
        let Some((row_id, text)) = self.reply.take().filter(|_| self.chat.is_channel) else {
            return;
        };
        let (channel_id, author_id) = (self.chat.id.clone(), self.sender_id.clone());
        let answer =
            NewMessage { channel_id, author_id, text, from_agent: true, request_key: None };
        if self.chats.channels.post(answer).await.is_ok() {
            self.chat.record(|state| state.remove(&row_id)).await;
        }
    }
}
