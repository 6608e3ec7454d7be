//! A chat as this person sees it.

use api::CallError;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::chat::{AnswerStatus, Body, Phase, Row, Setting};
use protocol::{ChatId, Done, RowId, UserId};

use crate::context::{FollowedChat, PageContext};
use crate::net::promptly;
use crate::ui::task::now;
use api::alshival::chats;

/// How long a request that takes another's place, or changes, cannot be answered.
pub const SETTLING: std::time::Duration = std::time::Duration::from_millis(500);

#[derive(Clone, Copy)]
pub struct Live {
    page: PageContext,
    pub(super) chat: FollowedChat,
    /// The rows of the conversation, each with the channel message that it follows.
    pub shown: Memo<Vec<(RowId, Option<u32>)>>,
    pub queued: Memo<Vec<RowId>>,
    pub(super) last_answered: RwSignal<f64>,
}

fn is_queued(row: &&Row) -> bool {
    row.answer_status == Some(AnswerStatus::Queued)
}

fn is_shown(row: &&Row) -> bool {
    match row.body {
        // A channel has its own copy of each message.
        Body::User { .. } => !is_queued(row) && row.after_message.is_none(),
        _ => true,
    }
}

impl Live {
    /// For as long as the current component lasts.
    pub fn follow(id: ChatId) -> Self {
        let page = expect_context::<PageContext>();
        let chat = page.feed.followed.follow(id);
        let place = |row: &Row| (row.id.clone(), row.after_message);
        Self {
            page,
            chat,
            last_answered: RwSignal::new(f64::MIN),
            shown: Memo::new(move |_| {
                chat.rows
                    .read()
                    .iter()
                    .filter(is_shown)
                    .map(place)
                    .collect()
            }),
            queued: Memo::new(move |_| {
                // A result that is next in line has no other place where it can be withdrawn.
                let is_idle = chat.turn.read().phase == Phase::Idle;
                let is_held =
                    |row: &Row| is_idle && row.is_pending() && matches!(row.body, Body::Shell(_));
                chat.rows
                    .read()
                    .iter()
                    .filter(|row| is_queued(row) || is_held(row))
                    .map(|row| row.id.clone())
                    .collect()
            }),
        }
    }

    /// Who sent a row's message, or the one that an error is about.
    pub(super) fn sender_of(self, row_id: &RowId) -> Option<UserId> {
        match &self
            .chat
            .rows
            .read_untracked()
            .iter()
            .rfind(|row| row.id == *row_id)?
            .body
        {
            Body::User { sender_id, .. } => Some(sender_id.clone()),
            Body::Error {
                failed_row_id: Some(id),
                ..
            } => self.sender_of(id),
            _ => None,
        }
    }

    /// Whose question a row of the agent's follows.
    pub fn asker_before(self, row_id: &RowId) -> Option<UserId> {
        let rows = self.chat.rows.read_untracked();
        let earlier = rows.iter().rev().skip_while(|row| row.id != *row_id);
        earlier
            .filter(|row| !row.is_pending())
            .find_map(|row| match &row.body {
                Body::User { sender_id, .. } => Some(sender_id.clone()),
                _ => None,
            })
    }

    pub(super) fn is_mine(self, sender_id: Option<&UserId>) -> bool {
        sender_id.is_none_or(|id| *id == self.page.signed_in.read_value().user.id)
    }

    pub(super) fn is_my_turn(self) -> bool {
        self.is_mine(self.chat.turn.read().sender_id.as_ref())
    }

    /// What stands in place of a request's buttons.
    pub(super) fn unanswered(self, is_open: bool) -> String {
        match self.chat.turn.get().sender_id.filter(|_| is_open) {
            Some(sender) => format!("Waiting for {}", self.page.feed.name(&sender)),
            None => "Not answered".into(),
        }
    }

    pub(super) fn setting(self) -> Setting {
        let chats = self.page.feed.chats.read();
        let own = chats.iter().find(|chat| chat.id == self.chat.id());
        own.map(|chat| chat.setting.clone()).unwrap_or_default()
    }

    pub(super) fn may_withdraw(self, sender_id: Option<&UserId>) -> bool {
        let channel = || self.page.feed.channel(&self.chat.id().as_channel());
        self.is_mine(sender_id) || channel().is_some_and(|channel| channel.can_manage)
    }

    /// Something is in line, and nothing will send it unasked.
    pub(super) fn is_stalled(self) -> bool {
        let rows = self.chat.rows.read();
        self.chat.turn.read().phase == Phase::Idle
            && rows.iter().any(Row::is_pending)
            && !rows.iter().any(Row::is_obstacle)
    }

    pub(super) fn has_just_answered(self) -> bool {
        now() - self.last_answered.get_untracked() < 2.0 * SETTLING.as_millis() as f64
    }

    /// Answers a permission request. `is_underway` stays true unless that fails.
    pub(super) fn answer(self, row_id: RowId, option_id: String, is_underway: RwSignal<bool>) {
        self.last_answered.set(now());
        is_underway.set(true);
        self.act(|chat_id| async move {
            let answered = promptly(chats::answer(chat_id, row_id, option_id)).await;
            answered.inspect_err(|_| _ = is_underway.try_set(false))
        });
    }

    /// Makes a call with the chat's id, and shows a refusal.
    pub(super) fn act<Call>(self, call: impl FnOnce(ChatId) -> Call)
    where
        Call: Future<Output = Result<Done, CallError>> + 'static,
    {
        let call = call(self.chat.id());
        let toasts = self.page.toasts;
        spawn_local(async move { _ = toasts.report(call.await) });
    }
}
