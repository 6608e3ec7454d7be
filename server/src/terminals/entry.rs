//! A terminal with what the server knows about it beyond the engine.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use engine::Terminal;
use parking_lot::Mutex;
use protocol::{AgentMode, Status, TerminalInfo};
use tokio_util::sync::CancellationToken;

use super::room::Room;
use crate::access::{Ownership, Right};

pub struct Entry {
    pub id: String,
    pub ownership: Ownership,
    pub terminal: Arc<Terminal>,
    /// A digest of the id of the terminal, lost in a restart, that this one stands in for.
    pub replaces: Option<String>,
    pub room: Mutex<Room>,
    pub title: Mutex<String>,
    pub agent_mode: Mutex<AgentMode>,
    pub exited_at: OnceLock<Instant>,
    /// Cancelled when the terminal leaves the list.
    pub removed: CancellationToken,
    /// When each person last created, focused or typed in it.
    last_used: Mutex<HashMap<String, Instant>>,
}

impl Entry {
    pub fn new(
        id: String,
        ownership: Ownership,
        title: String,
        replaces: Option<String>,
        terminal: Arc<Terminal>,
    ) -> Self {
        Self {
            id,
            last_used: Mutex::new(HashMap::from([(ownership.creator_id.clone(), Instant::now())])),
            ownership,
            terminal,
            replaces,
            room: Mutex::default(),
            title: Mutex::new(title),
            agent_mode: Mutex::new(AgentMode::Shared),
            exited_at: OnceLock::new(),
            removed: CancellationToken::new(),
        }
    }

    pub fn note_use(&self, user_id: &str) {
        self.last_used.lock().insert(user_id.into(), Instant::now());
    }

    pub fn last_used_by(&self, user_id: &str) -> Option<Instant> {
        self.last_used.lock().get(user_id).copied()
    }

    pub fn is_running(&self) -> bool {
        self.terminal.exit_code().is_none()
    }

    /// As someone who holds `right` sees it.
    pub fn info(&self, right: Right) -> TerminalInfo {
        let summary = self.terminal.summary();
        TerminalInfo {
            id: self.id.clone(),
            title: self.title.lock().clone(),
            scope: self.ownership.scope,
            status: if summary.exit_code.is_some() { Status::Exited } else { Status::Running },
            exit_code: summary.exit_code,
            cols: summary.size.cols(),
            rows: summary.size.rows(),
            agent_mode: *self.agent_mode.lock(),
            channel_id: self.ownership.channel_id.clone(),
            creator_id: self.ownership.creator_id.clone(),
            can_manage: right == Right::Manage,
            participant_ids: self.room.lock().user_ids(),
            activity: summary.activity,
        }
    }
}
