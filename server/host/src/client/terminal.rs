//! The calls of [`engine::Terminal`], made over a link.

use std::time::{Duration, Instant};

use engine::{Summary, Until};
use protocol::agent::{Display, Text, Waited};
use protocol::limits::{COPY_BYTES, PORTS};
use protocol::{Activity, ApiError, Inspection, MarkedCommand, TerminalId};
use serde::de::DeserializeOwned;
use tokio::sync::watch;

use super::{ANSWER_TIME, Client, SMALL_ANSWER_BYTES};
use crate::link::{Answer, Ask, Blueprint, Broken, Request};

/// A folder or a command line in a summary.
const LABEL_BYTES: usize = engine::FOLDER_BYTES;
/// A screen, or what a wait saw.
const SCREEN_BYTES: usize = 2 * 1024 * 1024;
const SCROLLBACK_BYTES: usize = 32 * 1024 * 1024;
/// The most that JSON makes of one byte of text.
const ESCAPED_BYTES: usize = 6;

/// The latest summary of a terminal, by whichever way it came.
#[derive(Clone)]
pub struct Mirror(watch::Sender<Summary>);

impl Mirror {
    /// With what is known before its host has spoken.
    pub fn new(summary: Summary) -> Self {
        Self(watch::Sender::new(summary))
    }

    /// Ignores a summary that is older than the one that it holds.
    pub fn update(&self, summary: Summary) {
        self.0.send_if_modified(|held| {
            let is_news = summary.revision >= held.revision && summary != *held;
            if is_news {
                *held = summary;
            }
            is_news
        });
    }

    /// Do not hold it across an await.
    pub fn read(&self) -> watch::Ref<'_, Summary> {
        self.0.borrow()
    }

    /// Tells of each later change.
    pub fn subscribe(&self) -> watch::Receiver<Summary> {
        self.0.subscribe()
    }
}

/// A terminal on a host. By the time that a call returns, its mirror shows what the call did.
#[derive(Clone)]
pub struct Terminal {
    pub client: Client,
    pub id: TerminalId,
    pub mirror: Mirror,
    /// It reads nothing from before [`Self::conceal_past`].
    pub is_outsider: bool,
}

impl Client {
    /// Makes a terminal that can be joined, and has not started.
    pub async fn create(&self, id: TerminalId, blueprint: Blueprint) -> Result<Summary, ApiError> {
        let summary = self.call(&Request::Create(id, blueprint)).await?;
        self.judge(check(&summary))?;
        Ok(summary)
    }
}

impl Terminal {
    /// Runs its command, the first time.
    pub async fn start(&self) -> Result<(), ApiError> {
        self.ask(Ask::Start, 0).await
    }

    /// Returns once its processes are gone. Its screen can still be seen.
    pub async fn end(&self) -> Result<(), ApiError> {
        self.ask(Ask::End, 0).await
    }

    /// Like [`Self::end`], and the host forgets it.
    pub async fn remove(&self) -> Result<(), ApiError> {
        self.ask(Ask::Remove, 0).await
    }

    /// Hides output from agents. The value is why the shell could not be told, if it could not.
    pub async fn pause(&self) -> Result<Option<String>, ApiError> {
        self.ask(Ask::Pause, 0).await
    }

    /// Shares output again, unless the host hears of it only after the deadline. By then the
    /// person has been told that it failed, and may be typing a secret.
    pub async fn resume(&self, deadline: Option<Instant>) -> Result<(), ApiError> {
        let mut not_after = None;
        if let Some(deadline) = deadline {
            let clock: u64 = self.client.call(&Request::Clock).await?;
            let left = deadline.saturating_duration_since(Instant::now());
            not_after = Some(clock.saturating_add(left.as_millis() as u64));
        }
        self.ask(Ask::Resume { not_after }, 0).await
    }

    /// The folder that the shell is in.
    pub async fn folder(&self) -> Result<Option<String>, ApiError> {
        self.ask(Ask::Folder, 0).await
    }

    /// What runs in it, what that asks for, and what has been typed at it.
    pub async fn inspect(&self) -> Result<Inspection, ApiError> {
        self.ask(Ask::Inspect, SCREEN_BYTES).await
    }

    /// The scrollback and the main screen, for a person.
    pub async fn text(&self) -> Result<String, ApiError> {
        self.ask(Ask::Text, SCROLLBACK_BYTES).await
    }

    /// Outsiders get the screen as it now is, and what follows.
    pub async fn conceal_past(&self) -> Result<(), ApiError> {
        self.require_vantages()?;
        self.ask(Ask::ConcealPast, 0).await
    }

    /// There are no outsiders any more.
    pub async fn stop_concealing(&self) -> Result<(), ApiError> {
        self.require_vantages()?;
        self.ask(Ask::StopConcealing, 0).await
    }

    /// An older host would show every viewer all that it has, and let any lead.
    pub fn require_vantages(&self) -> Result<(), ApiError> {
        self.client.require_version(2)
    }

    /// The whole text of an offer to copy, unless a later one has replaced it.
    pub async fn copied(&self, number: u64) -> Result<Option<String>, ApiError> {
        self.client.require_version(2)?;
        self.ask(Ask::Copied(number), ESCAPED_BYTES * COPY_BYTES)
            .await
    }

    /// A marked command, with the last `most_bytes` of its output.
    pub async fn command(&self, number: u32, most_bytes: usize) -> Result<MarkedCommand, ApiError> {
        self.client.require_version(3)?;
        let command: Option<_> = self
            .ask(
                Ask::Command { number, most_bytes },
                ESCAPED_BYTES * most_bytes,
            )
            .await?;
        command.ok_or_else(|| {
            protocol::ErrorCode::NotFound
                .with("That command is no longer kept, or came before the terminal was shared.")
        })
    }

    /// Whether one of its own processes listens there.
    pub async fn listens(&self, port: u16) -> Result<bool, ApiError> {
        self.client.require_version(3)?;
        self.ask(Ask::Listens(port), 0).await
    }

    /// For an agent: the text after a sequence, or without one the latest.
    pub async fn read(&self, after: Option<u64>, max_bytes: usize) -> Result<Text, ApiError> {
        self.ask(Ask::Read { after, max_bytes }, ESCAPED_BYTES * max_bytes)
            .await
    }

    /// For an agent: the screen, with nothing on it that was drawn during a pause.
    pub async fn screen(&self) -> Result<Display, ApiError> {
        self.ask(Ask::Screen, SCREEN_BYTES).await
    }

    /// For an agent: types text and then named keys. Returns the sequence just before.
    pub async fn send_input(&self, text: String, keys: Vec<String>) -> Result<u64, ApiError> {
        self.ask(Ask::SendInput { text, keys }, 0).await
    }

    /// For an agent: follows the output until something ends the wait.
    pub async fn wait(&self, until: Until) -> Result<Waited, ApiError> {
        self.ask(Ask::Wait(until), SCREEN_BYTES).await
    }

    /// `output_bytes` is how much of the terminal's output the answer may hold.
    async fn ask<T: DeserializeOwned>(&self, ask: Ask, output_bytes: usize) -> Result<T, ApiError> {
        let waits = match &ask {
            Ask::Wait(until) => until.timeout,
            _ => Duration::ZERO,
        };
        let ask = match self.is_outsider {
            true => self
                .require_vantages()
                .map(|()| Ask::AsOutsider(ask.into()))?,
            false => ask,
        };
        let request = Request::Terminal(self.id.clone(), ask);
        let limit = SMALL_ANSWER_BYTES + output_bytes;
        let Answer { value, summary } = self
            .client
            .call_within(&request, limit, ANSWER_TIME + waits)
            .await?;
        self.client.judge(check(&summary))?;
        self.mirror.update(summary);
        Ok(value)
    }
}

/// A summary goes to every page that lists the terminal.
pub(super) fn check(summary: &Summary) -> Result<(), Broken> {
    let fits = |label: &Option<String>| label.as_ref().is_none_or(|text| text.len() <= LABEL_BYTES);
    let activity_fits = |activity: &Activity| {
        let last = activity.last_command.as_ref();
        fits(&activity.command)
            && fits(&activity.cwd)
            && fits(&activity.program_title)
            && last.is_none_or(|last| fits(&last.command))
    };
    let is_bounded = fits(&summary.folder)
        && summary.calls.is_valid()
        && summary.ports.len() <= PORTS
        && activity_fits(&summary.activity)
        && activity_fits(&summary.shared_activity);
    is_bounded
        .then_some(())
        .ok_or(Broken::TooLarge(LABEL_BYTES))
}
