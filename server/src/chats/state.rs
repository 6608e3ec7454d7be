//! What a chat holds, and the rules for changing it.

use std::collections::HashMap;
use std::sync::Arc;

use protocol::agent::Snapshot;
use protocol::chat::{
    Body, ChatInfo, Delivery, PermissionStatus, Phase, Row, ShellStatus, Timeline, ToolStatus, Turn,
};
use protocol::{ApiError, ErrorCode};
use serde::{Deserialize, Serialize};

use crate::secret;
use crate::store::chats::ChatRow;
use crate::store::now;

/// A chat is in memory whole while it is used.
const MAX_ROWS: usize = 2000;
const MAX_BYTES: usize = 16 * 1024 * 1024;
/// A turn that has begun may go this many times past those limits.
const TURN_ALLOWANCE: usize = 2;
const MAX_QUEUED: usize = 32;
/// A channel cannot start afresh, so it forgets its oldest rows.
const CHANNEL_ROWS: usize = 200;

#[derive(Clone, Serialize, Deserialize)]
pub struct Item {
    pub row: Row,
    /// Kept until the agent has answered.
    pub envelope: Option<Envelope>,
}

/// What goes to the agent with a row.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Envelope {
    pub sender_id: String,
    pub snapshots: Vec<Snapshot>,
    /// In a channel, what was said before: names and texts.
    pub earlier: Vec<(String, String)>,
}

#[derive(Clone)]
pub struct State {
    pub head: ChatRow,
    /// In order. Shared, so that a copy of the state is cheap and shows which have changed.
    pub items: Vec<Arc<Item>>,
    pub turn: Turn,
    /// The agent could not start, or the server has restarted. Nothing goes until someone asks.
    pub is_held: bool,
}

impl State {
    pub fn new(head: ChatRow, mut items: Vec<Arc<Item>>) -> Self {
        items.sort_by_key(|item| item.row.position);
        Self { head, items, turn: Turn::default(), is_held: true }
    }

    pub fn is_channel(&self) -> bool {
        self.head.owner_id.is_none()
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &Row> {
        self.items.iter().map(|item| &item.row)
    }

    /// The turn as people see it.
    pub fn shown_turn(&self) -> Turn {
        let is_asking = self.rows().rev().any(
            |row| matches!(&row.body, Body::Permission(ask) if ask.status == PermissionStatus::Open),
        );
        let phase = if is_asking { Phase::Asking } else { self.turn.phase };
        Turn { phase, ..self.turn.clone() }
    }

    pub fn info(&self) -> ChatInfo {
        let ChatRow { id, title, updated_at, .. } = self.head.clone();
        ChatInfo { id, title, updated_at, phase: self.shown_turn().phase }
    }

    pub fn timeline(&self) -> Timeline {
        Timeline { rows: self.rows().cloned().collect(), turn: self.shown_turn() }
    }

    pub fn item(&self, id: &str) -> Option<&Item> {
        self.items.iter().rfind(|item| item.row.id == id).map(|item| &**item)
    }

    pub fn item_mut(&mut self, id: &str) -> Option<&mut Item> {
        self.items.iter_mut().rfind(|item| item.row.id == id).map(Arc::make_mut)
    }

    pub fn body_mut(&mut self, id: &str) -> Option<&mut Body> {
        self.item_mut(id).map(|item| &mut item.row.body)
    }

    /// Changes the items that pass a test, and leaves the rest shared.
    pub fn change_where(&mut self, test: impl Fn(&Item) -> bool, change: impl FnMut(&mut Item)) {
        self.items.iter_mut().filter(|item| test(item)).map(Arc::make_mut).for_each(change);
    }

    fn next_position(&self) -> u32 {
        self.rows().next_back().map_or(1, |last| last.position + 1)
    }

    /// Returns the new row's id.
    pub fn add(&mut self, body: Body, after_message: Option<u32>) -> String {
        let (id, position) = (secret::random(), self.next_position());
        let row = Row { id: id.clone(), position, at: now(), delivery: None, after_message, body };
        self.items.push(Item { row, envelope: None }.into());
        id
    }

    pub fn remove(&mut self, id: &str) {
        self.items.retain(|item| item.row.id != id);
    }

    /// The items that differ from `before`'s, each with its old form, and the ids of those gone.
    pub fn changes_since<'a>(
        &'a self,
        before: &'a [Arc<Item>],
    ) -> (Vec<(Option<&'a Item>, &'a Item)>, Vec<&'a str>) {
        let mut old: HashMap<_, _> = before.iter().map(|item| (&*item.row.id, item)).collect();
        let changed = self.items.iter().filter_map(|item| match old.remove(&*item.row.id) {
            Some(old) if Arc::ptr_eq(old, item) => None,
            old => Some((old.map(|old| &**old), &**item)),
        });
        (changed.collect(), old.into_keys().collect())
    }

    fn exceeds(&self, times: usize) -> bool {
        let bytes = |row: &Row| match &row.body {
            Body::User { text, .. } | Body::Error { text, .. } | Body::Notice { text } => {
                text.len()
            }
            Body::Agent(reply) => reply.text.len() + reply.html.len(),
            Body::Tool(call) => call.input.len() + call.output.len(),
            Body::Permission(ask) => ask.input.len(),
            Body::Shell(run) => run.command.len() + run.stdout.len() + run.stderr.len(),
            Body::Terminal { .. } | Body::Unknown => 0,
        };
        self.items.len() >= times * MAX_ROWS
            || self.rows().map(bytes).sum::<usize>() >= times * MAX_BYTES
    }

    pub fn is_overfull(&self) -> bool {
        self.exceeds(TURN_ALLOWANCE)
    }

    /// For each thing that a person adds.
    pub fn make_room(&mut self) -> Result<(), ApiError> {
        if self.is_channel() && self.turn.phase == Phase::Idle {
            let excess = self.items.len().saturating_sub(CHANNEL_ROWS);
            let oldest_kept = self.items.get(excess).map_or(0, |item| item.row.position);
            self.items.retain(|item| item.row.position >= oldest_kept || item.row.is_pending());
        }
        self.head.updated_at = now();
        match !self.is_channel() && self.exceeds(1) {
            true => Err(ErrorCode::OverLimit.with("This chat is full. Start a new one.")),
            false => Ok(()),
        }
    }

    pub fn check_queue(&self) -> Result<(), ApiError> {
        let queued = self.rows().filter(|row| {
            row.delivery == Some(Delivery::Queued) && matches!(row.body, Body::User { .. })
        });
        match queued.count() >= MAX_QUEUED {
            true => Err(ErrorCode::OverLimit
                .with(format!("{MAX_QUEUED} messages are already waiting for Alshival."))),
            false => Ok(()),
        }
    }

    /// Puts a row in line for the agent.
    pub fn enqueue(&mut self, id: &str, envelope: Envelope) {
        let is_next = self.turn.phase == Phase::Idle && !self.rows().any(Row::is_pending);
        if let Some(item) = self.item_mut(id) {
            item.row.delivery = Some(if is_next { Delivery::Waiting } else { Delivery::Queued });
            item.envelope = Some(envelope);
        }
        self.is_held = false;
    }

    pub fn next_pending(&self) -> Option<&Item> {
        let pending = self.items.iter().filter(|item| item.row.is_pending() && !self.is_held);
        pending.min_by_key(|item| item.row.delivery != Some(Delivery::Waiting)).map(|item| &**item)
    }

    /// Starts the turn of the next pending row. Returns its id and its sender.
    pub fn begin_turn(&mut self) -> Option<(String, String)> {
        let mut item = self.next_pending()?.clone();
        let (id, sender_id) = (item.row.id.clone(), item.envelope.as_ref()?.sender_id.clone());
        // What kept the agent from starting is about to be tried again.
        self.items.retain(|item| {
            !matches!(item.row.body, Body::Error { can_retry: true, failed_row_id: None, .. })
        });
        item.row.delivery = Some(Delivery::Waiting);
        // A message goes just above its answer. A command stays where it ran.
        if matches!(item.row.body, Body::User { .. }) {
            item.row.position = self.next_position();
        }
        self.remove(&id);
        let place = self.items.partition_point(|other| other.row.position < item.row.position);
        self.items.insert(place, item.into());
        self.turn = Turn { phase: Phase::Starting, sender_id: Some(sender_id.clone()) };
        Some((id, sender_id))
    }

    pub fn set_delivery(&mut self, id: &str, delivery: Delivery) {
        if let Some(item) = self.item_mut(id) {
            item.row.delivery = Some(delivery);
            item.envelope.take_if(|_| delivery == Delivery::Done);
        }
    }

    /// Closes whatever the turn left open.
    pub fn end_turn(&mut self) {
        let is_open = |item: &Item| match &item.row.body {
            Body::Tool(call) => call.status == ToolStatus::Running,
            Body::Permission(ask) => ask.status == PermissionStatus::Open,
            _ => false,
        };
        self.change_where(is_open, |item| match &mut item.row.body {
            Body::Tool(call) => call.status = ToolStatus::Stopped,
            Body::Permission(ask) => ask.status = PermissionStatus::Lapsed,
            _ => {}
        });
        self.turn = Turn::default();
    }

    pub fn fail(&mut self, id: &str, text: String, after_message: Option<u32>) {
        self.set_delivery(id, Delivery::Failed);
        self.add(
            Body::Error { text, can_retry: true, failed_row_id: Some(id.into()) },
            after_message,
        );
    }

    /// Ends a command, and puts its result in line for the agent.
    pub fn end_command(&mut self, id: &str, status: ShellStatus, exit_code: Option<i32>) {
        if let Some(Body::Shell(run)) = self.body_mut(id) {
            (run.status, run.exit_code) = (status, exit_code);
        }
        let sender_id = self.head.owner_id.clone().unwrap_or_default();
        self.enqueue(id, Envelope { sender_id, ..Envelope::default() });
    }

    /// For a chat that has just been read from the store, where nothing can be running.
    pub fn recover(&mut self) {
        let after_message = self.rows().filter_map(|row| row.after_message).max();
        for row in self.items.clone().iter().map(|item| &item.row) {
            if row.is_running_command() {
                self.end_command(&row.id, ShellStatus::Interrupted, None);
            } else if row.delivery == Some(Delivery::Answering) {
                self.fail(
                    &row.id,
                    "The server stopped before Alshival had finished.".into(),
                    after_message,
                );
            }
        }
        self.end_turn();
        self.is_held = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chat_with(texts: &[&str]) -> (State, Vec<String>) {
        let owner_id = Some("ada".into());
        let head =
            ChatRow { id: "c".into(), owner_id, title: None, session_id: None, updated_at: 0 };
        let mut state = State::new(head, Vec::new());
        let mut send = |text: &&str| {
            let body =
                Body::User { text: (*text).into(), sender_id: "ada".into(), terminals: Vec::new() };
            let id = state.add(body, None);
            state.enqueue(&id, Envelope::default());
            id
        };
        let ids = texts.iter().map(&mut send).collect();
        (state, ids)
    }

    #[test]
    fn messages_keep_their_order_when_the_agent_could_not_start() {
        let (mut state, ids) = chat_with(&["first", "second"]);
        assert_eq!(state.begin_turn().unwrap().0, ids[0]);
        state.end_turn();
        for id in &ids {
            assert_eq!(state.begin_turn().unwrap().0, *id);
            state.set_delivery(id, Delivery::Done);
            state.end_turn();
        }
        assert!(state.rows().map(|row| &row.id).eq(&ids));
        assert!(
            state.begin_turn().is_none() && state.items.iter().all(|item| item.envelope.is_none())
        );
    }

    #[test]
    fn recovery_fails_the_open_turn_once_and_holds_the_rest() {
        let (mut state, ids) = chat_with(&["first", "second"]);
        state.set_delivery(&ids[0], Delivery::Answering);
        state.add(Body::Shell(Default::default()), None);
        state.recover();
        state.recover();

        let deliveries: Vec<_> = state.rows().map(|row| row.delivery).collect();
        assert_eq!(
            deliveries,
            [Some(Delivery::Failed), Some(Delivery::Queued), Some(Delivery::Queued), None]
        );
        assert!(!state.rows().any(Row::is_running_command) && state.next_pending().is_none());
    }
}
