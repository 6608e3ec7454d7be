//! What a chat holds.

use std::collections::HashMap;
use std::sync::Arc;

use protocol::agent::Attachment;
use protocol::chat::{AnswerStatus, Body, ChatInfo, Offers, Phase, Row, Timeline, Turn, Usage};
use protocol::{AgentMode, RowId, UserId};
use serde::{Deserialize, Serialize};

use crate::secret;
use crate::store::chats::ChatRow;
use crate::store::now;

#[derive(Clone, Serialize, Deserialize)]
pub struct Item {
    pub row: Row,
    /// Kept until the agent has answered.
    pub envelope: Option<Envelope>,
    /// For what the agent said or did, the id of the row that it was answering.
    #[serde(default)]
    pub answers: Option<RowId>,
}

impl Item {
    /// Has a message name the terminals whose text goes along. A paused one's does not.
    pub fn name_terminals(&mut self) {
        if let (Body::User { terminals, .. }, Some(envelope)) = (&mut self.row.body, &self.envelope)
        {
            let all = envelope.snapshots.iter().map(|attached| &attached.terminal);
            let shared = all.filter(|terminal| terminal.agent_mode == AgentMode::Shared);
            *terminals = shared.map(|terminal| terminal.title.clone()).collect();
        }
    }
}

/// What the agent last said of its session.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Reported {
    pub offers: Option<Arc<Offers>>,
    pub usage: Option<Usage>,
}

/// What goes to the agent with a row.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Envelope {
    pub sender_id: UserId,
    pub snapshots: Vec<Attachment>,
    /// In a channel, what was said before: names and texts.
    pub earlier: Vec<(String, String)>,
    /// In a channel, the number of the message. `earlier` is then filled in when its turn comes.
    #[serde(default)]
    pub message_number: Option<u32>,
}

#[derive(Clone)]
pub struct State {
    pub head: ChatRow,
    /// In order. Shared, so that a copy of the state is cheap and shows which have changed.
    pub items: Vec<Arc<Item>>,
    pub reported: Reported,
    pub turn: Turn,
    /// Someone has asked for the agent to start afresh, even with no message.
    pub wants_agent: bool,
    /// The agent could not start, or the server has restarted. Nothing goes until someone asks.
    pub is_held: bool,
}

impl State {
    pub fn new(head: ChatRow, mut items: Vec<Arc<Item>>) -> Self {
        items.sort_by_key(|item| item.row.position);
        Self {
            head,
            items,
            reported: Reported::default(),
            turn: Turn::default(),
            wants_agent: false,
            is_held: true,
        }
    }

    pub fn is_channel(&self) -> bool {
        self.head.owner_id.is_none()
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &Row> {
        self.items.iter().map(|item| &item.row)
    }

    /// The turn as people see it.
    pub fn shown_turn(&self) -> Turn {
        let is_asking = self.rows().rev().any(Row::is_open_request);
        let phase = match self.turn.phase {
            _ if is_asking => Phase::Asking,
            Phase::Idle if self.is_due() => Phase::Starting,
            phase => phase,
        };
        Turn {
            phase,
            sender_id: self.sender_of_turn().cloned(),
            delay: self.turn.delay.clone(),
        }
    }

    pub fn info(&self) -> ChatInfo {
        let ChatRow {
            id,
            title,
            updated_at,
            setting,
            ..
        } = self.head.clone();
        ChatInfo {
            id,
            title,
            updated_at,
            phase: self.shown_turn().phase,
            setting,
        }
    }

    pub fn timeline(&self) -> Timeline {
        Timeline {
            rows: self.rows().cloned().collect(),
            turn: self.shown_turn(),
            offers: self.reported.offers.as_deref().cloned(),
            usage: self.reported.usage,
        }
    }

    pub fn item(&self, id: &RowId) -> Option<&Item> {
        self.items
            .iter()
            .rfind(|item| item.row.id == *id)
            .map(|item| &**item)
    }

    pub fn item_mut(&mut self, id: &RowId) -> Option<&mut Item> {
        self.items
            .iter_mut()
            .rfind(|item| item.row.id == *id)
            .map(Arc::make_mut)
    }

    pub fn body_mut(&mut self, id: &RowId) -> Option<&mut Body> {
        self.item_mut(id).map(|item| &mut item.row.body)
    }

    /// Changes the items that pass a test, and leaves the rest shared.
    pub fn change_where(&mut self, test: impl Fn(&Item) -> bool, change: impl FnMut(&mut Item)) {
        self.items
            .iter_mut()
            .filter(|item| test(item))
            .map(Arc::make_mut)
            .for_each(change);
    }

    pub fn next_position(&self) -> u32 {
        self.rows().next_back().map_or(1, |last| last.position + 1)
    }

    /// Returns the new row's id.
    pub fn add(&mut self, body: Body, after_message: Option<u32>) -> RowId {
        let id = secret::random().into();
        self.add_as(&id, body, after_message);
        id
    }

    pub fn add_as(&mut self, id: &RowId, body: Body, after_message: Option<u32>) {
        let is_agents = !matches!(
            body,
            Body::User { .. } | Body::Shell(_) | Body::Error { .. } | Body::Notice { .. }
        );
        let question = self
            .rows()
            .rfind(|row| row.answer_status == Some(AnswerStatus::Answering));
        let answers = question.filter(|_| is_agents).map(|row| row.id.clone());
        let position = self.next_position();
        let row = Row {
            id: id.clone(),
            position,
            at: now(),
            answer_status: None,
            after_message,
            body,
        };
        self.items.push(
            Item {
                row,
                envelope: None,
                answers,
            }
            .into(),
        );
    }

    pub fn remove(&mut self, id: &RowId) {
        self.items.retain(|item| item.row.id != *id);
    }

    /// Whether the two are the same in all that the store keeps.
    pub fn is_stored_as(&self, other: &Self) -> bool {
        let (changed, removed) = self.changes_since(&other.items);
        changed.is_empty()
            && removed.is_empty()
            && self.head == other.head
            && self.reported == other.reported
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.is_stored_as(other)
            && self.turn == other.turn
            && self.is_held == other.is_held
            && self.wants_agent == other.wants_agent
    }

    /// The items that differ from `before`'s, each with its old form, and the ids of those gone.
    pub fn changes_since<'a>(
        &'a self,
        before: &'a [Arc<Item>],
    ) -> (Vec<(Option<&'a Item>, &'a Item)>, Vec<&'a RowId>) {
        // Nearly always, only the last few differ.
        let same = self
            .items
            .iter()
            .zip(before)
            .take_while(|(new, old)| Arc::ptr_eq(new, old))
            .count();
        let mut old: HashMap<_, _> = before[same..]
            .iter()
            .map(|item| (&item.row.id, item))
            .collect();
        let changed = self.items[same..]
            .iter()
            .filter_map(|item| match old.remove(&item.row.id) {
                Some(old) if Arc::ptr_eq(old, item) => None,
                old => Some((old.map(|old| &**old), &**item)),
            });
        (changed.collect(), old.into_keys().collect())
    }
}
