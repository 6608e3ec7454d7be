//! What becomes of terminals as their hosts come, go and die.

use std::collections::HashMap;
use std::sync::Arc;

use futures::StreamExt;
use host::Summary;
use host::client::{Client, Mirror, Terminal};
use host::link::Blueprint;
use protocol::{ApiError, HostId, MachineId, TerminalId};

use super::berth::{self, Place};
use super::create::history_of;
use super::verdict::{Meeting, Verdict};
use super::{Entry, Terminals};
use crate::machines::Linked;

/// Shells that are started side by side after a reboot.
const REVIVED_AT_ONCE: usize = 8;

impl Terminals {
    /// Matches what a host has against the list. It can claim no terminal of another machine.
    pub fn meet_host(
        &self,
        machine_id: Option<&MachineId>,
        linked: &Linked,
        held: Vec<(TerminalId, Summary)>,
    ) {
        let mut held: HashMap<_, _> = held.into_iter().collect();
        for entry in self.on_machine(machine_id) {
            let known_host = entry.berth.host_id();
            let meeting = Meeting {
                known_host: known_host.as_ref(),
                origin: berth::origin(entry.berth.revivals()),
                host: &linked.host_id,
                is_remote: machine_id.is_some(),
            };
            match meeting.verdict(held.get(&entry.id)) {
                Verdict::Found => {
                    entry.berth.move_to(Place::At(linked.clone()));
                    entry
                        .berth
                        .mirror
                        .update(held.remove(&entry.id).unwrap_or_default());
                    entry.set_revived(entry.is_revived() || known_host.is_none());
                    entry.pass_on_summary();
                }
                Verdict::NeverStarted | Verdict::Closed => self.remove(&entry),
                Verdict::Lost => {
                    self.lose(&entry);
                    // A fresh shell replaces whatever the host has under its id.
                    if !entry.removed.is_cancelled() {
                        held.remove(&entry.id);
                    }
                }
                Verdict::Elsewhere => {}
            }
        }
        let client = linked.client.clone();
        let closed_meanwhile = futures::stream::iter(held.into_keys());
        tokio::spawn(
            closed_meanwhile
                .for_each_concurrent(REVIVED_AT_ONCE, move |id| discard(client.clone(), id)),
        );
    }

    /// A host is believed only about the terminals that are reached through it.
    pub fn hear_from(&self, client: &Client, changed: Vec<(TerminalId, Summary)>) {
        for (id, summary) in changed {
            if let Some(entry) = self
                .get(&id)
                .filter(|entry| entry.berth.is_reached_by(client))
            {
                entry.berth.mirror.update(summary);
            }
        }
    }

    /// Its link has closed. Its terminals wait for it.
    pub fn miss_host(&self, linked: &Linked) {
        for entry in self.registry.all() {
            if entry.berth.is_reached_by(&linked.client) && entry.berth.host_id().is_some() {
                entry.berth.move_to(Place::Away(linked.host_id.clone()));
                entry.announce();
            }
        }
    }

    /// A local host has died. Returns once the store knows that its terminals are to be revived.
    pub async fn bury_host(&self, host_id: &HostId) {
        for entry in self.of_local_host(host_id) {
            self.lose(&entry);
            self.records.save(&entry).await;
        }
    }

    /// A local host has ended its shells on purpose.
    pub fn forget_host(&self, host_id: &HostId) {
        self.of_local_host(host_id)
            .iter()
            .for_each(|entry| self.remove(entry));
    }

    /// Gives each lost terminal of a machine a fresh shell, with its folder and its pause. Returns
    /// false if some are still lost.
    pub async fn revive(&self, machine_id: Option<&MachineId>, linked: &Linked) -> bool {
        let mut lost = self.on_machine(machine_id);
        lost.retain(|entry| entry.berth.claim_revival(&linked.client));
        let revivals = futures::stream::iter(lost).map(|entry| self.revive_one(entry, linked));
        let outcomes: Vec<_> = revivals.buffer_unordered(REVIVED_AT_ONCE).collect().await;
        !outcomes.contains(&false)
    }

    async fn revive_one(&self, entry: Arc<Entry>, linked: &Linked) -> bool {
        let inherits_history =
            self.inherits_history(&entry.ownership, entry.berth.machine.is_some());
        if let Err(error) = start_afresh(&entry, linked, inherits_history).await {
            tracing::warn!(terminal = entry.id.as_str(), %error, "could not revive a terminal yet");
            entry.berth.move_to(Place::Lost);
            return false;
        }
        entry.berth.move_to(Place::At(linked.clone()));
        entry.set_revived(true);
        entry.announce();
        self.records.save(&entry).await;
        if entry.removed.is_cancelled() {
            discard(linked.client.clone(), entry.id.clone()).await;
        }
        true
    }

    /// One that has ended, or never began, has nothing to come back to.
    fn lose(&self, entry: &Entry) {
        entry.berth.move_to(Place::Lost);
        if !entry.is_running() || !entry.summary().has_started {
            self.remove(entry);
        }
    }

    fn on_machine(&self, machine_id: Option<&MachineId>) -> Vec<Arc<Entry>> {
        let mut entries = self.registry.all();
        entries.retain(|entry| entry.berth.machine_id() == machine_id);
        entries
    }

    fn of_local_host(&self, host_id: &HostId) -> Vec<Arc<Entry>> {
        let mut entries = self.on_machine(None);
        entries.retain(|entry| entry.berth.host_id().as_ref() == Some(host_id));
        entries
    }
}

/// Nothing is rerun: a terminal that had a command gets an interactive shell.
async fn start_afresh(
    entry: &Entry,
    linked: &Linked,
    inherits_history: bool,
) -> Result<(), ApiError> {
    let last = entry.summary();
    let blueprint = Blueprint {
        size: last.size,
        folder: last.folder,
        command: None,
        history: entry
            .birth
            .keeps_history
            .then(|| history_of(&entry.id, &entry.ownership)),
        inherits_history,
        is_paused: last.is_paused,
        origin: berth::origin(entry.berth.revivals() + 1),
    };
    linked.client.create(entry.id.clone(), blueprint).await?;
    let mirror = entry.berth.mirror.clone();
    Terminal {
        client: linked.client.clone(),
        id: entry.id.clone(),
        mirror,
    }
    .start()
    .await
}

/// Ends a terminal that is on no list. If the link fails, the next greeting brings it up again.
pub(super) async fn discard(client: Client, id: TerminalId) {
    let _ = Terminal {
        client,
        id,
        mirror: Mirror::new(Summary::default()),
    }
    .remove()
    .await;
}
