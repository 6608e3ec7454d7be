//! Making a terminal, and starting its shell.

use std::path::PathBuf;
use std::sync::Arc;

use app::api::Caller;
use app::api::terminals::NewTerminal;
use engine::Terminal;
use protocol::{AgentMode, ApiError, ErrorCode, GridSize, Scope};

use super::Terminals;
use super::entry::Entry;
use crate::access::{self, Ownership, Right};
use crate::{secret, text};

/// A terminal to be made.
pub struct Plan {
    pub scope: Scope,
    pub channel_id: Option<String>,
    pub title: Option<String>,
    pub size: GridSize,
    pub folder: PathBuf,
    /// Run in place of an interactive shell.
    pub command: Option<String>,
    /// Starts paused for agents, and keeps no history.
    pub is_credential: bool,
    pub is_paused: bool,
    /// For a stand-in after a restart, the lineage of its tab.
    pub replaces: Option<String>,
}

impl Plan {
    /// A channel's terminal, or without one a personal terminal.
    pub fn new(channel_id: Option<String>, folder: PathBuf) -> Self {
        let scope = if channel_id.is_some() { Scope::Team } else { Scope::Personal };
        Self {
            scope,
            channel_id,
            title: None,
            size: GridSize::default(),
            folder,
            command: None,
            is_credential: false,
            is_paused: false,
            replaces: None,
        }
    }
}

fn could_not_start(error: impl std::fmt::Display) -> ApiError {
    tracing::error!(%error, "could not start a terminal");
    ErrorCode::Internal.with(error.to_string())
}

impl Terminals {
    pub(super) async fn create_and_start(
        &self,
        caller: &Caller,
        new: NewTerminal,
    ) -> Result<Arc<Entry>, ApiError> {
        let NewTerminal {
            scope,
            title,
            channel_id,
            size,
            cwd_of,
            replaces,
            command,
            agent_mode,
            ..
        } = new;
        if scope == Scope::Personal && channel_id.is_some() {
            return Err(ErrorCode::BadInput.with("A personal terminal has no channel."));
        }
        // The other terminal may have just been closed, which is no reason to refuse a new one.
        let beside = cwd_of.and_then(|id| self.find(caller, &id, Right::Join).ok());
        let folder = beside
            .and_then(|entry| entry.terminal.folder())
            .unwrap_or_else(|| self.settings.workspace_root.clone());
        let mut plan = Plan {
            scope,
            size,
            title: text::optional_label("title", title)?,
            command: text::command(&command.unwrap_or_default())?,
            is_paused: agent_mode == Some(AgentMode::StatusOnly),
            ..Plan::new(channel_id, folder)
        };
        if let Some(lost_id) = replaces.filter(|_| scope == Scope::Personal) {
            plan.replaces = Some(secret::digest(&lost_id));
            if let Some(tab) = self.saved_tab(caller, &lost_id).await? {
                plan.replaces = Some(tab.lineage);
                plan.title.get_or_insert(tab.title);
                plan.is_paused |= tab.is_paused;
            }
        }
        let entry = self.prepare(caller, plan).await?;
        entry.note_use(&caller.user_id);
        self.start(&entry).await.inspect_err(|_| self.remove(&entry))?;
        Ok(entry)
    }

    /// Lists a terminal that people can join, with its shell not yet started.
    pub async fn prepare(&self, caller: &Caller, plan: Plan) -> Result<Arc<Entry>, ApiError> {
        let Plan {
            scope,
            channel_id,
            title,
            size,
            folder,
            command,
            is_credential,
            is_paused,
            replaces,
        } = plan;
        let ownership = Ownership { creator_id: caller.user_id.clone(), scope, channel_id };
        let held = access::to_terminal(&self.people.directory(), &caller.user_id, &ownership);
        access::require(held, Right::Join, "channel")?;

        let _creating = self.creating.lock().await;
        let is_stand_in = |entry: &Arc<Entry>| replaces.is_some() && entry.replaces == replaces;
        if let Some(stand_in) =
            self.visible_to(caller).into_iter().map(|(entry, _)| entry).find(is_stand_in)
        {
            return Ok(stand_in);
        }
        self.check_limits(&ownership)?;

        let id = secret::random();
        let history_owner = match scope {
            Scope::Personal => format!("user {}", caller.user_id),
            Scope::Team => format!("team {id}"),
        };
        let command = self.settings.shell.command(
            &id,
            folder,
            (!is_credential).then_some(&*history_owner),
            command,
        );
        let changes = self.registry.changes.clone();
        let marker = self.settings.shell.pause_marker(&id);
        let terminal = Terminal::prepare(command, size, marker, move || changes.send_replace(()));
        if is_credential || is_paused {
            terminal.pause().map_err(could_not_start)?;
        }
        let title = title.unwrap_or_else(|| self.unused_title(caller, scope));
        let entry = Arc::new(Entry::new(id, ownership, title, replaces, terminal));
        tracing::info!(terminal = entry.id, user = caller.user_id, "terminal created");
        self.registry.add(entry.clone());
        // A shell should not wait for the disk, unless a crash would then lose its pause.
        let saving = tokio::spawn(self.save_tab(&entry));
        if entry.terminal.is_paused() {
            let _ = saving.await;
        }
        Ok(entry)
    }

    /// Does nothing for a terminal that has been started.
    pub async fn start(&self, entry: &Entry) -> Result<(), ApiError> {
        let terminal = entry.terminal.clone();
        tokio::task::spawn_blocking(move || terminal.start())
            .await
            .map_err(could_not_start)?
            .map_err(could_not_start)
    }

    fn check_limits(&self, ownership: &Ownership) -> Result<(), ApiError> {
        let mut running = self.registry.all();
        running.retain(|entry| entry.is_running());
        let is_own = |other: &Ownership| {
            other.scope == Scope::Personal && other.creator_id == ownership.creator_id
        };
        let own = running.iter().filter(|entry| is_own(&entry.ownership));
        let refusal = if is_own(ownership) && own.count() >= self.settings.max_personal {
            format!("You already have {} terminals. Close one first.", self.settings.max_personal)
        } else if running.len() >= self.settings.max_total {
            format!("The workspace already has its {} terminals.", self.settings.max_total)
        } else {
            return Ok(());
        };
        Err(ErrorCode::OverLimit.with(refusal))
    }

    fn unused_title(&self, caller: &Caller, scope: Scope) -> String {
        let name = if scope == Scope::Team { "Team Terminal" } else { "Terminal" };
        let taken: Vec<_> =
            self.visible_to(caller).iter().map(|(entry, _)| entry.title.lock().clone()).collect();
        let mut titles = (1..=taken.len() + 1).map(|number| format!("{name} {number}"));
        titles.find(|title| !taken.contains(title)).unwrap_or_default()
    }
}
