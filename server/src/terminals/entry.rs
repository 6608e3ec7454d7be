//! A terminal with what the server knows about it beyond its host.

use std::sync::Arc;
use std::time::Duration;

use host::Summary;
use host::client::Terminal;
use parking_lot::Mutex;
use protocol::{AgentMode, ApiError, Scope, Status, Subject, TerminalId, TerminalInfo, UserId};
use tokio::sync::{OnceCell, watch};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::berth::Berth;
use super::visitors::Visitors;
use crate::access::{self, Ownership, Right};
use crate::attention::Notices;
use crate::directory::Roster;
use crate::machines::Machine;
use crate::news::{News, Topic};

/// A read is over in a millisecond, which nobody would see.
const AT_WORK_LINGERS: Duration = Duration::from_secs(2);

pub struct Entry {
    pub id: TerminalId,
    ownership: Mutex<Arc<Ownership>>,
    visitors: Mutex<Visitors>,
    /// Signalled when either of those two changes.
    audience: watch::Sender<()>,
    /// Held while its ownership is being changed.
    pub sharing_turn: tokio::sync::Mutex<()>,
    pub(super) birth: Birth,
    pub(super) berth: Berth,
    /// Set once its host has let go of it, or has been found away.
    released: OnceCell<()>,
    /// Cancelled at the first handshake of the person who made it.
    pub seen_by_creator: CancellationToken,
    /// Cancelled when the terminal leaves the list.
    pub removed: CancellationToken,
    labels: Mutex<Labels>,
    herald: Herald,
}

/// How it came to be.
pub(super) struct Birth {
    /// The same for a terminal and all that have stood in for it after stops.
    pub lineage: String,
    /// A digest of its creator and their `request_id`.
    pub request_key: Option<String>,
    pub keeps_history: bool,
    /// An earlier server made it.
    pub is_inherited: bool,
}

/// What a list shows of it that its host does not know.
#[derive(Default)]
struct Labels {
    title: String,
    participant_ids: Vec<UserId>,
    /// Tool calls in progress or just over.
    agent_calls: usize,
    /// Those of them that wait for a command.
    agent_waits: usize,
    is_revived: bool,
}

/// Tells of a terminal's changes, to those who may see it.
#[derive(Clone)]
pub struct Herald {
    pub roster: Roster,
    pub news: News,
    pub notices: Notices,
}

impl Entry {
    pub(super) fn new(
        id: TerminalId,
        ownership: Ownership,
        birth: Birth,
        berth: Berth,
        herald: Herald,
    ) -> Self {
        let machine = berth.site.machine();
        Self {
            removed: machine
                .map(|machine| machine.removed.child_token())
                .unwrap_or_default(),
            id,
            ownership: Mutex::new(ownership.into()),
            visitors: Mutex::default(),
            audience: watch::Sender::default(),
            sharing_turn: Default::default(),
            birth,
            berth,
            released: OnceCell::new(),
            seen_by_creator: CancellationToken::new(),
            labels: Mutex::default(),
            herald,
        }
    }

    pub fn ownership(&self) -> Arc<Ownership> {
        self.ownership.lock().clone()
    }

    pub fn set_ownership(&self, ownership: Ownership) {
        let before = self.ownership();
        if (before.scope, &before.channel_id) != (ownership.scope, &ownership.channel_id) {
            // Or whoever saw it once would later be shown what it said in between.
            self.notices().call_only(&ownership.creator_id, &self.id);
        }
        *self.ownership.lock() = ownership.into();
        self.audience.send_replace(());
        self.announce_to(&before);
        self.announce();
    }

    pub fn visitors<T>(&self, look: impl FnOnce(&Visitors) -> T) -> T {
        look(&self.visitors.lock())
    }

    pub fn change_visitors<T>(&self, change: impl FnOnce(&mut Visitors) -> T) -> T {
        let value = change(&mut self.visitors.lock());
        self.audience.send_replace(());
        self.announce();
        value
    }

    /// One that is refused wakes nobody.
    pub fn suggest(&self, sender: &str, name: Option<String>, text: &str) -> Result<(), ApiError> {
        self.visitors
            .lock()
            .suggest(sender, name, text, tokio::time::Instant::now())?;
        self.announce();
        Ok(())
    }

    pub fn audience_changes(&self) -> watch::Receiver<()> {
        self.audience.subscribe()
    }

    pub(super) fn announce(&self) {
        self.announce_to(&self.ownership());
    }

    fn announce_to(&self, ownership: &Ownership) {
        let Herald { roster, news, .. } = &self.herald;
        let topic = Topic::Terminal(self.id.clone());
        if ownership.scope == Scope::Personal {
            return news.tell(&ownership.creator_id, topic);
        }
        let directory = roster.directory();
        news.tell_each(
            |id| access::to_terminal(&directory, id, ownership).is_some(),
            topic,
        );
    }

    pub(super) fn notices(&self) -> &Notices {
        &self.herald.notices
    }

    /// Its summary has changed.
    pub(super) fn pass_on_summary(&self) {
        let calls = self.berth.mirror.read().calls.clone();
        let is_attended = self.labels.lock().agent_waits > 0;
        self.notices().hear(&self.id, calls, is_attended);
        self.announce();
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

    pub(super) fn is_revived(&self) -> bool {
        self.labels.lock().is_revived
    }

    /// It is shown as revived until someone types in it.
    pub fn set_revived(&self, is_revived: bool) {
        if self.labels.lock().is_revived != is_revived {
            self.relabel(|labels| labels.is_revived = is_revived);
        }
    }

    /// Viewers see an agent at work until a moment after the result is dropped.
    pub fn show_agent_at_work(self: &Arc<Self>) -> DropGuard {
        self.show_agent(0)
    }

    /// Likewise, and a command that ends meanwhile calls nobody.
    pub fn show_agent_waiting(self: &Arc<Self>) -> DropGuard {
        self.show_agent(1)
    }

    fn show_agent(self: &Arc<Self>, waits: usize) -> DropGuard {
        let done = CancellationToken::new();
        let guard = done.clone().drop_guard();
        let entry = self.clone();
        entry.relabel(|labels| {
            labels.agent_calls += 1;
            labels.agent_waits += waits;
        });
        tokio::spawn(async move {
            done.cancelled().await;
            tokio::time::sleep(AT_WORK_LINGERS).await;
            entry.relabel(|labels| {
                labels.agent_calls -= 1;
                labels.agent_waits -= waits;
            });
        });
        guard
    }

    /// As its host last told it.
    pub fn summary(&self) -> Summary {
        self.berth.mirror.read().clone()
    }

    pub fn machine(&self) -> Option<&Arc<Machine>> {
        self.berth.site.machine()
    }

    /// Waits for its end. `None` if it is removed first.
    pub async fn exit_code(&self) -> Option<i32> {
        let mut summaries = self.berth.mirror.subscribe();
        let ended = summaries.wait_for(|summary| summary.exit_code.is_some());
        self.removed
            .run_until_cancelled(ended)
            .await?
            .ok()?
            .exit_code
    }

    pub fn is_running(&self) -> bool {
        self.berth.mirror.read().exit_code.is_none()
    }

    /// As this person, who holds `right`, sees it.
    pub fn info_for(&self, user_id: &UserId, right: Right) -> TerminalInfo {
        let mut info = self.info(right);
        info.attention = self
            .notices()
            .shown(&(user_id.clone(), Subject::Terminal(self.id.clone())));
        if info.agent_mode == AgentMode::StatusOnly {
            info.attention
                .iter_mut()
                .for_each(|attention| attention.text.clear());
        }
        info
    }

    /// Short of whom it needs.
    pub fn info(&self, right: Right) -> TerminalInfo {
        self.describe(self.summary(), right)
    }

    /// As an agent sees it, with nothing that came from paused output.
    pub fn shared_info(&self, right: Right) -> TerminalInfo {
        let mut summary = self.summary();
        summary.activity = std::mem::take(&mut summary.shared_activity);
        summary.asks_secret = false;
        // A stranger's words must not reach a prompt.
        TerminalInfo {
            suggestions: Vec::new(),
            guests: Vec::new(),
            ports: Vec::new(),
            ..self.describe(summary, right)
        }
    }

    fn describe(&self, mut summary: Summary, right: Right) -> TerminalInfo {
        let ownership = self.ownership();
        if ownership.hides_past_from(right) {
            // Either line may have scrolled away before the terminal was shared.
            let activity = &mut summary.activity;
            activity.command = activity
                .command
                .as_deref()
                .map(|line| protocol::program_name(Some(line)).into());
            if let Some(last) = &mut activity.last_command {
                last.command = None;
            }
        }
        let can_manage = right == Right::Manage;
        let guests = self.visitors(Visitors::guests);
        let suggestions = if can_manage {
            self.visitors(Visitors::suggestions)
        } else {
            Vec::new()
        };
        let machine = self.berth.machine_info();
        let labels = self.labels.lock();
        TerminalInfo {
            id: self.id.clone(),
            title: labels.title.clone(),
            scope: ownership.scope,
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
            channel_id: ownership.channel_id.clone(),
            creator_id: ownership.creator_id.clone(),
            can_manage,
            sharing: ownership.sharing,
            view_only: right == Right::Watch,
            ports: if right >= Right::Join {
                summary.ports
            } else {
                Vec::new()
            },
            guests,
            suggestions,
            participant_ids: labels.participant_ids.clone(),
            machine,
            revived: labels.is_revived,
            asks_secret: summary.asks_secret,
            attention: None,
            activity: summary.activity,
        }
    }

    /// Fails while its host is away. Starting, ending and pausing go through `Terminals`, which
    /// keeps the list and the store in step.
    pub fn terminal(&self) -> Result<Terminal, ApiError> {
        self.berth.reach(&self.id)
    }

    /// Likewise, showing no more than someone who holds this right may see.
    pub fn terminal_for(&self, right: Right) -> Result<Terminal, ApiError> {
        Ok(Terminal {
            is_outsider: self.ownership().hides_past_from(right),
            ..self.terminal()?
        })
    }

    /// Waits until its shell has exited.
    pub(super) async fn exited(&self) {
        // The entry holds the sender, so the channel cannot close.
        let _ = self
            .berth
            .mirror
            .subscribe()
            .wait_for(|summary| summary.exit_code.is_some())
            .await;
    }

    /// For one that has been removed: has its host end it, and waits for that. A host that is away
    /// ends it on its return, when the server does not know it.
    pub async fn release(&self) {
        let release = async || {
            if let Ok(terminal) = self.terminal() {
                let _ = terminal.remove().await;
            }
        };
        self.released.get_or_init(release).await;
    }
}
