//! A terminal with what the server knows about it beyond the engine.

use std::sync::Arc;
use std::time::Duration;

use engine::{Hello, InputError, Summary, Terminal, TooManyViewers, Until, Viewer};
use parking_lot::Mutex;
use protocol::agent::{Display, Text, Waited};
use protocol::keys::{Key, Modifiers};
use protocol::{AgentMode, ApiError, Scope, Status, TerminalId, TerminalInfo, UserId};
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::access::{self, Ownership, Right};
use crate::directory::Roster;
use crate::news::{News, Topic};

/// A read is over in a millisecond, which nobody would see.
const AT_WORK_LINGERS: Duration = Duration::from_secs(2);

pub struct Entry {
    pub id: TerminalId,
    pub ownership: Ownership,
    /// The same for a terminal and all that have stood in for it after restarts.
    pub(super) lineage: String,
    pub(super) terminal: Terminal,
    /// Cancelled at the first handshake of the person who made it.
    pub seen_by_creator: CancellationToken,
    /// Cancelled when the terminal leaves the list.
    pub removed: CancellationToken,
    labels: Mutex<Labels>,
    herald: Herald,
}

/// What a list shows of it that the engine does not know.
#[derive(Default)]
struct Labels {
    title: String,
    participant_ids: Vec<UserId>,
    /// Tool calls in progress or just over.
    agent_calls: usize,
}

/// Tells of a terminal's changes, to those who may see it.
#[derive(Clone)]
pub struct Herald {
    pub roster: Roster,
    pub news: News,
}

impl Entry {
    pub(super) fn new(
        id: TerminalId,
        ownership: Ownership,
        lineage: String,
        terminal: Terminal,
        herald: Herald,
    ) -> Self {
        Self {
            id,
            ownership,
            lineage,
            terminal,
            seen_by_creator: CancellationToken::new(),
            removed: CancellationToken::new(),
            labels: Mutex::default(),
            herald,
        }
    }

    pub(super) fn announce(&self) {
        let Herald { roster, news } = &self.herald;
        let topic = Topic::Terminal(self.id.clone());
        if self.ownership.scope == Scope::Personal {
            return news.tell(&self.ownership.creator_id, topic);
        }
        let directory = roster.directory();
        news.tell_each(
            |id| access::to_terminal(&directory, id, &self.ownership).is_some(),
            topic,
        );
    }

    /// It has started or stopped counting against its creator.
    pub(super) fn announce_count(&self) {
        let directory = self.herald.roster.directory();
        self.herald
            .news
            .tell_each(|id| directory.is_admin(id), Topic::TerminalCounts);
    }

    fn relabel(&self, change: impl FnOnce(&mut Labels)) {
        change(&mut self.labels.lock());
        self.announce();
    }

    pub fn title(&self) -> String {
        self.labels.lock().title.clone()
    }

    pub(super) fn set_title(&self, title: String) {
        self.relabel(|labels| labels.title = title);
    }

    pub fn set_participants(&self, user_ids: Vec<UserId>) {
        self.relabel(|labels| labels.participant_ids = user_ids);
    }

    /// Viewers see an agent at work until a moment after the result is dropped.
    pub fn show_agent_at_work(self: &Arc<Self>) -> DropGuard {
        let done = CancellationToken::new();
        let guard = done.clone().drop_guard();
        let entry = self.clone();
        entry.relabel(|labels| labels.agent_calls += 1);
        tokio::spawn(async move {
            done.cancelled().await;
            tokio::time::sleep(AT_WORK_LINGERS).await;
            entry.relabel(|labels| labels.agent_calls -= 1);
        });
        guard
    }

    /// As the engine last pushed it.
    pub fn summary(&self) -> Summary {
        self.terminal.summary().borrow().clone()
    }

    pub fn is_running(&self) -> bool {
        self.terminal.summary().borrow().exit_code.is_none()
    }

    /// As someone who holds `right` sees it.
    pub fn info(&self, right: Right) -> TerminalInfo {
        self.describe(self.summary(), right)
    }

    /// As an agent sees it, with nothing that came from paused output.
    pub fn shared_info(&self, right: Right) -> TerminalInfo {
        let mut summary = self.summary();
        summary.activity = std::mem::take(&mut summary.shared_activity);
        self.describe(summary, right)
    }

    fn describe(&self, summary: Summary, right: Right) -> TerminalInfo {
        let labels = self.labels.lock();
        TerminalInfo {
            id: self.id.clone(),
            title: labels.title.clone(),
            scope: self.ownership.scope,
            status: match summary.exit_code {
                Some(_) => Status::Exited,
                None if summary.has_started => Status::Running,
                None => Status::Starting,
            },
            exit_code: summary.exit_code,
            cols: summary.size.cols(),
            rows: summary.size.rows(),
            agent_mode: if summary.is_paused {
                AgentMode::StatusOnly
            } else {
                AgentMode::Shared
            },
            agent_active: labels.agent_calls > 0,
            channel_id: self.ownership.channel_id.clone(),
            creator_id: self.ownership.creator_id.clone(),
            can_manage: right == Right::Manage,
            participant_ids: labels.participant_ids.clone(),
            activity: summary.activity,
        }
    }

    // What other features may ask of the engine. Starting, ending and pausing go through
    // `Terminals`, which keeps the list and the store in step.

    pub async fn attach(&self, hello: Hello) -> Result<Viewer, TooManyViewers> {
        self.terminal.attach(hello).await
    }

    pub async fn gone(&self) {
        self.terminal.gone().await;
    }

    pub async fn read(&self, after: Option<u64>, max_bytes: usize) -> Text {
        self.terminal.read(after, max_bytes).await
    }

    pub async fn screen(&self) -> Display {
        self.terminal.screen().await
    }

    pub async fn send_input(
        &self,
        text: String,
        keys: Vec<(Key, Modifiers)>,
    ) -> Result<u64, InputError> {
        self.terminal.send_input(text, keys).await
    }

    pub async fn wait(&self, until: Until) -> Result<Waited, ApiError> {
        self.terminal.wait(until).await
    }
}
