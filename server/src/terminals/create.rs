//! Making a terminal, and starting its shell.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use api::Caller;
use api::terminals::NewTerminal;
use protocol::{AgentMode, ApiError, ChannelId, ErrorCode, GridSize, Scope, TerminalId};

use super::Terminals;
use super::entry::Entry;
use super::registry::Entries;
use super::tabs::lineage_from;
use crate::access::{self, Ownership, Right};
use crate::config::TerminalLimits;
use crate::{secret, text};

/// A terminal to be made.
pub struct Plan {
    pub scope: Scope,
    pub channel_id: Option<ChannelId>,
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
    pub fn new(channel_id: Option<ChannelId>, folder: PathBuf) -> Self {
        let scope = if channel_id.is_some() {
            Scope::Team
        } else {
            Scope::Personal
        };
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
            cols,
            rows,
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
        let folder = match beside {
            Some(entry) => entry.terminal.folder().await,
            None => None,
        };
        let folder = folder.unwrap_or_else(|| self.settings.workspace_root.clone());
        let usual = GridSize::default();
        let size = GridSize::clamped(
            cols.unwrap_or(usual.cols().into()),
            rows.unwrap_or(usual.rows().into()),
        );
        let mut plan = Plan {
            scope,
            size,
            title: text::optional_label("title", title)?,
            command: text::command(&command.unwrap_or_default())?,
            is_paused: agent_mode == Some(AgentMode::StatusOnly),
            ..Plan::new(channel_id, folder)
        };
        if let Some(lost_id) = replaces.filter(|_| scope == Scope::Personal) {
            plan.replaces = Some(lineage_from(&lost_id));
            if let Some(tab) = self.tabs.find(&caller.user_id, lost_id).await? {
                plan.replaces = Some(tab.lineage);
                plan.title.get_or_insert(tab.title);
                plan.is_paused |= tab.is_paused;
            }
        }
        let entry = self.prepare(caller, plan).await?;
        self.note_use(&caller.user_id, &entry.id);
        self.start(&entry)
            .await
            .inspect_err(|_| self.remove(&entry))?;
        Ok(entry)
    }

    /// Lists a terminal that people can join, with its shell not yet started.
    pub async fn prepare(&self, caller: &Caller, plan: Plan) -> Result<Arc<Entry>, ApiError> {
        let title = plan.title.clone();
        let new = self.new_entry(caller, plan).await?;
        let entry = self.registry.admit(|listed| {
            let directory = self.herald.roster.directory();
            let right_to =
                |entry: &Entry| access::to_terminal(&directory, &caller.user_id, &entry.ownership);
            access::require(right_to(&new), Right::Join, "channel")?;
            let visible = || listed.values().filter(|entry| right_to(entry).is_some());
            let is_stand_in =
                |entry: &&Arc<Entry>| entry.lineage == new.lineage && entry.is_stand_in();
            if let Some(stand_in) = visible().find(is_stand_in) {
                return Ok(stand_in.clone());
            }
            check_limits(self.settings.limits, listed, &new.ownership)?;
            new.set_title(title.unwrap_or_else(|| unused_title(new.ownership.scope, visible())));
            tracing::info!(
                terminal = new.id.as_str(),
                user = caller.user_id.as_str(),
                "terminal created"
            );
            Ok(Arc::new(new))
        })?;
        entry.announce();
        // A shell should not wait for the disk, unless a crash would then lose its pause.
        let saving = tokio::spawn(self.tabs.save(&entry));
        if entry.summary().is_paused {
            let _ = saving.await;
        }
        Ok(entry)
    }

    /// With no title, and on no list.
    async fn new_entry(&self, caller: &Caller, plan: Plan) -> Result<Entry, ApiError> {
        let id = TerminalId::from(secret::random());
        let history_owner = match plan.scope {
            Scope::Personal => format!("user {}", caller.user_id),
            Scope::Team => format!("team {id}"),
        };
        let history_owner = (!plan.is_credential).then_some(&*history_owner);
        let shell = &self.settings.shell;
        let command = shell.command(&id, plan.folder, history_owner, plan.command);
        let terminal = self
            .settings
            .host
            .terminal(command, plan.size, shell.pause_marker(&id));
        if plan.is_credential || plan.is_paused {
            terminal.pause().await.map_err(could_not_start)?;
        }
        let ownership = Ownership {
            creator_id: caller.user_id.clone(),
            scope: plan.scope,
            channel_id: plan.channel_id,
        };
        let lineage = plan.replaces.unwrap_or_else(|| lineage_from(&id));
        Ok(Entry::new(
            id,
            ownership,
            lineage,
            terminal,
            self.herald.clone(),
        ))
    }

    /// Does nothing for a terminal that has been started.
    pub async fn start(&self, entry: &Entry) -> Result<(), ApiError> {
        entry.terminal.start().await.map_err(could_not_start)
    }
}

fn check_limits(limits: TerminalLimits, listed: &Entries, new: &Ownership) -> Result<(), ApiError> {
    let running = || {
        listed
            .values()
            .filter(|entry| entry.is_running())
            .map(|entry| &entry.ownership)
    };
    let own = running()
        .filter(|other| other.scope == new.scope && other.creator_id == new.creator_id)
        .count();
    let TerminalLimits {
        personal,
        team,
        total,
    } = limits;
    let refusal = match new.scope {
        Scope::Personal if own >= personal => {
            format!("You already have {personal} terminals. Close one first.")
        }
        Scope::Team if own >= team => {
            format!("{team} Team Terminals that you made are running. End one first.")
        }
        _ if running().count() >= total => {
            format!("The workspace already has its {total} terminals.")
        }
        _ => return Ok(()),
    };
    Err(ErrorCode::OverLimit.with(refusal))
}

fn unused_title<'a>(scope: Scope, visible: impl Iterator<Item = &'a Arc<Entry>>) -> String {
    let name = if scope == Scope::Team {
        "Team Terminal"
    } else {
        "Terminal"
    };
    let taken: HashSet<_> = visible.map(|entry| entry.title()).collect();
    let mut titles = (1..=taken.len() + 1).map(|number| format!("{name} {number}"));
    titles
        .find(|title| !taken.contains(title))
        .unwrap_or_default()
}
