//! A chat that the event socket keeps current.

use std::collections::HashMap;

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::chat::{Body, Delivery, Row, Timeline, Turn, Update as ChatUpdate};
use protocol::{ClientMessage, Done};

use crate::api::CallError;
use crate::desktop::Desktop;
use crate::net::Connection;

/// The chats on screen.
#[derive(Clone, Copy)]
pub struct Followed(RwSignal<Vec<Live>>);

impl Followed {
    pub fn over(connection: Connection) -> Self {
        let chats = RwSignal::new(Vec::<Live>::new());
        Effect::new(move || {
            connection.state.track();
            let chat_ids = chats.read().iter().map(|live| live.id()).collect();
            connection.send(&ClientMessage::FollowChats { chat_ids });
        });
        Self(chats)
    }

    pub fn apply(self, update: ChatUpdate) {
        let live = self.0.read_untracked().iter().find(|live| live.id() == update.chat_id).copied();
        // The server answers each new list with every chat whole.
        if let Some(live) = live.filter(|live| update.is_whole || live.is_loaded.get_untracked()) {
            let mut versions = live.versions.write();
            for id in update.changes.iter().filter_map(|change| change.row_id()) {
                *versions.entry(id.into()).or_default() += 1;
            }
            live.timeline.write().apply(update);
            live.is_loaded.maybe_update(|is_loaded| !std::mem::replace(is_loaded, true));
        }
    }
}

#[derive(Clone, Copy)]
pub struct Live {
    id: StoredValue<String>,
    desktop: Desktop,
    timeline: RwSignal<Timeline>,
    /// How often each row has changed, so that the others need not be looked at.
    versions: RwSignal<HashMap<String, u32>>,
    pub is_loaded: RwSignal<bool>,
    pub turn: Memo<Turn>,
    /// The rows of the conversation, each with the channel message that it follows.
    pub shown: Memo<Vec<(String, Option<u32>)>>,
    pub queued: Memo<Vec<String>>,
}

impl Live {
    /// For as long as the current component lasts.
    pub fn follow(id: String) -> Self {
        let (desktop, timeline) = (expect_context::<Desktop>(), RwSignal::<Timeline>::default());
        let is_queued = |row: &&Row| row.delivery == Some(Delivery::Queued);
        // A channel has its own copy of each message.
        let is_shown = move |row: &&Row| match row.body {
            Body::User { .. } => !is_queued(row) && row.after_message.is_none(),
            _ => true,
        };
        let live = Self {
            id: StoredValue::new(id),
            desktop,
            timeline,
            versions: RwSignal::default(),
            is_loaded: RwSignal::new(false),
            turn: Memo::new(move |_| timeline.read().turn.clone()),
            shown: Memo::new(move |_| {
                timeline
                    .read()
                    .rows
                    .iter()
                    .filter(is_shown)
                    .map(|row| (row.id.clone(), row.after_message))
                    .collect()
            }),
            queued: Memo::new(move |_| {
                timeline.read().rows.iter().filter(is_queued).map(|row| row.id.clone()).collect()
            }),
        };
        let feed = desktop.feed;
        feed.followed.0.write().push(live);
        on_cleanup(move || {
            _ = feed.followed.0.try_update(|all| all.retain(|other| other.timeline != timeline))
        });
        live
    }

    fn id(self) -> String {
        self.id.get_value()
    }

    /// It keeps its last form while its view is being taken down.
    pub(super) fn row(self, id: String) -> Option<Memo<Row>> {
        let find = move |id: &str| {
            self.timeline.read_untracked().rows.iter().rfind(|row| row.id == id).cloned()
        };
        let first = find(&id)?;
        let version = Memo::new(move |_| self.versions.read().get(&id).copied());
        Some(Memo::new(move |last: Option<&Row>| {
            // Only tracking a memo would never compute it.
            version.get();
            find(&first.id).unwrap_or_else(|| last.unwrap_or(&first).clone())
        }))
    }

    /// Who sent a row's message, or the one that an error is about.
    pub(super) fn sender_of(self, row_id: &str) -> Option<String> {
        match &self.timeline.read_untracked().rows.iter().rfind(|row| row.id == row_id)?.body {
            Body::User { sender_id, .. } => Some(sender_id.clone()),
            Body::Error { failed_row_id: Some(id), .. } => self.sender_of(id),
            _ => None,
        }
    }

    /// Whose question a row of the agent's follows.
    pub fn asker_before(self, row_id: &str) -> Option<String> {
        let timeline = self.timeline.read_untracked();
        let earlier = timeline.rows.iter().rev().skip_while(|row| row.id != row_id);
        earlier.filter(|row| !row.is_pending()).find_map(|row| match &row.body {
            Body::User { sender_id, .. } => Some(sender_id.clone()),
            _ => None,
        })
    }

    pub(super) fn is_mine(self, sender_id: Option<&String>) -> bool {
        sender_id.is_none_or(|id| *id == self.desktop.session.read_value().user.id)
    }

    pub(super) fn may_withdraw(self, sender_id: Option<&String>) -> bool {
        self.is_mine(sender_id)
            || self.desktop.feed.channel(&self.id()).is_some_and(|channel| channel.can_manage)
    }

    /// Something is in line, and nothing will send it unasked.
    pub(super) fn is_stalled(self) -> bool {
        let timeline = self.timeline.read();
        let offers_retry = |row: &Row| {
            matches!(row.body, Body::Error { can_retry: true, failed_row_id: None, .. })
        };
        timeline.turn == Turn::default()
            && timeline.rows.iter().any(Row::is_pending)
            && !timeline.rows.iter().any(offers_retry)
    }

    /// Makes a call with the chat's id, and shows a refusal.
    pub(super) fn act<Call>(self, call: impl FnOnce(String) -> Call)
    where
        Call: Future<Output = Result<Done, CallError>> + 'static,
    {
        let (call, toasts) = (call(self.id()), self.desktop.toasts);
        spawn_local(async move { _ = toasts.report(call.await) });
    }
}
