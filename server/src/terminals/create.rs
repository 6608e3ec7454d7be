//! Making a terminal, and starting its shell.

use std::sync::Arc;

use api::Caller;
use api::terminals::NewTerminal;
use host::link::Blueprint;
use protocol::{AgentMode, ApiError, ChannelId, ErrorCode, GridSize, Scope, TerminalId};

use super::Terminals;
use super::berth::{Berth, Place};
use super::entry::{Birth, Entry};
use super::hosting::discard;
use super::records::lineage_from;
use super::registry::Entries;
use crate::access::{self, Ownership, Right};
use crate::config::TerminalLimits;
use crate::machines::{Linked, Machine, Site};
use crate::{secret, text};

/// A terminal to be made.
pub struct Plan {
    pub scope: Scope,
    pub channel_id: Option<ChannelId>,
    pub title: Option<String>,
    pub size: GridSize,
    /// `None` for the server's own.
    pub machine: Option<Arc<Machine>>,
    /// `None` for that machine's workspace.
    pub folder: Option<String>,
    /// Run in place of an interactive shell.
    pub command: Option<String>,
    /// Starts paused for agents, and keeps no history.
    pub is_credential: bool,
    pub is_paused: bool,
    /// For a stand-in after a restart, the lineage of its tab.
    pub replaces: Option<String>,
    pub request_id: Option<String>,
}

impl Plan {
    /// A channel's terminal, or without one a personal terminal.
    pub fn new(channel_id: Option<ChannelId>) -> Self {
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
            machine: None,
            folder: None,
            command: None,
            is_credential: false,
            is_paused: false,
            replaces: None,
            request_id: None,
        }
    }

    pub fn ownership(&self, caller: &Caller) -> Ownership {
        Ownership {
            creator_id: caller.user_id.clone(),
            scope: self.scope,
            channel_id: self.channel_id.clone(),
            sharing: None,
        }
    }
}

/// Names a terminal's history file. A person's own terminals share one.
pub fn history_of(id: &TerminalId, ownership: &Ownership) -> String {
    match ownership.first_scope() {
        Scope::Personal => format!("user {}", ownership.creator_id),
        Scope::Team => format!("team {id}"),
    }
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
            machine_id,
            cwd,
            cwd_of,
            replaces,
            command,
            agent_mode,
            request_id,
        } = new;
        if scope == Scope::Personal && channel_id.is_some() {
            return Err(ErrorCode::BadInput.with("A personal terminal has no channel."));
        }
        // The other terminal may have just been closed, which is no reason to refuse a new one.
        let beside = cwd_of.and_then(|id| self.find(caller, &id, Right::Join).ok());
        let machine = match machine_id {
            Some(id) => Some(self.machines.find(&caller.user_id, &id)?),
            None => beside
                .as_ref()
                .and_then(|entry| entry.berth.site.machine().cloned()),
        };
        let machine = machine.filter(|machine| machine.owner_id == caller.user_id);
        let machine_id = machine.as_ref().map(|machine| &machine.id);
        let beside = beside.filter(|entry| entry.berth.machine_id() == machine_id);
        let folder = match beside.and_then(|entry| entry.terminal().ok()) {
            Some(terminal) => terminal.folder().await.ok().flatten(),
            None => None,
        };
        let folder = cwd.or(folder);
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
            machine,
            folder,
            request_id,
            ..Plan::new(channel_id)
        };
        if let Some(lost_id) = replaces.filter(|_| scope == Scope::Personal) {
            plan.replaces = Some(lineage_from(&lost_id));
            if let Some(tab) = self.records.find_tab(&caller.user_id, lost_id).await? {
                plan.replaces = Some(tab.lineage);
                plan.title.get_or_insert(tab.title);
                plan.is_paused |= tab.is_paused;
                plan.folder = plan.folder.or(tab.folder);
            }
        }
        let entry = self.prepare(caller, plan).await?;
        self.note_use(&caller.user_id, &entry.id);
        // The shell does not wait for the disk, but the reply does: a terminal that was never
        // stored would not outlive a crash.
        let (started, ()) = tokio::join!(self.start(&entry), self.records.save(&entry));
        started.inspect_err(|_| self.remove(&entry))?;
        Ok(entry)
    }

    /// Lists a terminal that people can join, with its shell not yet started.
    pub async fn prepare(&self, caller: &Caller, plan: Plan) -> Result<Arc<Entry>, ApiError> {
        let title = plan.title.clone();
        let (site, linked) = self.host_for(caller, &plan).await?;
        let new = self.new_entry(caller, plan, site, &linked).await?;
        let new_id = new.id.clone();
        let admitted = self.registry.admit(|listed| {
            let directory = self.herald.roster.directory();
            let right_to = |entry: &Entry| {
                access::to_terminal(&directory, &caller.user_id, &entry.ownership())
            };
            access::require(right_to(&new), Right::Join, "channel")?;
            let visible = || listed.values().filter(|entry| right_to(entry).is_some());
            let is_made_already = |entry: &&Arc<Entry>| {
                entry.birth.lineage == new.birth.lineage && entry.can_stand_in()
                    || entry.birth.is_inherited
                        && new.birth.request_key.is_some()
                        && entry.birth.request_key == new.birth.request_key
            };
            if let Some(made) = visible().find(is_made_already) {
                return Ok(made.clone());
            }
            check_limits(self.limits, listed, &new.ownership())?;
            let taken = visible().map(|entry| entry.title());
            new.set_title(
                title.unwrap_or_else(|| protocol::titles::unused(new.ownership().scope, taken)),
            );
            tracing::info!(
                terminal = new.id.as_str(),
                user = caller.user_id.as_str(),
                "terminal created"
            );
            Ok(Arc::new(new))
        });
        if !admitted.as_ref().is_ok_and(|entry| entry.id == new_id) {
            tokio::spawn(discard(linked.client, new_id));
        }
        let entry = admitted?;
        entry.announce();
        // A crash must not lose its pause.
        if entry.summary().is_paused {
            self.records.save(&entry).await;
        }
        Ok(entry)
    }

    /// The right is checked first, since asking for a channel's host can make its account.
    pub async fn host_for(&self, caller: &Caller, plan: &Plan) -> Result<(Site, Linked), ApiError> {
        if let Some(id) = &plan.channel_id {
            let directory = self.herald.roster.directory();
            access::require_open_channel(&directory, &caller.user_id, id)?;
        }
        let site = self
            .machines
            .site(plan.machine.clone(), &plan.ownership(caller));
        let linked = self.machines.host_at(&site).await?;
        Ok((site, linked))
    }

    /// Made on its host, with no title, and on no list.
    async fn new_entry(
        &self,
        caller: &Caller,
        plan: Plan,
        site: Site,
        linked: &Linked,
    ) -> Result<Entry, ApiError> {
        let id = TerminalId::from(secret::random());
        let ownership = plan.ownership(caller);
        let birth = Birth {
            lineage: plan.replaces.unwrap_or_else(|| lineage_from(&id)),
            request_key: plan
                .request_id
                .map(|request_id| secret::derived(&[caller.user_id.as_str(), &request_id])),
            keeps_history: !plan.is_credential,
            is_inherited: false,
        };
        let blueprint = Blueprint {
            size: plan.size,
            folder: plan.folder,
            command: plan.command,
            is_paused: plan.is_credential || plan.is_paused,
            ..self.blueprint(&id, &ownership, &birth, &site)
        };
        let summary = linked.client.create(id.clone(), blueprint).await?;
        let berth = Berth::new(site, Place::At(linked.clone()), summary);
        Ok(Entry::new(id, ownership, birth, berth, self.herald.clone()))
    }

    /// The part that follows from whose it is.
    pub(super) fn blueprint(
        &self,
        id: &TerminalId,
        ownership: &Ownership,
        birth: &Birth,
        site: &Site,
    ) -> Blueprint {
        let directory = self.herald.roster.directory();
        let is_personal = ownership.first_scope() == Scope::Personal;
        let is_own_account =
            !site.is_servers_own() || directory.is_first_admin(&ownership.creator_id);
        Blueprint {
            history: birth.keeps_history.then(|| history_of(id, ownership)),
            inherits_history: is_personal && is_own_account,
            ends_history: !is_personal,
            variables: directory.variables(&ownership.creator_id),
            ..Blueprint::default()
        }
    }

    /// Does nothing for a terminal that has been started.
    pub async fn start(&self, entry: &Entry) -> Result<(), ApiError> {
        if entry.summary().has_started {
            return Ok(());
        }
        let started = entry.terminal()?.start().await;
        started.inspect_err(|error| tracing::error!(%error, "could not start a terminal"))
    }
}

fn check_limits(limits: TerminalLimits, listed: &Entries, new: &Ownership) -> Result<(), ApiError> {
    let running = || {
        listed
            .values()
            .filter(|entry| entry.is_running())
            .map(|entry| entry.ownership())
    };
    let own = running()
        .filter(|other| other.first_scope() == new.scope && other.creator_id == new.creator_id)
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
