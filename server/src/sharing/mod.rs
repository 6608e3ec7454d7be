//! Showing a private terminal to teammates, and any terminal to guests.

mod guests;

use std::sync::Arc;

use api::Caller;
use api::sharing::SharingService;
use protocol::{
    ApiError, ChannelId, ErrorCode, GuestId, GuestLink, Scope, Sharing, SuggestionId, TerminalId,
    TerminalInfo,
};
use tokio_util::task::AbortOnDropHandle;

use crate::access::{self, Ownership, Right};
use crate::directory::Roster;
use crate::terminals::{Entry, Terminals};
pub use guests::{Guests, Seat};

pub struct Sharings {
    pub guests: Guests,
    roster: Roster,
    terminals: Arc<Terminals>,
    /// One for each shared terminal.
    guards: parking_lot::Mutex<std::collections::HashMap<TerminalId, AbortOnDropHandle<()>>>,
}

impl Sharings {
    pub fn new(guests: Guests, roster: Roster, terminals: Arc<Terminals>) -> Self {
        let sharings = Self {
            guests,
            roster,
            terminals,
            guards: Default::default(),
        };
        sharings
            .terminals
            .all()
            .iter()
            .for_each(|entry| sharings.guard(entry));
        sharings
    }

    fn own_terminal(&self, caller: &Caller, id: &TerminalId) -> Result<Arc<Entry>, ApiError> {
        let entry = self.terminals.find(caller, id, Right::Watch)?;
        let ownership = entry.ownership();
        if ownership.first_scope() == Scope::Team {
            return Err(
                ErrorCode::WrongState.with("This was made as a Team Terminal, and stays one.")
            );
        }
        match ownership.creator_id == caller.user_id {
            true => Ok(entry),
            false => {
                Err(ErrorCode::NotAllowed
                    .with("Only its owner can change how a terminal is shared."))
            }
        }
    }

    /// Makes it private when its owner is disabled or leaves the channel. It is hidden from then on
    /// in any case; this tells pages, and keeps their return from sharing it again.
    fn guard(&self, entry: &Arc<Entry>) {
        let mut guards = self.guards.lock();
        guards.retain(|id, guard| *id != entry.id && !guard.is_finished());
        let ownership = entry.ownership();
        if ownership.sharing.is_none() {
            return;
        }
        let roster = self.roster.clone();
        let terminals = self.terminals.clone();
        let guarded = entry.clone();
        let guard = async move {
            let owner = Caller::person(ownership.creator_id.clone());
            roster
                .access_lost(&owner, |directory| {
                    access::may_stay_shared(directory, &ownership)
                })
                .await;
            let _turn = guarded.sharing_turn.lock().await;
            let _ = make_private(&terminals, &guarded).await;
        };
        let removed = entry.removed.clone();
        let task = tokio::spawn(async move { _ = removed.run_until_cancelled(guard).await });
        guards.insert(entry.id.clone(), AbortOnDropHandle::new(task));
    }
}

/// It has taken effect even if this fails, but would not outlast a restart.
async fn make_private(terminals: &Terminals, entry: &Arc<Entry>) -> Result<(), ApiError> {
    entry.set_ownership(Ownership::private(entry.ownership().creator_id.clone()));
    let saved = terminals.save(entry).await;
    stop_concealing(entry).await;
    saved
}

/// It only frees memory, so nobody waits long for a host that is away.
async fn stop_concealing(entry: &Entry) {
    if let Ok(terminal) = entry.terminal() {
        let _ = tokio::time::timeout(
            std::time::Duration::from_secs(1),
            terminal.stop_concealing(),
        )
        .await;
    }
}

#[async_trait::async_trait]
impl SharingService for Sharings {
    async fn share(
        &self,
        caller: &Caller,
        id: &TerminalId,
        channel_id: Option<ChannelId>,
        sharing: Sharing,
        only_if_shared: bool,
    ) -> Result<TerminalInfo, ApiError> {
        let entry = self.own_terminal(caller, id)?;
        let _turn = entry.sharing_turn.lock().await;
        let before = entry.ownership();
        if only_if_shared && before.sharing.is_none() {
            return Err(ErrorCode::WrongState
                .with("Sharing was stopped meanwhile, so the terminal stays private."));
        }
        // Typing can be taken back even in an archived channel, or while the host is away.
        let terms_in_force = before.sharing.filter(|_| before.channel_id == channel_id);
        if terms_in_force.is_none() {
            if let Some(id) = &channel_id {
                let directory = self.roster.directory();
                access::require_open_channel(&directory, &caller.user_id, id)?;
            }
            entry.terminal()?.require_vantages()?;
        }
        if !sharing.includes_scrollback
            && terms_in_force.is_none_or(|terms| terms.includes_scrollback)
        {
            entry.terminal()?.conceal_past().await?;
        }
        entry.set_ownership(Ownership {
            creator_id: caller.user_id.clone(),
            scope: Scope::Team,
            channel_id,
            sharing: Some(sharing),
        });
        self.guard(&entry);
        let saved = self.terminals.save(&entry).await;
        if sharing.includes_scrollback {
            stop_concealing(&entry).await;
        }
        saved.map(|()| entry.info_for(&caller.user_id, Right::Manage))
    }

    async fn unshare(&self, caller: &Caller, id: &TerminalId) -> Result<TerminalInfo, ApiError> {
        let entry = self.own_terminal(caller, id)?;
        let _turn = entry.sharing_turn.lock().await;
        self.guards.lock().remove(id);
        make_private(&self.terminals, &entry).await?;
        Ok(entry.info_for(&caller.user_id, Right::Manage))
    }

    async fn invite_guest(
        &self,
        caller: &Caller,
        id: &TerminalId,
        ttl_s: Option<i64>,
        request_id: Option<&str>,
    ) -> Result<GuestLink, ApiError> {
        self.guests.invite(caller, id, ttl_s, request_id).await
    }

    async fn revoke_guest(&self, caller: &Caller, guest_id: GuestId) -> Result<(), ApiError> {
        self.guests.revoke(caller, guest_id).await
    }

    fn dismiss_suggestion(
        &self,
        caller: &Caller,
        id: &TerminalId,
        suggestion_id: &SuggestionId,
    ) -> Result<(), ApiError> {
        let entry = self.terminals.find(caller, id, Right::Manage)?;
        entry.change_visitors(|visitors| visitors.dismiss(suggestion_id));
        Ok(())
    }
}
