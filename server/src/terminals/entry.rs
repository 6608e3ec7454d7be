//! A terminal with what the server knows about it beyond the engine.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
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
    /// For a stand-in after a restart, a digest of the id of the first terminal that its tab held.
    pub replaces: Option<String>,
    pub room: Mutex<Room>,
    pub title: Mutex<String>,
    /// Tool calls in progress or just over.
    pub agent_calls: AtomicUsize,
    /// Cancelled at the first handshake of the person who made it.
    pub seen_by_creator: CancellationToken,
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
            last_used: Mutex::default(),
            ownership,
            terminal,
            replaces,
            room: Mutex::default(),
            title: Mutex::new(title),
            agent_calls: AtomicUsize::new(0),
            seen_by_creator: CancellationToken::new(),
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

    /// As an agent sees it, with nothing that came from paused output.
    pub fn shared_info(&self, right: Right) -> TerminalInfo {
        TerminalInfo { activity: self.terminal.shared_activity(), ..self.info(right) }
    }

    /// As someone who holds `right` sees it.
    pub fn info(&self, right: Right) -> TerminalInfo {
        let summary = self.terminal.summary();
        TerminalInfo {
            id: self.id.clone(),
            title: self.title.lock().clone(),
            scope: self.ownership.scope,
            status: match summary.exit_code {
                Some(_) => Status::Exited,
                None if summary.has_started => Status::Running,
                None => Status::Starting,
            },
            exit_code: summary.exit_code,
            cols: summary.size.cols(),
            rows: summary.size.rows(),
            agent_mode: if self.terminal.is_paused() {
                AgentMode::StatusOnly
            } else {
                AgentMode::Shared
            },
            agent_active: self.agent_calls.load(Ordering::Relaxed) > 0,
            channel_id: self.ownership.channel_id.clone(),
            creator_id: self.ownership.creator_id.clone(),
            can_manage: right == Right::Manage,
            participant_ids: self.room.lock().user_ids(),
            activity: summary.activity,
        }
    }
}
