//! What people can ask about terminals.

use std::sync::Arc;

use api::Caller;
use api::terminals::{NewTerminal, TerminalService};
use futures::future::join_all;
use protocol::{
    ApiError, EndedTerminals, ErrorCode, Inspection, MatchCount, Scope, TerminalCounts, TerminalId,
    TerminalInfo, TerminalList, TerminalText, Ticket, UserId,
};
use tokio::time::Instant;

use super::{Entry, Terminals};
use crate::access::{self, Right};
use crate::{store, text};

/// As much as a terminal's log holds.
const COMMAND_OUTPUT_BYTES: usize = 2 * 1024 * 1024;

impl Terminals {
    /// Returns once its processes are gone, or at once if its host is away.
    async fn end_entry(&self, entry: &Arc<Entry>) {
        // An ended Team Terminal stays listed for a while, so that teammates see what became of it.
        if entry.ownership().first_scope() == Scope::Team
            && let Ok(terminal) = entry.terminal()
            && terminal.end().await.is_ok()
        {
            return self.records.save(entry).await;
        }
        self.registry.remove(entry);
        tokio::join!(
            entry.release(),
            self.records.save(entry),
            self.records.forget_tab(entry)
        );
    }
}

#[async_trait::async_trait]
impl TerminalService for Terminals {
    fn list(&self, caller: &Caller) -> TerminalList {
        let visible = self.all_visible(&caller.user_id);
        TerminalList {
            terminals: visible
                .iter()
                .map(|(entry, right)| entry.info_for(&caller.user_id, *right))
                .collect(),
            last_used_id: self.last_used_id(&caller.user_id),
            boot_id: self.boot_id.clone(),
            shells_since: self.shells_since.clone(),
            user_id: caller.user_id.clone(),
        }
    }

    async fn create(&self, caller: &Caller, new: NewTerminal) -> Result<TerminalInfo, ApiError> {
        let request_id = new.request_id.clone();
        let create = async {
            Ok(self
                .create_and_start(caller, new)
                .await?
                .info(Right::Manage))
        };
        let info = self
            .created
            .once(caller.user_id.as_str(), request_id.as_deref(), create)
            .await?;
        // A repeat is answered from memory, and the caller may have left the channel since.
        if let Some(channel_id) = &info.channel_id {
            access::require_channel(
                &self.herald.roster.directory(),
                &caller.user_id,
                channel_id,
                Right::Join,
            )?;
        }
        Ok(info)
    }

    async fn inspect(&self, caller: &Caller, id: &TerminalId) -> Result<Inspection, ApiError> {
        let inspection = self
            .find(caller, id, Right::Watch)?
            .terminal()?
            .inspect()
            .await?;
        Ok(Inspection {
            inspected_at: store::now(),
            ..inspection
        })
    }

    async fn text(&self, caller: &Caller, id: &TerminalId) -> Result<TerminalText, ApiError> {
        let (entry, right) = self.seen_by(caller, id)?;
        let text = entry.terminal_for(right)?.text().await?;
        Ok(TerminalText { text })
    }

    async fn command(
        &self,
        caller: &Caller,
        id: &TerminalId,
        number: u32,
        with_output: bool,
    ) -> Result<protocol::MarkedCommand, ApiError> {
        let (entry, right) = self.seen_by(caller, id)?;
        let most_bytes = if with_output { COMMAND_OUTPUT_BYTES } else { 0 };
        entry.terminal_for(right)?.command(number, most_bytes).await
    }

    async fn copied(
        &self,
        caller: &Caller,
        id: &TerminalId,
        number: u64,
    ) -> Result<TerminalText, ApiError> {
        let (entry, right) = self.seen_by(caller, id)?;
        access::require(Some(right), Right::Join, "terminal")?;
        let text = entry.terminal_for(right)?.copied(number).await?;
        let replaced = || {
            ErrorCode::WrongState
                .with("The program has since offered other text, or never offered this.")
        };
        Ok(TerminalText {
            text: text.ok_or_else(replaced)?,
        })
    }

    async fn count_matches(
        &self,
        caller: &Caller,
        id: &TerminalId,
        query: &str,
    ) -> Result<MatchCount, ApiError> {
        if query.is_empty() {
            return Err(ErrorCode::BadInput.with("Give some text to search for."));
        }
        let text = self.text(caller, id).await?.text;
        let query = query.to_lowercase();
        let count =
            tokio::task::spawn_blocking(move || text.to_lowercase().matches(&query).count());
        Ok(MatchCount {
            count: count.await.unwrap_or(0) as u32,
        })
    }

    fn ticket(&self, caller: &Caller, id: &TerminalId) -> Result<Ticket, ApiError> {
        let bearer = self.bearer(caller);
        self.find(caller, id, Right::Watch)?.terminal()?;
        let ticket = self.tickets.lock().issue(&bearer, id, Instant::now())?;
        Ok(Ticket { ticket })
    }

    fn focus(&self, caller: &Caller, id: &TerminalId, is_unattended: bool) -> Result<(), ApiError> {
        self.find(caller, id, Right::Watch)?;
        match is_unattended {
            true => self.put_first(&caller.user_id, id),
            false => self.note_use(&caller.user_id, id),
        }
        Ok(())
    }

    async fn rename(&self, caller: &Caller, id: &TerminalId, title: &str) -> Result<(), ApiError> {
        let entry = self.find(caller, id, Right::Manage)?;
        entry.set_title(text::label("title", title)?);
        self.records.save(&entry).await;
        Ok(())
    }

    async fn end(&self, caller: &Caller, id: &TerminalId) -> Result<(), ApiError> {
        let entry = self.find(caller, id, Right::Manage)?;
        self.end_entry(&entry).await;
        Ok(())
    }

    fn counts(&self, caller: &Caller) -> Result<TerminalCounts, ApiError> {
        access::require_admin(&self.herald.roster.directory(), &caller.user_id)?;
        Ok(TerminalCounts {
            counts: self.running(),
        })
    }

    async fn end_all_of(
        &self,
        caller: &Caller,
        user_id: &UserId,
    ) -> Result<EndedTerminals, ApiError> {
        {
            let directory = self.herald.roster.directory();
            access::require_admin(&directory, &caller.user_id)?;
            let person = directory
                .person(user_id)
                .ok_or_else(|| access::not_found("person"))?;
            if !person.user.disabled {
                return Err(ErrorCode::WrongState.with(
                    "Only a disabled person's terminals can be ended this way. Disable them first.",
                ));
            }
        }
        let mut theirs = self.registry.all();
        theirs.retain(|entry| entry.ownership().creator_id == *user_id);
        let ended = theirs.iter().filter(|entry| entry.is_running()).count();
        join_all(theirs.iter().map(|entry| self.end_entry(entry))).await;
        tracing::info!(
            user = user_id.as_str(),
            by = caller.user_id.as_str(),
            ended,
            "terminals ended"
        );
        Ok(EndedTerminals { ended })
    }
}
