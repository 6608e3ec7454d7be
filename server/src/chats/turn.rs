//! One turn: from a pending row, through the agent, to an answer or an error.

use std::time::Duration;

use protocol::chat::{Body, Delivery, Phase};
use tokio::time::{Instant, MissedTickBehavior, interval};
use tokio_util::sync::CancellationToken;

use super::acp::{Ending, Event, Fault};
use super::prompt;
use super::queue::STOPPED_UNSENT;
use super::runner::{Runner, Running};
use super::state::State;
use super::transcriber::Transcriber;

/// An agent that has not obeyed Stop by now is ended.
const STOP_PATIENCE: Duration = Duration::from_secs(5);
/// How often an answer is saved as it streams, and its silence is measured.
const TICK: Duration = Duration::from_secs(1);
/// How many times `--agent-timeout` a tool may take, and a person.
const TOOL_PATIENCE: u32 = 5;
const PERSON_PATIENCE: u32 = 20;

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
const STOPPED: Outcome = Outcome::Answered { notice: Some("Stopped.") };

impl Runner {
    pub async fn take_turn(&mut self) {
        let (chat, stop) = (self.chat.clone(), CancellationToken::new());
        let begin = |state: &mut State| {
            *chat.stop.lock() = stop.clone();
            state.begin_turn()
        };
        let Some((row_id, sender_id)) = chat.show(begin).await else { return };
        let outcome = match self.chats.right(&sender_id, &chat.id) {
            Some(_) => self.deliver(&row_id, &sender_id, &stop).await,
            None => {
                Outcome::Answered { notice: Some("The person who asked no longer has access.") }
            }
        };
        chat.askings.lock().clear();
        self.running.iter().for_each(|running| running.token.act_as(None));

        let after_message = self.chats.after_message(&chat);
        let conclude = |state: &mut State| {
            state.end_turn();
            match outcome {
                Outcome::Answered { notice } => {
                    state.set_delivery(&row_id, Delivery::Done);
                    notice.map(|text| state.add(Body::Notice { text: text.into() }, after_message));
                }
                // It acts with its sender's rights, so someone else's message must not set it off later.
                Outcome::Undelivered(text) if state.is_channel() => {
                    state.fail(&row_id, text, after_message)
                }
                Outcome::Undelivered(text) => {
                    state.set_delivery(&row_id, Delivery::Waiting);
                    state.add(
                        Body::Error { text, can_retry: true, failed_row_id: None },
                        after_message,
                    );
                    state.is_held = true;
                }
                Outcome::Failed(text) => state.fail(&row_id, text, after_message),
            }
        };
        chat.record(conclude).await;
    }

    async fn deliver(
        &mut self,
        row_id: &str,
        sender_id: &str,
        stop: &CancellationToken,
    ) -> Outcome {
        let ready = stop.run_until_cancelled(self.have_agent(sender_id)).await;
        let mut transcriber = Transcriber::new(self.chats.clone(), self.chat.clone(), sender_id);
        let was_sent = matches!(ready, Some(Ok(())));
        let result = match ready {
            Some(Ok(())) => self.converse(row_id, sender_id, stop, &mut transcriber).await,
            Some(Err(Fault::Broken(cause) | Fault::Refused(cause))) => {
                Err(Fault::CannotStart(cause))
            }
            Some(Err(fault)) => Err(fault),
            None => Err(Fault::Abandoned),
        };
        transcriber.finish_reply().await;
        let is_refused = matches!(result, Err(Fault::Refused(_)));
        // A session can outgrow its model, and a channel has no way to start a new chat.
        let is_stuck = std::mem::replace(&mut self.was_refused, is_refused)
            && is_refused
            && self.chat.is_channel;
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
            Ok(Ending::CutShort(notice)) => Outcome::Answered { notice: Some(notice) },
            Err(Fault::NeedsSignIn(offered)) => {
                Outcome::Undelivered(self.chats.launcher.sign_in_advice(&offered))
            }
            Err(Fault::CannotStart(cause)) => Outcome::Undelivered(cause),
            Err(Fault::Broken(cause) | Fault::Refused(cause)) => Outcome::Failed(cause),
        }
    }

    /// Takes the prompt from the chat at the last moment, so that a pause still blanks it.
    async fn hand_over(&self, row_id: &str, sender_id: &str, is_new_session: bool) -> Vec<String> {
        let speaker = self.chat.is_channel.then(|| self.chats.people.directory().name(sender_id));
        let unheard = self.chats.unheard_before(&self.chat, row_id, is_new_session).await;
        let hand_over = |state: &mut State| {
            state.turn.phase = Phase::Working;
            state.set_delivery(row_id, Delivery::Answering);
            let mut blocks = if is_new_session { prompt::opening(state) } else { Vec::new() };
            if let Some(item) = state.item_mut(row_id) {
                if let Some(envelope) = &mut item.envelope {
                    if let Some(unheard) = unheard {
                        envelope.earlier = unheard;
                    }
                    envelope.snapshots.retain(|snapshot| {
                        !self.chats.agents.is_barred(sender_id, &snapshot.terminal_id)
                    });
                }
                blocks.extend(prompt::message(item, speaker));
            }
            blocks
        };
        self.chat.record(hand_over).await
    }

    async fn converse(
        &mut self,
        row_id: &str,
        sender_id: &str,
        stop: &CancellationToken,
        transcriber: &mut Transcriber,
    ) -> Result<Ending, Fault> {
        let is_new_session =
            self.running.as_ref().is_some_and(|running| running.agent.is_new_session);
        let blocks = self.hand_over(row_id, sender_id, is_new_session).await;
        let (chat, silence) = (&self.chat, self.chats.launcher.settings.silence_timeout);
        let Running { agent, token, .. } = self.running.as_mut().ok_or(Fault::Abandoned)?;
        agent.prompt(blocks);

        let (mut last_heard, mut was_asking, mut stopped_at) = (Instant::now(), false, None);
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                event = agent.next() => {
                    last_heard = Instant::now();
                    match event? {
                        Event::Ended(ending) => {
                            chat.show(|state| state.head.session_id = agent.session_id()).await;
                            return Ok(ending);
                        }
                        // Dropping a request refuses it.
                        Event::Permission(..) if stopped_at.is_some() => {}
                        Event::Permission(ask, asking) => transcriber.ask(ask, *asking).await,
                        Event::Progress(progress) => transcriber.write(progress).await,
                    }
                }
                () = stop.cancelled(), if stopped_at.is_none() => {
                    stopped_at = Some(Instant::now());
                    token.withdraw();
                    transcriber.note_stop();
                    agent.cancel();
                    chat.askings.lock().clear();
                }
                _ = ticks.tick() => {
                    chat.save().await;
                    let is_asking = !chat.askings.lock().is_empty();
                    if std::mem::replace(&mut was_asking, is_asking) && !is_asking {
                        last_heard = Instant::now();
                    }
                    let times = if is_asking { PERSON_PATIENCE } else if transcriber.has_open_tool() { TOOL_PATIENCE } else { 1 };
                    if self.chats.right(sender_id, &chat.id).is_none() {
                        stop.cancel();
                    }
                    if stopped_at.is_some_and(|at| at.elapsed() >= STOP_PATIENCE) {
                        return Err(Fault::Abandoned);
                    } else if last_heard.elapsed() >= silence * times {
                        let what = if is_asking { "The request had no answer" } else { "The agent was silent" };
                        return Err(Fault::Broken(format!("{what} for {} seconds, so the turn was ended.", (silence * times).as_secs())));
                    } else if chat.read(State::is_overfull) {
                        return Err(Fault::Broken("The answer outgrew the chat. Start a new one.".into()));
                    }
                }
            }
        }
    }
}
