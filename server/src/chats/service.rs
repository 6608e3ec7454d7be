//! What people can ask of a chat.

use app::api::Caller;
use app::api::chats::ChatService;
use protocol::chat::{Accepted, Body, ChatInfo, ChatList, Delivery, PermissionStatus, Timeline};
use protocol::limits::MESSAGE_BYTES;
use protocol::{ApiError, ChannelMessage, ErrorCode, mentions_alshival};

use super::Chats;
use super::messages::Message;
use super::state::State;
use crate::access::{self, Right};
use crate::store::chats::{self, ChatRow};
use crate::store::now;
use crate::{requests, text};

/// For each person.
const MAX_CHATS: usize = 500;

impl Chats {
    /// In a channel, a turn acts with its sender's rights, so only they may start or permit it.
    fn require_sender(caller: &Caller, sender_id: Option<&String>) -> Result<(), ApiError> {
        match sender_id.is_none_or(|id| *id == caller.user_id) {
            true => Ok(()),
            false => {
                Err(ErrorCode::NotAllowed.with("Only the person who asked Alshival can do that."))
            }
        }
    }

    fn require_sender_or_manager(
        &self,
        caller: &Caller,
        id: &str,
        sender_id: Option<&String>,
    ) -> Result<(), ApiError> {
        match self.right(&caller.user_id, id) {
            Some(Right::Manage) => Ok(()),
            _ => Self::require_sender(caller, sender_id),
        }
    }
}

#[async_trait::async_trait]
impl ChatService for Chats {
    fn list(&self, caller: &Caller) -> ChatList {
        ChatList {
            chats: self.index.of(&caller.user_id),
            agent_problem: self.launcher.agent().err(),
        }
    }

    async fn create(
        &self,
        caller: &Caller,
        request_id: Option<&str>,
    ) -> Result<ChatInfo, ApiError> {
        let id = requests::new_id(caller, "chat", request_id)?;
        let (user_id, index) = (caller.user_id.clone(), self.index.clone());
        let create = move |db: &mut rusqlite::Connection| {
            let own = index.of(&user_id);
            if let Some(first) = own.iter().find(|chat| chat.id == id) {
                return Ok(first.clone());
            }
            if own.len() >= MAX_CHATS {
                let refusal = format!("You already have {MAX_CHATS} chats. Delete one first.");
                return Err(ErrorCode::OverLimit.with(refusal).into());
            }
            let owner_id = Some(user_id);
            let head = ChatRow { id, owner_id, title: None, session_id: None, updated_at: now() };
            chats::put(db, &head)?;
            let state = State::new(head, Vec::new());
            index.add(&state);
            Ok(state.info())
        };
        self.people.store.call(create).await
    }

    async fn delete(&self, caller: &Caller, id: &str) -> Result<(), ApiError> {
        self.find_private(caller, id).await?.delete().await?;
        self.loaded.lock().await.remove(id);
        Ok(())
    }

    async fn timeline(&self, caller: &Caller, id: &str) -> Result<Timeline, ApiError> {
        Ok(self.find(caller, id).await?.read(State::timeline))
    }

    async fn send(
        &self,
        caller: &Caller,
        id: &str,
        text: &str,
        request_id: Option<&str>,
    ) -> Result<Accepted, ApiError> {
        let chat = self.find_private(caller, id).await?;
        let row_id = requests::new_id(caller, &format!("message {id}"), request_id)?;
        let message = Message { row_id, text: text::message(text)?, number: None };
        self.to_the_end(self.clone().accept(chat, caller.clone(), message)).await
    }

    async fn unqueue(&self, caller: &Caller, id: &str, row_id: &str) -> Result<(), ApiError> {
        let unqueue = |state: &mut State| {
            let item = state.item(row_id).ok_or_else(|| access::not_found("row"))?;
            let is_queued = item.row.delivery == Some(Delivery::Queued);
            if !(is_queued || item.row.is_pending() && state.is_held) {
                return Err(ErrorCode::WrongState.with("That is no longer in the queue."));
            }
            let sender_id = item.envelope.as_ref().map(|envelope| &envelope.sender_id);
            self.require_sender_or_manager(caller, id, sender_id)?;
            match item.row.body {
                Body::Shell(_) => state.set_delivery(row_id, Delivery::Done),
                _ => state.remove(row_id),
            }
            Ok(())
        };
        self.find(caller, id).await?.change(unqueue).await
    }

    async fn stop(&self, caller: &Caller, id: &str) -> Result<(), ApiError> {
        let chat = self.find(caller, id).await?;
        let after_message = self.after_message(&chat);
        let stop = |state: &mut State| {
            self.require_sender_or_manager(caller, id, state.sender_of_turn())?;
            chat.stop.lock().cancel();
            state.stop_due_turn(after_message);
            Ok(())
        };
        chat.record(stop).await
    }

    async fn retry(&self, caller: &Caller, id: &str, row_id: Option<&str>) -> Result<(), ApiError> {
        let (chats, chat) = (self.clone(), self.find(caller, id).await?);
        let (caller, row_id) = (caller.clone(), row_id.map(str::to_owned));
        let retry = move |state: &mut State| {
            state.is_held = false;
            let Some(row_id) = row_id else { return Ok(()) };
            let row = &state.item(&row_id).ok_or_else(|| access::not_found("row"))?.row;
            let Body::Error { can_retry: true, failed_row_id, .. } = row.body.clone() else {
                return Err(ErrorCode::WrongState.with("There is nothing there to retry."));
            };
            state.remove(&row_id);
            if let Some(id) = failed_row_id
                && let Some(envelope) = state.item(&id).and_then(|item| item.envelope.clone())
            {
                Self::require_sender(&caller, Some(&envelope.sender_id))?;
                state.enqueue(&id, envelope);
            }
            Ok(())
        };
        self.to_the_end(async move { chat.change(retry).await.map(|()| chats.wake(&chat)) }).await
    }

    async fn answer(
        &self,
        caller: &Caller,
        id: &str,
        row_id: &str,
        option_id: &str,
    ) -> Result<(), ApiError> {
        let chat = self.find(caller, id).await?;
        let answer = |state: &mut State| {
            Self::require_sender(caller, state.turn.sender_id.as_ref())?;
            let Some(Body::Permission(ask)) = state.body_mut(row_id) else {
                return Err(access::not_found("permission request"));
            };
            if !ask.options.iter().any(|option| option.id == option_id) {
                return Err(ErrorCode::BadInput.with("The request has no such option."));
            }
            let closed = || ErrorCode::WrongState.with("That request is no longer open.");
            chat.askings.lock().remove(row_id).ok_or_else(closed)?.choose(option_id);
            (ask.status, ask.answer) = (PermissionStatus::Answered, Some(option_id.into()));
            Ok(())
        };
        chat.record(answer).await
    }

    async fn run_shell(
        &self,
        caller: &Caller,
        id: &str,
        command: &str,
        request_id: Option<&str>,
    ) -> Result<Accepted, ApiError> {
        let chat = self.find_private(caller, id).await?;
        if command.len() > MESSAGE_BYTES {
            return Err(ErrorCode::TooLarge.with("A command can have at most 64 KiB."));
        }
        let command = text::command(command)?;
        let command = command.ok_or_else(|| ErrorCode::BadInput.with("Give a command to run."))?;
        let row_id = requests::new_id(caller, &format!("command {id}"), request_id)?;
        self.to_the_end(self.clone().start_command(chat, row_id, command)).await
    }

    async fn cancel_shell(&self, caller: &Caller, id: &str, row_id: &str) -> Result<(), ApiError> {
        let chat = self.find_private(caller, id).await?;
        if !chat.read(|state| {
            state.item(row_id).is_some_and(|item| matches!(item.row.body, Body::Shell(_)))
        }) {
            return Err(access::not_found("command"));
        }
        // A late cancel must not reach the next command.
        if let Some((_, cancel)) = chat.command.lock().as_ref().filter(|(id, _)| id == row_id) {
            cancel.cancel();
        }
        Ok(())
    }

    async fn hear(&self, caller: &Caller, message: &ChannelMessage) {
        if mentions_alshival(&message.text) {
            // The message itself has been sent, and the store logs its own failures.
            let _ =
                self.to_the_end(self.clone().accept_mention(caller.clone(), message.clone())).await;
        }
    }

    async fn withdraw_snapshots(&self, terminal_id: &str) {
        let _ = self.to_the_end(self.clone().blank_snapshots(terminal_id.into())).await;
    }
}
