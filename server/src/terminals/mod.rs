//! Terminals as people see them: listed, named, counted and guarded.

mod berth;
mod create;
mod entry;
mod hosting;
mod records;
mod registry;
mod service;
mod tickets;
mod verdict;
mod visitors;

use std::collections::{BTreeMap, HashMap};

use std::sync::Arc;

use api::Caller;

use parking_lot::Mutex;
use protocol::{AgentMode, ApiError, BootId, ErrorCode, HostId, TerminalId, TerminalInfo, UserId};
use tokio::time::Instant;

use crate::access::{self, Right};
use crate::config::TerminalLimits;
use crate::machines::Machines;
use crate::news::Topic;
use crate::requests::{self, Repeats};
use crate::secret;

use crate::store::Store;
pub use create::Plan;
pub use create::history_of;
pub use entry::{Entry, Herald};
use records::Records;
use registry::Registry;
use tickets::{Bearer, Tickets};
pub use visitors::{Pass, Visitors};

pub struct Terminals {
    pub machines: Arc<Machines>,
    limits: TerminalLimits,
    herald: Herald,
    registry: Arc<Registry>,
    records: Records,
    tickets: Mutex<Tickets>,
    created: Repeats<TerminalInfo>,
    /// What each person has created, focused or typed in, latest first.
    used: Mutex<HashMap<UserId, Vec<TerminalId>>>,
    boot_id: BootId,
    shells_since: BootId,
}

impl Terminals {
    /// Lists those that an earlier server left. They are away until their hosts are met.
    pub async fn load(
        limits: TerminalLimits,
        machines: Arc<Machines>,
        local_hosts: &[HostId],
        store: Store,
        herald: Herald,
    ) -> Result<Self, ApiError> {
        let boot_id = secret::random().into();
        let (records, rows, shells_since) = Records::load(store, local_hosts, &boot_id).await?;
        let registry = Arc::new(Registry::new(records.clone()));
        for row in rows {
            let machine = row.machine_id.as_ref().and_then(|id| machines.get(id));
            let site = machines.site(machine, &records::ownership_in(&row));
            registry.admit(|_| Ok(Entry::from_row(row, site, herald.clone()).into()))?;
        }
        for id in herald
            .notices
            .terminal_ids()
            .iter()
            .filter(|id| registry.get(id).is_none())
        {
            herald.notices.forget_terminal(id);
        }
        Ok(Self {
            machines,
            limits,
            herald,
            registry,
            records,
            tickets: Mutex::default(),
            created: Repeats::new(requests::A_DAY),
            used: Mutex::default(),
            boot_id,
            shells_since,
        })
    }

    /// Fails if the next server would not know of every terminal.
    pub async fn save_all(&self) -> Result<(), ApiError> {
        for entry in self.registry.all() {
            self.save(&entry).await?;
        }
        Ok(())
    }

    pub async fn save(&self, entry: &Arc<Entry>) -> Result<(), ApiError> {
        self.records.try_save(entry).await
    }

    /// Whoever they belong to, oldest first.
    pub fn all(&self) -> Vec<Arc<Entry>> {
        self.registry.all()
    }

    /// Makes no more, and stores what it can. What becomes of their shells is the hosts' affair.
    pub async fn close(&self) {
        self.registry.close();
        let _ = self.save_all().await;
    }

    /// Whoever it belongs to.
    pub fn get(&self, id: &TerminalId) -> Option<Arc<Entry>> {
        self.registry.get(id)
    }

    /// With the most that this person may do to it. `None` if they may not know of it.
    pub fn visible(&self, user_id: &UserId, id: &TerminalId) -> Option<(Arc<Entry>, Right)> {
        self.with_right(user_id, self.get(id)?)
    }

    /// Oldest first.
    pub fn all_visible(&self, user_id: &UserId) -> Vec<(Arc<Entry>, Right)> {
        self.registry
            .all()
            .into_iter()
            .filter_map(|entry| self.with_right(user_id, entry))
            .collect()
    }

    fn with_right(&self, user_id: &UserId, entry: Arc<Entry>) -> Option<(Arc<Entry>, Right)> {
        let right =
            access::to_terminal(&self.herald.roster.directory(), user_id, &entry.ownership())?;
        Some((entry, right))
    }

    pub fn find(
        &self,
        caller: &Caller,
        id: &TerminalId,
        needed: Right,
    ) -> Result<Arc<Entry>, ApiError> {
        let (entry, held) = self.seen_by(caller, id)?;
        access::require(Some(held), needed, "terminal").map(|_| entry)
    }

    /// Returns once the caller may no longer type in it, or it is gone.
    pub async fn typing_lost(&self, caller: &Caller, entry: &Entry) {
        let may_type = |directory: &_| {
            access::to_terminal(directory, &caller.user_id, &entry.ownership()) >= Some(Right::Join)
        };
        let mut changes = entry.audience_changes();
        loop {
            tokio::select! {
                () = self.herald.roster.access_lost(caller, may_type) => return,
                () = entry.removed.cancelled() => return,
                _ = changes.changed() => {}
            }
        }
    }

    pub fn seen_by(
        &self,
        caller: &Caller,
        id: &TerminalId,
    ) -> Result<(Arc<Entry>, Right), ApiError> {
        self.visible(&caller.user_id, id)
            .ok_or_else(|| access::not_found("terminal"))
    }

    /// How many are running, by creator.
    pub fn running(&self) -> BTreeMap<UserId, usize> {
        let mut counts = BTreeMap::new();
        for entry in self
            .registry
            .all()
            .iter()
            .filter(|entry| entry.is_running())
        {
            *counts
                .entry(entry.ownership().creator_id.clone())
                .or_default() += 1;
        }
        counts
    }

    pub fn remove(&self, entry: &Entry) {
        self.registry.remove(entry);
    }

    pub fn note_use(&self, user_id: &UserId, id: &TerminalId) {
        if self.get(id).is_some() {
            self.herald.notices.note_use(user_id, id);
            self.put_first(user_id, id);
        }
    }

    fn put_first(&self, user_id: &UserId, id: &TerminalId) {
        let mut used = self.used.lock();
        if used.get(user_id).and_then(|own| own.first()) != Some(id) {
            let own = used.entry(user_id.clone()).or_default();
            own.retain(|other| other != id && self.get(other).is_some());
            own.insert(0, id.clone());
            self.herald.news.tell(user_id, Topic::LastUsed);
        }
    }

    /// Those that this person has used and can still see, latest first.
    pub fn recently_used(&self, user_id: &UserId) -> impl Iterator<Item = (Arc<Entry>, Right)> {
        let ids = self.used.lock().get(user_id).cloned().unwrap_or_default();
        ids.into_iter()
            .filter_map(move |id| self.visible(user_id, &id))
    }

    pub fn last_used_id(&self, user_id: &UserId) -> Option<TerminalId> {
        self.recently_used(user_id)
            .next()
            .map(|(entry, _)| entry.id.clone())
    }

    /// The value is why the shell could not be told of a pause that holds all the same.
    pub async fn set_agent_mode(
        &self,
        entry: &Arc<Entry>,
        mode: AgentMode,
        deadline: Option<std::time::Instant>,
    ) -> Result<Option<String>, ApiError> {
        let terminal = entry.terminal()?;
        let problem = match mode {
            AgentMode::StatusOnly => terminal.pause().await?,
            AgentMode::Shared => terminal.resume(deadline).await.map(|()| None)?,
        };
        self.records.save(entry).await;
        Ok(problem)
    }

    /// Spends a ticket.
    pub fn redeem(&self, caller: &Caller, ticket: &str) -> Result<Arc<Entry>, ApiError> {
        let bearer = self.bearer(caller);
        let id = self.tickets.lock().redeem(ticket, &bearer, Instant::now());
        let refusal = || ErrorCode::NotAllowed.with("The ticket is spent, expired or not yours.");
        self.find(caller, &id.ok_or_else(refusal)?, Right::Watch)
    }

    fn bearer(&self, caller: &Caller) -> Bearer {
        let directory = self.herald.roster.directory();
        let disablings = directory
            .person(&caller.user_id)
            .map_or(0, |person| person.disablings);
        Bearer {
            user_id: caller.user_id.clone(),
            disablings,
        }
    }
}
