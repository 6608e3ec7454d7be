//! Starting a terminal.

use std::sync::Arc;

use app::api::Caller;
use app::api::terminals::NewTerminal;
use engine::Terminal;
use protocol::{ApiError, ErrorCode, Scope};

use super::Terminals;
use super::entry::Entry;
use crate::access::{self, Ownership, Right};
use crate::{secret, text};

impl Terminals {
    pub(super) async fn start(
        &self,
        caller: &Caller,
        new: NewTerminal,
    ) -> Result<Arc<Entry>, ApiError> {
        if new.scope == Scope::Personal && new.channel_id.is_some() {
            return Err(ErrorCode::BadInput.with("A personal terminal has no channel."));
        }
        let ownership = Ownership {
            creator_id: caller.user_id.clone(),
            scope: new.scope,
            channel_id: new.channel_id,
        };
        let held = access::to_terminal(&self.people.directory(), &caller.user_id, &ownership);
        access::require(held, Right::Join, "channel")?;
        let title = new.title.filter(|title| !title.trim().is_empty());
        let title = title.map(|title| text::label("title", &title)).transpose()?;
        // The other terminal may have just been closed, which is no reason to refuse a new one.
        let beside = new.cwd_of.and_then(|id| self.find(caller, &id, Right::Join).ok());
        let folder = beside.and_then(|entry| entry.terminal.folder());
        let folder = folder.unwrap_or_else(|| self.settings.workspace_root.clone());
        let id = secret::random();
        let history_owner = match ownership.scope {
            Scope::Personal => format!("user {}", caller.user_id),
            Scope::Team => format!("team {id}"),
        };
        let shell = &self.settings.shell;
        let command = shell.command(folder, &shell.history_file(&history_owner));

        let creating = self.creating.clone().lock_owned().await;
        let replaces =
            new.replaces.filter(|_| new.scope == Scope::Personal).map(|id| secret::digest(&id));
        let is_stand_in = |entry: &Arc<Entry>| replaces.is_some() && entry.replaces == replaces;
        if let Some(stand_in) =
            self.visible_to(caller).into_iter().map(|(entry, _)| entry).find(is_stand_in)
        {
            return Ok(stand_in);
        }
        self.check_limits(&ownership)?;
        let title = title.unwrap_or_else(|| self.unused_title(caller, new.scope));
        let registry = self.registry.clone();
        // This task lists the shell that it starts even if the caller has gone.
        let started = tokio::task::spawn_blocking(move || {
            let changes = registry.changes.clone();
            let terminal = Terminal::spawn(&command, new.size, move || changes.send_replace(()))?;
            let entry = Arc::new(Entry::new(id, ownership, title, replaces, terminal));
            tracing::info!(
                terminal = entry.id,
                user = entry.ownership.creator_id,
                "terminal started"
            );
            registry.add(entry.clone());
            drop(creating);
            anyhow::Ok(entry)
        });
        started.await.unwrap_or_else(|panic| Err(panic.into())).map_err(|error| {
            tracing::error!(%error, "could not start a terminal");
            ErrorCode::Internal.with(error.to_string())
        })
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
