//! What people can ask of a chat.

use std::time::{Duration, Instant};

use api::Caller;
use api::alshival::chats::ChatService;
use api::alshival::setup::SetupService;
use protocol::chat::{Accepted, AnswerStatus, Body, ChatList, Timeline};
use protocol::limits::MESSAGE_BYTES;
use protocol::{
    AgentMode, ApiError, ChannelId, ChannelMessage, ChatId, ErrorCode, ImageId, RowId, TerminalId,
    mentions_alshival,
};

use super::messages::Message;
use super::state::State;
use super::{Chats, answers};
use crate::access::{self, Right};
use crate::store::now;
use crate::{requests, text};

#[async_trait::async_trait]
impl ChatService for Chats {
    async fn list(&self, caller: &Caller) -> ChatList {
        let agents = SetupService::agents(self, caller, None).await;
        ChatList {
            chats: self.index.of(&caller.user_id),
            agent_problem: agents.map_or_else(|error| Some(error.message), |agents| agents.problem),
        }
    }

    async fn delete(&self, caller: &Caller, id: &ChatId) -> Result<(), ApiError> {
        self.find_private(caller, id).await?.delete().await?;
        self.loaded.forget(id);
        Ok(())
    }

    async fn timeline(&self, caller: &Caller, id: &ChatId) -> Result<Timeline, ApiError> {
        Ok(self.find(caller, id).await?.read(State::timeline))
    }

    async fn send(
        &self,
        caller: &Caller,
        id: &ChatId,
        text: &str,
        about: Option<protocol::CommandRef>,
        image_ids: Vec<ImageId>,
        request_id: Option<&str>,
    ) -> Result<Accepted, ApiError> {
        let chat = self.find_private(caller, id).await?;
        let row_id = requests::new_id(caller, &format!("message {id}"), request_id)?;
        self.check_images(id, &image_ids).await?;
        let message = Message {
            row_id,
            text: text::message(text)?,
            number: None,
            about,
            image_ids,
        };
        self.accept(&chat, caller, message).await
    }

    async fn unqueue(&self, caller: &Caller, id: &ChatId, row_id: &RowId) -> Result<(), ApiError> {
        let chat = self.find(caller, id).await?;
        let actor = self.actor(caller, id);
        let row_id = row_id.clone();
        chat.change(move |state, _| {
            let item = state
                .item(&row_id)
                .ok_or_else(|| access::not_found("row"))?;
            let is_queued = item.row.answer_status == Some(AnswerStatus::Queued);
            if !(is_queued || item.row.is_pending() && state.is_held) {
                return Err(ErrorCode::WrongState.with("That is no longer in the queue."));
            }
            actor.require_sender_or_manager(
                item.envelope.as_ref().map(|envelope| &envelope.sender_id),
            )?;
            match state.body_mut(&row_id) {
                Some(Body::Shell(run)) => {
                    run.is_withdrawn = true;
                    state.set_answer_status(&row_id, AnswerStatus::Done);
                }
                _ => state.remove(&row_id),
            }
            Ok(())
        })
        .await
    }

    async fn stop(&self, caller: &Caller, id: &ChatId) -> Result<(), ApiError> {
        let chat = self.find(caller, id).await?;
        let actor = self.actor(caller, id);
        let after_message = self.after_message(&chat);
        chat.record(move |state, controls| {
            actor.require_sender_or_manager(state.sender_of_turn())?;
            controls.stop.cancel();
            state.stop_due_turn(after_message);
            Ok(())
        })
        .await?
    }

    async fn retry(
        &self,
        caller: &Caller,
        id: &ChatId,
        row_id: Option<&RowId>,
    ) -> Result<(), ApiError> {
        let chat = self.find(caller, id).await?;
        let actor = self.actor(caller, id);
        let row_id = row_id.cloned();
        chat.change(move |state, _| {
            state.is_held = false;
            row_id.map_or(Ok(()), |row_id| state.retry(&actor, &row_id))
        })
        .await
    }

    async fn answer(
        &self,
        caller: &Caller,
        id: &ChatId,
        row_id: &RowId,
        option_id: &str,
    ) -> Result<(), ApiError> {
        let chat = self.find(caller, id).await?;
        let actor = self.actor(caller, id);
        let row_id = row_id.clone();
        let option_id = option_id.to_owned();
        chat.record(move |state, controls| {
            actor.require_sender(state.turn.sender_id.as_ref())?;
            answers::choose(state, controls, &row_id, option_id)
        })
        .await?
    }

    async fn fill(
        &self,
        caller: &Caller,
        id: &ChatId,
        row_id: RowId,
        answers: Option<Vec<Vec<String>>>,
    ) -> Result<(), ApiError> {
        let chat = self.find(caller, id).await?;
        let actor = self.actor(caller, id);
        chat.record(move |state, controls| {
            actor.require_sender(state.turn.sender_id.as_ref())?;
            answers::fill(state, controls, &row_id, answers)
        })
        .await?
    }

    async fn run_shell(
        &self,
        caller: &Caller,
        id: &ChatId,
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
        self.start_command(chat, row_id, command).await
    }

    async fn cancel_shell(
        &self,
        caller: &Caller,
        id: &ChatId,
        row_id: &RowId,
    ) -> Result<(), ApiError> {
        let chat = self.find_private(caller, id).await?;
        let row_id = row_id.clone();
        chat.show(move |state, controls| {
            if !state
                .item(&row_id)
                .is_some_and(|item| matches!(item.row.body, Body::Shell(_)))
            {
                return Err(access::not_found("command"));
            }
            // A late cancel must not reach the next command.
            if let Some((_, cancel)) = controls.command.as_ref().filter(|(id, _)| *id == row_id) {
                cancel.cancel();
            }
            Ok(())
        })
        .await?
    }

    async fn send_to_channel(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        text: &str,
        is_quiet: bool,
        request_id: Option<&str>,
    ) -> Result<ChannelMessage, ApiError> {
        let message = self
            .channels
            .send(caller, channel_id, text, is_quiet, request_id)
            .await?;
        if !is_quiet && mentions_alshival(&message.text) {
            // The message itself has been sent, and the store logs its own failures.
            let _ = self.accept_mention(caller, message.clone()).await;
        }
        Ok(message)
    }

    async fn revise_in_channel(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        number: u32,
        text: Option<String>,
    ) -> Result<ChannelMessage, ApiError> {
        let message = self
            .channels
            .revise(caller, channel_id, number, text)
            .await?;
        self.revise_mention(caller, &message).await?;
        Ok(message)
    }

    async fn set_agent_mode(
        &self,
        caller: &Caller,
        terminal_id: &TerminalId,
        mode: AgentMode,
        expires_at: Option<i64>,
    ) -> Result<(), ApiError> {
        let terminals = &self.toolbox.terminals;
        let entry = terminals.find(caller, terminal_id, Right::Manage)?;
        if expires_at.is_some_and(|at| now() > at) {
            return Err(ErrorCode::TooLate
                .with("The request was held up on its way, so nothing was changed."));
        }
        // `expires_at` is in whole seconds, and holds to the end of its own.
        let left = |at: i64| Duration::from_secs(at.abs_diff(now()).saturating_add(1));
        let deadline = expires_at.and_then(|at| Instant::now().checked_add(left(at)));
        let outcome = terminals.set_agent_mode(&entry, mode, deadline).await;
        if mode == AgentMode::StatusOnly {
            self.withdraw_attachments(terminal_id).await;
        }
        outcome?.map_or(Ok(()), |problem| {
            Err(ErrorCode::Internal.with(format!(
                "Alshival is paused, but commands may still enter the shell's history: {problem}."
            )))
        })
    }
}
