//! One turn: from a pending row, through the agent, to an answer or an error.

use std::time::Duration;

use protocol::chat::{AnswerStatus, Body, Phase};
use protocol::{ApiError, RowId, UserId};
use tokio::time::{Instant, MissedTickBehavior, interval, sleep_until};
use tokio_util::sync::CancellationToken;

use super::acp::{Ending, Event, Fault};
use super::patience::Patience;
use super::prompt;
use super::queue::STOPPED_UNSENT;
use super::runner::{Runner, Running};
use super::state::State;
use super::transcriber::{OUTGROWN, Transcriber};

/// How often an answer is saved as it streams, and its silence is measured.
const TICK: Duration = Duration::from_secs(1);

enum Outcome {
    Answered {
        notice: Option<&'static str>,
    },
    /// The agent never took the message, which stays in line.
    Undelivered(String),
    Failed(String),
}

const NO_ANSWER: &str =
    "The agent ended its turn without an answer. Check that it is signed in and has a model.";
const STOPPED: Outcome = Outcome::Answered {
    notice: Some("Stopped."),
};

impl Runner {
    /// Fails only if the chat's task has.
    pub async fn take_turn(&mut self) -> Result<(), ApiError> {
        let chat = self.chat.clone();
        let begun = chat.show(|state, controls| {
            controls.stop = CancellationToken::new();
            Some((state.begin_turn()?, controls.stop.clone()))
        });
        let Some(((row_id, sender_id), stop)) = begun.await? else {
            return Ok(());
        };
        let outcome = match self.chats.right(&sender_id, &chat.id) {
            Some(_) => self.deliver(&row_id, &sender_id, &stop).await,
            None => Outcome::Answered {
                notice: Some("The person who asked no longer has access."),
            },
        };
        self.running
            .iter()
            .for_each(|running| running.token.act_as(None));

        let after_message = self.chats.after_message(&chat);
        chat.record(move |state, controls| {
            controls.askings.clear();
            state.end_turn();
            match outcome {
                Outcome::Answered { notice } => {
                    state.set_answer_status(&row_id, AnswerStatus::Done);
                    notice.map(|text| state.add(Body::Notice { text: text.into() }, after_message));
                }
                // It acts with its sender's rights, so someone else's message must not set it off later.
                Outcome::Undelivered(text) if state.is_channel() => {
                    state.fail(&row_id, text, after_message)
                }
                Outcome::Undelivered(text) => {
                    state.set_answer_status(&row_id, AnswerStatus::Waiting);
                    state.add(
                        Body::Error {
                            text,
                            can_retry: true,
                            failed_row_id: None,
                        },
                        after_message,
                    );
                    state.is_held = true;
                }
                Outcome::Failed(text) => state.fail(&row_id, text, after_message),
            }
        })
        .await
    }

    async fn deliver(
        &mut self,
        row_id: &RowId,
        sender_id: &UserId,
        stop: &CancellationToken,
    ) -> Outcome {
        let ready = stop.run_until_cancelled(self.have_agent(sender_id)).await;
        let mut transcriber =
            Transcriber::new(self.chats.clone(), self.chat.clone(), sender_id.clone());
        let was_sent = matches!(ready, Some(Ok(())));
        let result = match ready {
            Some(Ok(())) => {
                self.converse(row_id, sender_id, stop, &mut transcriber)
                    .await
            }
            Some(Err(Fault::Broken(cause) | Fault::Refused(cause))) => {
                Err(Fault::CannotStart(cause))
            }
            Some(Err(fault)) => Err(fault),
            None => Err(Fault::Abandoned),
        };
        let result = transcriber.finish_reply().await.and(result);
        let is_refused = matches!(result, Err(Fault::Refused(_)));
        // A session can outgrow its model, and a channel has no way to start a new chat.
        let is_stuck = std::mem::replace(&mut self.was_refused, is_refused)
            && is_refused
            && self.chat.channel_id.is_some();
        if is_stuck {
            self.forget_session().await;
        }
        if is_stuck || result.is_err() && !is_refused {
            self.end_agent().await;
        }
        match result {
            _ if stop.is_cancelled() && !was_sent => Outcome::Failed(STOPPED_UNSENT.into()),
            _ if stop.is_cancelled() => STOPPED,
            Ok(Ending::Cancelled) | Err(Fault::Abandoned) => STOPPED,
            Ok(Ending::Finished) if transcriber.is_blank() => Outcome::Failed(NO_ANSWER.into()),
            Ok(Ending::Finished) => Outcome::Answered { notice: None },
            Ok(Ending::CutShort(notice)) => Outcome::Answered {
                notice: Some(notice),
            },
            Err(Fault::NeedsSignIn(offered)) => {
                Outcome::Undelivered(self.chats.launcher.sign_in_advice(&offered))
            }
            Err(Fault::CannotStart(cause)) => Outcome::Undelivered(cause),
            Err(Fault::Broken(cause) | Fault::Refused(cause)) => Outcome::Failed(cause),
        }
    }

    /// Takes the prompt from the chat at the last moment, so that a pause still blanks it.
    async fn hand_over(
        &self,
        row_id: &RowId,
        sender_id: &UserId,
        is_new_session: bool,
    ) -> Result<Vec<String>, ApiError> {
        let speaker = self
            .chat
            .channel_id
            .is_some()
            .then(|| self.chats.roster.directory().name(sender_id));
        let unheard = self
            .chats
            .unheard_before(&self.chat, row_id, is_new_session)
            .await;
        let toolbox = self.chats.toolbox.clone();
        let row_id = row_id.clone();
        let hand_over = self.chat.record(move |state, _| {
            state.turn.phase = Phase::Working;
            state.set_answer_status(&row_id, AnswerStatus::Answering);
            let mut blocks = if is_new_session {
                prompt::opening(state)
            } else {
                Vec::new()
            };
            if let Some(item) = state.item_mut(&row_id) {
                if let Some(envelope) = &mut item.envelope {
                    if let Some(unheard) = unheard {
                        envelope.earlier = unheard;
                    }
                    envelope.snapshots.retain(|attached| {
                        !toolbox.is_barred(&envelope.sender_id, &attached.terminal_id)
                    });
                }
                blocks.extend(prompt::message(item, speaker));
            }
            blocks
        });
        hand_over.await
    }

    async fn converse(
        &mut self,
        row_id: &RowId,
        sender_id: &UserId,
        stop: &CancellationToken,
        transcriber: &mut Transcriber,
    ) -> Result<Ending, Fault> {
        let is_new_session = self
            .running
            .as_ref()
            .is_some_and(|running| running.agent.is_new_session);
        let blocks = self.hand_over(row_id, sender_id, is_new_session).await?;
        let chat = &self.chat;
        let Running { agent, token, .. } = self.running.as_mut().ok_or(Fault::Abandoned)?;
        agent.prompt(blocks);
        let mut patience = Patience::new(self.chats.launcher.settings.silence_timeout);
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            let reply_due = transcriber.reply_due();
            tokio::select! {
                event = agent.next() => {
                    patience.last_heard = Instant::now();
                    match event? {
                        Event::Ended(ending) => {
                            let session_id = agent.session_id();
                            chat.show(|state, _| state.head.session_id = session_id).await?;
                            return Ok(ending);
                        }
                        // Dropping a request refuses it.
                        Event::Permission(..) if patience.stopped_at.is_some() => {}
                        Event::Permission(ask, asking) => transcriber.ask(ask, *asking).await?,
                        Event::Progress(progress) => transcriber.write(progress).await?,
                    }
                }
                () = sleep_until(reply_due.unwrap_or_else(Instant::now)), if reply_due.is_some() => {
                    transcriber.show_reply().await?;
                }
                () = stop.cancelled(), if patience.stopped_at.is_none() => {
                    patience.stopped_at = Some(Instant::now());
                    token.withdraw();
                    transcriber.note_stop();
                    agent.cancel();
                    chat.show(|_, controls| controls.askings.clear()).await?;
                }
                _ = ticks.tick() => {
                    let is_asking = chat.record(|_, controls| !controls.askings.is_empty()).await?;
                    if self.chats.right(sender_id, &chat.id).is_none() {
                        stop.cancel();
                    }
                    patience.check(is_asking, transcriber.has_open_tool())?;
                    if chat.read(State::is_overfull) {
                        return Err(Fault::Broken(OUTGROWN.into()));
                    }
                }
            }
        }
    }
}
