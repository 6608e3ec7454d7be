//! One turn: from a pending row, through the agent, to an answer or an error.

use protocol::chat::{AnswerStatus, Body, Phase, Row, SignInMethod, Turn};
use protocol::{ApiError, RowId, UserId};
use tokio_util::sync::CancellationToken;

use super::acp::{Ending, Fault};
use super::queue::STOPPED_UNSENT;
use super::runner::Runner;
use super::running::{Running, Until};
use super::state::State;

enum Outcome {
    Answered {
        notice: Option<&'static str>,
    },
    /// The agent never took the message, which stays in line.
    Undelivered(String, Vec<SignInMethod>),
    Failed(String),
}

const NO_ANSWER: &str =
    "The agent ended its turn without an answer. Check that it is signed in and has a model.";
const STOPPED: Outcome = Outcome::Answered {
    notice: Some("Stopped."),
};
const NO_HTTP_TOOLS: &str =
    "This agent cannot use tools over HTTP, so it sees only the snapshots of your terminals.";
const UNTRUSTED_FOLDER: &str = "Gemini has no terminal tools, since it does not trust this folder. \
    Run `gemini` there in a terminal and trust the folder, then restart the agent in the chat's settings.";

impl Runner {
    /// Fails only if the chat's task has.
    pub async fn take_turn(&mut self) -> Result<(), ApiError> {
        let chat = self.chat.clone();
        let begun = chat.show(|state, controls| {
            controls.stop = CancellationToken::new();
            let is_restart = std::mem::take(&mut state.wants_agent);
            let message = state.begin_turn();
            if message.is_none() && is_restart {
                state.clear_obstacles();
                state.turn = Turn::new(Phase::Starting, None);
            }
            (message, is_restart, controls.stop.clone())
        });
        let (message, is_restart, stop) = begun.await?;
        if is_restart {
            self.end_agent().await;
        }
        let outcome = match &message {
            Some((_, sender_id)) if self.chats.right(sender_id, &chat.id).is_none() => {
                Outcome::Answered {
                    notice: Some("The person who asked no longer has access."),
                }
            }
            Some((row_id, sender_id)) => self.deliver(row_id, sender_id, &stop).await,
            None if is_restart => self.scout(&stop).await,
            None => return Ok(()),
        };
        self.running
            .iter()
            .for_each(|running| running.token.act_as(None));

        let after_message = self.chats.after_message(&chat);
        chat.record(move |state, controls| {
            controls.askings.clear();
            state.end_turn();
            settle(
                state,
                message.map(|(row_id, _)| row_id),
                outcome,
                after_message,
            );
        })
        .await
    }

    /// Starts the agent with no message, to learn what it offers.
    async fn scout(&mut self, stop: &CancellationToken) -> Outcome {
        let owner_id = self.chat.read(|state| state.head.owner_id.clone());
        let scout = async {
            self.have_agent(&owner_id.unwrap_or_default()).await?;
            let running = self.running.as_mut().ok_or(Fault::Abandoned)?;
            running.is_scout = true;
            running.hear_commands().await
        };
        let outcome = match stop.run_until_cancelled(scout).await {
            Some(Ok(())) => return Outcome::Answered { notice: None },
            Some(Err(fault)) => self.undelivered(fault),
            None => Outcome::Answered { notice: None },
        };
        self.end_agent().await;
        outcome
    }

    async fn deliver(
        &mut self,
        row_id: &RowId,
        sender_id: &UserId,
        stop: &CancellationToken,
    ) -> Outcome {
        let ready = stop.run_until_cancelled(self.have_agent(sender_id)).await;
        let (Some(Ok(())), Some(running)) = (&ready, &mut self.running) else {
            let outcome = match ready {
                Some(Err(fault)) if !stop.is_cancelled() => self.undelivered(fault),
                _ => Outcome::Failed(STOPPED_UNSENT.into()),
            };
            self.end_agent().await;
            return outcome;
        };
        let result = running.converse(row_id, stop).await;
        let result = running.transcriber.end_turn().await.and(result);
        let is_blank = running.transcriber.is_blank;
        let remark = running.remark_on_tools();

        let is_refused = matches!(result, Err(Fault::Refused(_)));
        // A session can outgrow its model, and a channel has no way to start a new chat.
        let is_stuck = std::mem::replace(&mut self.was_refused, is_refused)
            && is_refused
            && self.chat.channel_id.is_some();
        let is_unfit = is_stuck || result.is_err() && !is_refused;
        let outcome = match result {
            _ if stop.is_cancelled() => STOPPED,
            Ok(Ending::Cancelled) | Err(Fault::Abandoned) => STOPPED,
            Ok(Ending::Finished) if is_blank => Outcome::Failed(NO_ANSWER.into()),
            Ok(Ending::Finished) => Outcome::Answered { notice: remark },
            Ok(Ending::CutShort(notice)) => Outcome::Answered {
                notice: Some(notice),
            },
            Err(Fault::Broken(cause) | Fault::Refused(cause)) => Outcome::Failed(cause),
            Err(fault) => self.undelivered(fault),
        };
        if is_stuck {
            self.forget_session().await;
        }
        if is_unfit {
            self.end_agent().await;
        }
        outcome
    }

    fn undelivered(&self, fault: Fault) -> Outcome {
        match (fault, &self.running) {
            (Fault::NeedsSignIn(failure), Some(running)) => {
                let (advice, methods) = running.program.sign_in_advice(&running.agent.greeting);
                let lines: Vec<_> = failure.into_iter().chain([advice]).collect();
                Outcome::Undelivered(lines.join("\n"), methods)
            }
            (Fault::CannotStart(cause) | Fault::Broken(cause) | Fault::Refused(cause), _) => {
                Outcome::Undelivered(cause, Vec::new())
            }
            _ => Outcome::Failed(STOPPED_UNSENT.into()),
        }
    }
}

impl Running {
    async fn converse(
        &mut self,
        row_id: &RowId,
        stop: &CancellationToken,
    ) -> Result<Ending, Fault> {
        let prompt = self.hand_over(row_id).await?;
        // A command may do its work without a word.
        self.transcriber.is_blank = !prompt.is_command;
        self.agent.prompt(prompt.blocks)?;
        let mut ending = self.listen(Until::Answer, stop).await?;
        // A session that has had only commands has not had its instructions, and is not worth keeping.
        self.agent.is_new_session &= prompt.is_command;
        let session_id = self
            .agent
            .session_id()
            .filter(|_| !self.agent.is_new_session);
        self.chat
            .show(|state, _| state.head.session_id = session_id)
            .await?;
        // Codex ends its turn with a question open, and carries on once that is answered.
        let is_question =
            |row: &Row| row.is_open_request() && matches!(row.body, Body::Question(_));
        if matches!(ending, Ending::Finished)
            && self.chat.read(|state| state.rows().any(is_question))
        {
            ending = self.listen(Until::Lull, stop).await?;
        }
        Ok(ending)
    }

    /// After its first turn, if it had to do without our tools.
    fn remark_on_tools(&mut self) -> Option<&'static str> {
        let greeting = &self.agent.greeting;
        if std::mem::replace(&mut self.has_had_turn, true) {
            None
        } else if !greeting.takes_tools {
            Some(NO_HTTP_TOOLS)
        } else {
            let is_gemini = greeting.name.contains("gemini") || self.program.id() == "gemini";
            (is_gemini && !self.token.was_presented()).then_some(UNTRUSTED_FOLDER)
        }
    }
}

/// `row_id` is the turn's message, if it had one.
fn settle(state: &mut State, row_id: Option<RowId>, outcome: Outcome, after_message: Option<u32>) {
    match (outcome, row_id) {
        (Outcome::Answered { notice }, Some(row_id)) => {
            state.set_answer_status(&row_id, AnswerStatus::Done);
            notice.map(|text| state.add(Body::Notice { text: text.into() }, after_message));
        }
        // It acts with its sender's rights, so someone else's message must not set it off later.
        (Outcome::Undelivered(text, sign_in), Some(row_id)) if state.is_channel() => {
            state.set_answer_status(&row_id, AnswerStatus::Failed);
            state.add(Body::retriable(text, Some(row_id), sign_in), after_message);
        }
        (Outcome::Undelivered(text, sign_in), row_id) => {
            row_id.inspect(|id| state.set_answer_status(id, AnswerStatus::Waiting));
            state.add(Body::retriable(text, None, sign_in), after_message);
            state.is_held = true;
        }
        (Outcome::Failed(text), Some(row_id)) => state.fail(&row_id, text, after_message),
        (_, None) => {}
    }
}
