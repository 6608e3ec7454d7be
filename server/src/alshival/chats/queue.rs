//! A row's way to the agent: into line, through its turn, and past a crash.

use protocol::chat::{AnswerStatus, Body, Phase, Row, ShellStatus, ToolStatus, Turn};
use protocol::{ApiError, ErrorCode, RowId, UserId};

use super::actor::Actor;
use super::state::{Envelope, Item, State};
use crate::access;

pub const STOPPED_UNSENT: &str = "Stopped before Alshival had the message.";

impl State {
    /// Puts a row in line for the agent.
    pub fn enqueue(&mut self, id: &RowId, envelope: Envelope) {
        let is_next = self.turn.phase == Phase::Idle && !self.rows().any(Row::is_pending);
        if let Some(item) = self.item_mut(id) {
            item.row.answer_status = Some(if is_next {
                AnswerStatus::Waiting
            } else {
                AnswerStatus::Queued
            });
            item.envelope = Some(envelope);
        }
        self.is_held = false;
    }

    pub fn next_pending(&self) -> Option<&Item> {
        let pending = self
            .items
            .iter()
            .filter(|item| item.row.is_pending() && !self.is_held);
        pending
            .min_by_key(|item| item.row.answer_status != Some(AnswerStatus::Waiting))
            .map(|item| &**item)
    }

    /// Whether there is work for a runner.
    pub fn is_due(&self) -> bool {
        self.wants_agent || self.next_pending().is_some()
    }

    pub fn clear_obstacles(&mut self) {
        self.items.retain(|item| !item.row.is_obstacle());
    }

    /// Takes an error's row away, and tries again what it was about.
    pub fn retry(&mut self, actor: &Actor, row_id: &RowId) -> Result<(), ApiError> {
        let item = self.item(row_id).ok_or_else(|| access::not_found("row"))?;
        let Body::Error {
            can_retry: true,
            failed_row_id,
            ..
        } = item.row.body.clone()
        else {
            return Err(ErrorCode::WrongState.with("There is nothing there to retry."));
        };
        self.remove(row_id);
        self.is_held = false;
        if let Some(id) = failed_row_id {
            if let Some(envelope) = self.item(&id).and_then(|item| item.envelope.clone()) {
                actor.require_sender(Some(&envelope.sender_id))?;
                self.enqueue(&id, envelope);
            }
        } else if !self.is_channel() {
            self.wants_agent |= self.next_pending().is_none();
        }
        Ok(())
    }

    /// Starts the turn of the next pending row. Returns its id and its sender.
    pub fn begin_turn(&mut self) -> Option<(RowId, UserId)> {
        let item = self.next_pending()?;
        let is_message = matches!(item.row.body, Body::User { .. });
        let id = item.row.id.clone();
        let sender_id = item.envelope.as_ref()?.sender_id.clone();
        // What kept the agent from starting is about to be tried again.
        self.clear_obstacles();
        self.set_answer_status(&id, AnswerStatus::Waiting);
        // A failed attempt's words give way to the new answer. What it did still happened.
        let is_attempt = |item: &Item| item.answers.as_ref() == Some(&id);
        let is_words = |item: &Item| {
            matches!(
                item.row.body,
                Body::Reply(_) | Body::Thought(_) | Body::Plan { .. }
            )
        };
        self.items
            .retain(|item| !(is_attempt(item) && is_words(item)));
        // A message goes just above its answer. A command stays where it ran.
        if is_message {
            self.move_to_end(|item| item.row.id == id || is_attempt(item));
        }
        self.turn = Turn::new(Phase::Starting, Some(sender_id.clone()));
        Some((id, sender_id))
    }

    fn move_to_end(&mut self, is_moved: impl Fn(&Item) -> bool) {
        let mut position = self.next_position();
        self.change_where(is_moved, |item| {
            item.row.position = position;
            position += 1;
        });
        self.items.sort_by_key(|item| item.row.position);
    }

    /// Of the turn in progress, or else of the one that is due.
    pub fn sender_of_turn(&self) -> Option<&UserId> {
        let due = || {
            self.next_pending()?
                .envelope
                .as_ref()
                .map(|envelope| &envelope.sender_id)
        };
        self.turn.sender_id.as_ref().or_else(due)
    }

    /// People see a turn as starting from when it is due, so Stop can come before the runner does.
    pub fn stop_due_turn(&mut self, after_message: Option<u32>) {
        self.wants_agent = false;
        if self.turn.phase == Phase::Idle
            && let Some((id, _)) = self.begin_turn()
        {
            self.end_turn();
            self.fail(&id, STOPPED_UNSENT.into(), after_message);
        }
    }

    pub fn set_answer_status(&mut self, id: &RowId, answer_status: AnswerStatus) {
        if let Some(item) = self.item_mut(id) {
            item.row.answer_status = Some(answer_status);
            item.envelope
                .take_if(|_| answer_status == AnswerStatus::Done);
        }
    }

    /// Closes whatever the turn left open.
    pub fn end_turn(&mut self) {
        let is_open = |item: &Item| match &item.row.body {
            Body::Tool(call) => call.status == ToolStatus::Running,
            _ => item.row.is_open_request(),
        };
        self.change_where(is_open, |item| match &mut item.row.body {
            Body::Tool(call) => call.status = ToolStatus::Stopped,
            request => request.lapse(),
        });
        self.turn = Turn::default();
    }

    pub fn fail(&mut self, id: &RowId, text: String, after_message: Option<u32>) {
        self.set_answer_status(id, AnswerStatus::Failed);
        self.add(
            Body::retriable(text, Some(id.clone()), Vec::new()),
            after_message,
        );
    }

    /// Ends a command, and puts its result in line for the agent.
    pub fn end_command(&mut self, id: &RowId, status: ShellStatus, exit_code: Option<i32>) {
        if let Some(Body::Shell(run)) = self.body_mut(id) {
            run.status = status;
            run.exit_code = exit_code;
        }
        let sender_id = self.head.owner_id.clone().unwrap_or_default();
        self.enqueue(
            id,
            Envelope {
                sender_id,
                ..Envelope::default()
            },
        );
    }

    /// For a chat that has just been read from the store, where nothing can be running.
    pub fn recover(&mut self) {
        let after_message = self.rows().filter_map(|row| row.after_message).max();
        for row in self.items.clone().iter().map(|item| &item.row) {
            if row.is_running_command() {
                self.end_command(&row.id, ShellStatus::Interrupted, None);
            } else if row.answer_status == Some(AnswerStatus::Answering) {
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
    use crate::store::chats::ChatRow;

    fn chat_with(texts: &[&str]) -> (State, Vec<RowId>) {
        let owner_id = Some("ada".into());
        let head = ChatRow {
            id: "c".into(),
            owner_id,
            ..ChatRow::default()
        };
        let mut state = State::new(head, Vec::new());
        let mut send = |text: &&str| {
            let body = Body::User {
                text: (*text).into(),
                sender_id: "ada".into(),
                terminals: Vec::new(),
                image_ids: Vec::new(),
            };
            let id = state.add(body, None);
            state.enqueue(
                &id,
                Envelope {
                    sender_id: "ada".into(),
                    ..Envelope::default()
                },
            );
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
            state.set_answer_status(id, AnswerStatus::Done);
            state.end_turn();
        }
        assert!(state.rows().map(|row| &row.id).eq(&ids));
        assert!(
            state.begin_turn().is_none() && state.items.iter().all(|item| item.envelope.is_none())
        );
    }

    #[test]
    fn stop_reaches_a_turn_that_is_only_due_and_spares_the_queue() {
        let (mut state, ids) = chat_with(&["first", "second", "third"]);
        assert_eq!(state.shown_turn().sender_id, Some("ada".into()));
        state.stop_due_turn(None);
        assert_eq!(
            state.item(&ids[0]).unwrap().row.answer_status,
            Some(AnswerStatus::Failed)
        );

        assert_eq!(state.begin_turn().unwrap().0, ids[1]);
        state.stop_due_turn(None);
        assert_eq!(state.turn.phase, Phase::Starting);
        assert!(
            ids[1..]
                .iter()
                .all(|id| state.item(id).unwrap().row.is_pending())
        );
    }

    #[test]
    fn a_retry_leaves_nothing_of_the_failed_attempt_under_another_question() {
        let (mut state, ids) = chat_with(&["first"]);
        state.begin_turn();
        state.set_answer_status(&ids[0], AnswerStatus::Answering);
        let tool = state.add(Body::Tool(Default::default()), None);
        state.add(Body::Reply(Default::default()), None);
        state.end_turn();
        state.set_answer_status(&ids[0], AnswerStatus::Failed);
        let later = state.add(
            Body::Notice {
                text: String::new(),
            },
            None,
        );

        state.enqueue(&ids[0], Envelope::default());
        state.begin_turn();
        assert!(state.rows().map(|row| &row.id).eq([&later, &ids[0], &tool]));
    }

    #[test]
    fn recovery_fails_the_open_turn_once_and_holds_the_rest() {
        let (mut state, ids) = chat_with(&["first", "second"]);
        state.set_answer_status(&ids[0], AnswerStatus::Answering);
        state.add(Body::Shell(Default::default()), None);
        state.recover();
        state.recover();

        let deliveries: Vec<_> = state.rows().map(|row| row.answer_status).collect();
        assert_eq!(
            deliveries,
            [
                Some(AnswerStatus::Failed),
                Some(AnswerStatus::Queued),
                Some(AnswerStatus::Queued),
                None
            ]
        );
        assert!(!state.rows().any(Row::is_running_command) && state.next_pending().is_none());
    }
}
