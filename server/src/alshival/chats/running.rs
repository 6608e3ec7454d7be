//! An agent's process, with what it holds while it runs, and the loop that listens to it.

use std::sync::Arc;
use std::time::Duration;

use protocol::chat::{Body, Row, Setting};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, MissedTickBehavior, interval, sleep_until, timeout_at};
use tokio_util::sync::CancellationToken;

use super::Chats;
use super::acp::{Agent, Ending, Event, Fault, News, Progress};
use super::agents::Program;
use super::chat::Chat;
use super::launcher::ToolRoute;
use super::limits::OUTGROWN;
use super::patience::Patience;
use super::state::State;
use super::transcriber::Transcriber;
use crate::alshival::tools::ChatToken;

/// How often an answer is saved as it streams, and its silence is measured.
const TICK: Duration = Duration::from_secs(1);
/// Nothing marks the end of what an agent says unasked, but this much quiet.
const LULL: Duration = Duration::from_secs(3);
/// An agent lists its commands a moment after its session has opened, if it has any.
const COMMANDS_TIME: Duration = Duration::from_secs(2);

/// What ends the listening.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    Answer,
    SignedIn,
    Lull,
}

pub struct Running {
    pub chats: Chats,
    pub chat: Arc<Chat>,
    pub agent: Agent,
    pub program: Program,
    /// The chat's, when it started.
    pub setting: Setting,
    pub folder: String,
    pub token: ChatToken,
    pub transcriber: Transcriber,
    /// It was started only to say what it offers. Its token was void by the time that it may have
    /// looked for its tools, so it gets no prompt.
    pub is_scout: bool,
    pub has_had_turn: bool,
    pub route: ToolRoute,
    pub _place: OwnedSemaphorePermit,
}

impl Running {
    pub async fn listen(
        &mut self,
        until: Until,
        stop: &CancellationToken,
    ) -> Result<Ending, Fault> {
        let mut patience = Patience::new(self.chats.launcher.settings.silence_timeout);
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        // The reason that it gave, if it has said nothing since.
        let mut delay = None;
        let mut failure = None;
        let mut is_busy = false;
        loop {
            let due = self.transcriber.due();
            tokio::select! {
                event = self.agent.next() => {
                    patience.last_heard = Instant::now();
                    match event? {
                        Event::Ended(ending) => return failure.map_or(Ok(ending), Err),
                        Event::Progress(Progress::Delay(text)) => delay = Some(text),
                        Event::Progress(Progress::Busy(is)) => is_busy = is,
                        Event::Progress(Progress::Failure(text)) => failure = Some(Fault::Refused(text)),
                        event => {
                            delay.take_if(|_| self.transcriber.begins_turn(&event));
                            self.transcriber.take(event).await?;
                        }
                    }
                }
                () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {
                    self.transcriber.show().await?;
                }
                () = stop.cancelled(), if patience.stopped_at.is_none() => {
                    patience.stopped_at = Some(Instant::now());
                    self.token.withdraw();
                    self.transcriber.is_stopped = true;
                    self.agent.cancel();
                    self.chat.show(|_, controls| controls.askings.clear()).await?;
                }
                _ = ticks.tick() => {
                    let is_at_work = until == Until::SignedIn || self.transcriber.has_open_tool();
                    let delay = delay.clone().or_else(|| patience.delay().filter(|_| !is_at_work));
                    let is_asking = self.keep_house(delay).await?;
                    if self.chats.right(self.transcriber.sender_id(), &self.chat.id).is_none() {
                        stop.cancel();
                    }
                    patience.check(is_asking, is_at_work)?;
                    if until == Until::Lull && self.is_over(&patience, is_asking || is_at_work || is_busy) {
                        return failure.map_or(Ok(Ending::Finished), Err);
                    }
                    if self.chat.read(State::is_overfull) {
                        return Err(Fault::Broken(OUTGROWN.into()));
                    }
                }
            }
        }
    }

    /// Saves the chat, and closes the requests that the agent took back. Returns whether any are open.
    async fn keep_house(&self, delay: Option<String>) -> Result<bool, Fault> {
        let kept = self.chat.record(move |state, controls| {
            for (row_id, _) in controls
                .askings
                .extract_if(|_, asking| asking.is_withdrawn())
            {
                state.body_mut(&row_id).map(Body::lapse);
            }
            let is_asking = !controls.askings.is_empty();
            state.turn.delay = delay.filter(|_| !is_asking);
            is_asking
        });
        Ok(kept.await?)
    }

    /// For what it says unasked, which gives way to a message unless a permission request is open.
    fn is_over(&self, patience: &Patience, is_at_work: bool) -> bool {
        let asks_permission =
            |row: &Row| row.is_open_request() && matches!(row.body, Body::Permission(_));
        let is_quiet = patience.last_heard.elapsed() >= LULL;
        is_quiet && (!is_at_work || patience.stopped_at.is_some())
            || self
                .chat
                .read(|state| state.is_due() && !state.rows().any(asks_permission))
    }

    /// Takes its news until that includes its commands.
    pub async fn hear_commands(&mut self) -> Result<(), Fault> {
        let deadline = Instant::now() + COMMANDS_TIME;
        while let Ok(event) = timeout_at(deadline, self.agent.next()).await {
            if let Event::News(news) = event? {
                let is_last = matches!(news, News::Commands(_));
                self.transcriber.take(Event::News(news)).await?;
                if is_last {
                    break;
                }
            }
        }
        Ok(())
    }
}
