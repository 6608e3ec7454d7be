//! Calling a turn's sender when Alshival asks them something, or has finished.

use protocol::chat::{Body, Phase, Turn};
use protocol::{Attention, AttentionKind, Subject};

use super::state::State;
use crate::attention::Notices;

pub struct Calling {
    notices: Notices,
    last_turn: Turn,
}

impl Calling {
    pub fn new(notices: Notices, state: &State) -> Self {
        Self {
            notices,
            last_turn: state.shown_turn(),
        }
    }

    /// No notice has the chat's words: a tool's title holds its arguments.
    pub fn follow(&mut self, state: &State) {
        let before = std::mem::replace(&mut self.last_turn, state.shown_turn());
        let now = &self.last_turn;
        let key = |turn: &Turn| {
            Some((
                turn.sender_id.clone()?,
                Subject::Chat(state.head.id.clone()),
            ))
        };
        if (before.phase, &before.sender_id) == (now.phase, &now.sender_id) {
            return;
        }
        if let Some(key) = key(&before) {
            self.notices.withdraw(&key, AttentionKind::Permission);
            let is_over = now.phase == Phase::Idle || now.sender_id != before.sender_id;
            if before.phase != Phase::Idle && is_over {
                self.notices.raise(&key, outcome(state), 0);
            }
        }
        match (key(now), now.phase) {
            (Some(key), Phase::Asking) => self.notices.raise(&key, request(state), 0),
            (Some(key), _) if before.phase == Phase::Idle => self.notices.see(&key),
            _ => {}
        }
    }

    /// The chat has been deleted.
    pub fn forget(&mut self, state: &State) {
        self.last_turn = Turn::default();
        if let Some(owner_id) = state.head.owner_id.clone() {
            let key = (owner_id, Subject::Chat(state.head.id.clone()));
            self.notices.withdraw(&key, AttentionKind::Permission);
            self.notices.see(&key);
        }
    }
}

fn request(state: &State) -> Attention {
    let text = match state
        .rows()
        .rfind(|row| row.is_open_request())
        .map(|row| &row.body)
    {
        Some(Body::Question(_)) => "Alshival has a question",
        _ => "Alshival asks for permission",
    };
    Attention::new(AttentionKind::Permission, text)
}

fn outcome(state: &State) -> Attention {
    match state.rows().next_back().map(|row| &row.body) {
        Some(Body::Error { .. }) => {
            Attention::new(AttentionKind::Failed, "Alshival could not finish")
        }
        _ => Attention::new(AttentionKind::Finished, "Alshival has finished"),
    }
}
