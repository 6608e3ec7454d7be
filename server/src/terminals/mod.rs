//! Terminals as people see them: listed, named, counted and guarded.

mod create;
mod entry;
mod registry;
mod room;
pub mod socket;
mod tabs;
mod tickets;
mod voice;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use app::api::Caller;
use app::api::terminals::{NewTerminal, TerminalService};
use engine::{InputError, Terminal};
use parking_lot::Mutex;
use protocol::{
    AgentMode, ApiError, ErrorCode, GifPage, Inspection, MatchCount, Scope, TerminalInfo,
    TerminalList, TerminalText, Ticket,
};
use tokio::sync::watch;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::access::{self, Right};
use crate::gifs::Gifs;
use crate::people::People;
use crate::relay::RelayIssuer;
use crate::requests::{self, Repeats};
use crate::shell::Shell;
use crate::{secret, store, text};
pub use create::Plan;
pub use entry::Entry;
use registry::Registry;
use tickets::Tickets;

/// A read is over in a millisecond, which nobody would see.
const AT_WORK_LINGERS: Duration = Duration::from_secs(2);

pub fn input_refusal(error: InputError) -> ApiError {
    let code = match error {
        InputError::QueueFull => ErrorCode::OverLimit,
        InputError::LineTooLong => ErrorCode::TooLarge,
        InputError::Exited
        | InputError::NotStarted
        | InputError::Paused
        | InputError::SecretPrompt
        | InputError::UnfinishedLine => ErrorCode::WrongState,
    };
    code.with(error.to_string())
}

pub struct Settings {
    pub shell: Arc<Shell>,
    pub workspace_root: PathBuf,
    pub max_personal: usize,
    pub max_total: usize,
    pub gifs: Gifs,
    pub relay: Option<RelayIssuer>,
}

pub struct Terminals {
    settings: Settings,
    people: Arc<People>,
    registry: Arc<Registry>,
    tickets: Mutex<Tickets>,
    /// Held from counting terminals to adding one.
    creating: tokio::sync::Mutex<()>,
    created: Repeats<TerminalInfo>,
    /// Held while a terminal is looked into, which leaves the other blocking threads to the store.
    looking: tokio::sync::Mutex<()>,
    boot_id: String,
}

impl Terminals {
    pub fn new(settings: Settings, people: Arc<People>) -> Self {
        Self {
            settings,
            people,
            registry: Arc::default(),
            tickets: Mutex::default(),
            creating: Default::default(),
            created: Repeats::new(requests::A_DAY),
            looking: Default::default(),
            boot_id: secret::random(),
        }
    }

    /// Signalled when anything in a list may have changed.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.registry.changes.subscribe()
    }

    pub fn workspace_root(&self) -> &Path {
        &self.settings.workspace_root
    }

    pub async fn shut_down(&self) {
        let _no_more = self.creating.lock().await;
        self.registry.shut_down().await;
    }

    pub fn has_gifs(&self) -> bool {
        self.settings.gifs.is_configured()
    }

    pub fn get(&self, id: &str) -> Option<Arc<Entry>> {
        self.registry.get(id)
    }

    pub fn running(&self) -> usize {
        self.registry.all().iter().filter(|entry| entry.is_running()).count()
    }

    pub fn remove(&self, entry: &Entry) {
        self.registry.remove(entry);
    }

    /// Viewers see an agent at work until a moment after the result is dropped.
    pub fn show_agent_at_work(&self, entry: &Arc<Entry>) -> DropGuard {
        let (done, entry, registry) =
            (CancellationToken::new(), entry.clone(), self.registry.clone());
        let guard = done.clone().drop_guard();
        entry.agent_calls.fetch_add(1, Ordering::Relaxed);
        registry.note_change();
        tokio::spawn(async move {
            done.cancelled().await;
            tokio::time::sleep(AT_WORK_LINGERS).await;
            entry.agent_calls.fetch_sub(1, Ordering::Relaxed);
            registry.note_change();
        });
        guard
    }

    pub fn void_tickets(&self, user_id: &str) {
        self.tickets.lock().void(user_id);
    }

    fn find(&self, caller: &Caller, id: &str, needed: Right) -> Result<Arc<Entry>, ApiError> {
        let entry = self.registry.get(id).ok_or_else(|| access::not_found("terminal"))?;
        let held = access::to_terminal(&self.people.directory(), &caller.user_id, &entry.ownership);
        access::require(held, needed, "terminal").map(|_| entry)
    }

    async fn look_into<T: Send + 'static>(
        &self,
        caller: &Caller,
        id: &str,
        look: impl FnOnce(&Terminal) -> T + Send + 'static,
    ) -> Result<T, ApiError> {
        let terminal = self.find(caller, id, Right::Join)?.terminal.clone();
        let _in_turn = self.looking.lock().await;
        let seen = tokio::task::spawn_blocking(move || look(&terminal)).await;
        seen.map_err(|_| ErrorCode::Internal.with("The terminal could not be read."))
    }

    pub fn visible_to(&self, caller: &Caller) -> Vec<(Arc<Entry>, Right)> {
        let directory = self.people.directory();
        let with_right = |entry: Arc<Entry>| {
            access::to_terminal(&directory, &caller.user_id, &entry.ownership)
                .map(|right| (entry, right))
        };
        self.registry.all().into_iter().filter_map(with_right).collect()
    }

    fn redeem(&self, caller: &Caller, ticket: &str) -> Result<Arc<Entry>, ApiError> {
        let id = self.tickets.lock().redeem(ticket, &caller.user_id, Instant::now());
        let refusal = || ErrorCode::NotAllowed.with("The ticket is spent, expired or not yours.");
        self.find(caller, &id.ok_or_else(refusal)?, Right::Join)
    }
}

#[async_trait::async_trait]
impl TerminalService for Terminals {
    fn list(&self, caller: &Caller) -> TerminalList {
        let entries = self.visible_to(caller);
        let uses = entries
            .iter()
            .filter_map(|(entry, _)| Some((entry.last_used_by(&caller.user_id)?, entry)));
        TerminalList {
            terminals: entries.iter().map(|(entry, right)| entry.info(*right)).collect(),
            last_used_id: uses.max_by_key(|(at, _)| *at).map(|(_, entry)| entry.id.clone()),
            boot_id: self.boot_id.clone(),
            user_id: caller.user_id.clone(),
        }
    }

    async fn create(&self, caller: &Caller, new: NewTerminal) -> Result<TerminalInfo, ApiError> {
        let request_id = new.request_id.clone();
        let create = async { Ok(self.create_and_start(caller, new).await?.info(Right::Manage)) };
        self.created.once(&caller.user_id, request_id.as_deref(), create).await
    }

    async fn inspect(&self, caller: &Caller, id: &str) -> Result<Inspection, ApiError> {
        let inspection = self.look_into(caller, id, Terminal::inspect).await?;
        Ok(Inspection { inspected_at: store::now(), ..inspection })
    }

    async fn text(&self, caller: &Caller, id: &str) -> Result<TerminalText, ApiError> {
        Ok(TerminalText { text: self.look_into(caller, id, Terminal::text).await? })
    }

    async fn count_matches(
        &self,
        caller: &Caller,
        id: &str,
        query: &str,
    ) -> Result<MatchCount, ApiError> {
        if query.is_empty() {
            return Err(ErrorCode::BadInput.with("Give some text to search for."));
        }
        let query = query.to_lowercase();
        let count =
            move |terminal: &Terminal| terminal.text().to_lowercase().matches(&query).count();
        Ok(MatchCount { count: self.look_into(caller, id, count).await? as u32 })
    }

    fn ticket(&self, caller: &Caller, id: &str) -> Result<Ticket, ApiError> {
        self.find(caller, id, Right::Join)?;
        Ok(Ticket { ticket: self.tickets.lock().issue(&caller.user_id, id, Instant::now())? })
    }

    fn focus(&self, caller: &Caller, id: &str) -> Result<(), ApiError> {
        self.find(caller, id, Right::Join)?.note_use(&caller.user_id);
        Ok(())
    }

    async fn rename(&self, caller: &Caller, id: &str, title: &str) -> Result<(), ApiError> {
        let entry = self.find(caller, id, Right::Manage)?;
        *entry.title.lock() = text::label("title", title)?;
        self.registry.note_change();
        self.save_tab(&entry).await;
        Ok(())
    }

    async fn set_agent_mode(
        &self,
        caller: &Caller,
        id: &str,
        mode: AgentMode,
        expires_at: Option<i64>,
    ) -> Result<(), ApiError> {
        let entry = self.find(caller, id, Right::Manage)?;
        if expires_at.is_some_and(|at| store::now() > at) {
            return Err(ErrorCode::TooLate
                .with("The request was held up on its way, so nothing was changed."));
        }
        let mut told_shell = Ok(());
        match mode {
            AgentMode::StatusOnly => told_shell = entry.terminal.pause(),
            AgentMode::Shared => entry.terminal.resume().await,
        }
        self.save_tab(&entry).await;
        told_shell.map_err(|error| {
            ErrorCode::Internal.with(format!(
                "Alshival is paused, but commands may still enter the shell's history: {error}."
            ))
        })
    }

    async fn end(&self, caller: &Caller, id: &str) -> Result<(), ApiError> {
        let entry = self.find(caller, id, Right::Manage)?;
        // An ended Team Terminal stays listed for a while, so that teammates see what became of it.
        if entry.ownership.scope == Scope::Personal {
            self.registry.remove(&entry);
            self.forget_tab(&entry).await;
        }
        entry.terminal.end().await;
        Ok(())
    }

    async fn search_gifs(
        &self,
        caller: &Caller,
        id: &str,
        query: &str,
        cursor: &str,
    ) -> Result<GifPage, ApiError> {
        if self.find(caller, id, Right::Join)?.ownership.scope != Scope::Team {
            return Err(ErrorCode::WrongState.with("Reactions are for Team Terminals."));
        }
        self.settings.gifs.search(&caller.user_id, id, query, cursor).await
    }
}
