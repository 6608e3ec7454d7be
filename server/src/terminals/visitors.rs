//! Those who look at a terminal from outside: guests with their links, and what anyone suggests.

use std::sync::Arc;
use std::time::Duration;

use protocol::limits::SUGGESTION_BYTES;
use protocol::{ApiError, ErrorCode, Guest, GuestId, Suggestion, SuggestionId};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::rate_limit::RateLimit;
use crate::secret;
use crate::store::guests::GuestRow;

const MOST_LINKS: usize = 8;
/// Over all of its links, so that guests cannot take every seat.
const MOST_GUESTS: usize = 16;
const MOST_SUGGESTIONS: usize = 5;
const SUGGESTION_BURST: u32 = 3;
const SUGGESTION_INTERVAL: Duration = Duration::from_secs(10);

/// A guest's link that works.
pub struct Pass {
    pub row: GuestRow,
    /// Cancelled when it is revoked or has expired.
    pub ended: CancellationToken,
}

pub struct Visitors {
    /// Each with how many are watching by it.
    passes: Vec<(Arc<Pass>, usize)>,
    suggestions: Vec<Suggestion>,
    /// By person, or by link.
    pace: RateLimit<String>,
}

impl Default for Visitors {
    fn default() -> Self {
        Self {
            passes: Vec::new(),
            suggestions: Vec::new(),
            pace: RateLimit::new(SUGGESTION_BURST, SUGGESTION_INTERVAL),
        }
    }
}

impl Visitors {
    pub fn guests(&self) -> Vec<Guest> {
        let describe = |(pass, viewers): &(Arc<Pass>, usize)| Guest {
            id: pass.row.id.clone(),
            expires_at: pass.row.expires_at,
            viewers: *viewers,
        };
        self.passes.iter().map(describe).collect()
    }

    pub fn find_pass(&self, is_it: impl Fn(&GuestRow) -> bool) -> Option<Arc<Pass>> {
        self.passes
            .iter()
            .map(|(pass, _)| pass)
            .find(|pass| is_it(&pass.row))
            .cloned()
    }

    pub fn check_room_for_pass(&self) -> Result<(), ApiError> {
        match self.passes.len() < MOST_LINKS {
            true => Ok(()),
            false => Err(ErrorCode::OverLimit.with(format!(
                "This terminal has {MOST_LINKS} guest links. Revoke one first."
            ))),
        }
    }

    pub fn add_pass(&mut self, pass: Arc<Pass>) {
        self.passes.push((pass, 0));
    }

    pub fn end_pass(&mut self, id: &GuestId) {
        for (pass, _) in self.passes.extract_if(.., |(pass, _)| pass.row.id == *id) {
            pass.ended.cancel();
        }
    }

    /// Returns false if there is no room.
    pub fn seat_guest(&mut self, id: &GuestId) -> bool {
        let has_room = self
            .passes
            .iter()
            .map(|(_, viewers)| viewers)
            .sum::<usize>()
            < MOST_GUESTS;
        self.viewers(id)
            .filter(|_| has_room)
            .map(|viewers| *viewers += 1)
            .is_some()
    }

    pub fn unseat_guest(&mut self, id: &GuestId) {
        if let Some(viewers) = self.viewers(id) {
            *viewers -= 1;
        }
    }

    fn viewers(&mut self, id: &GuestId) -> Option<&mut usize> {
        self.passes
            .iter_mut()
            .find(|(pass, _)| pass.row.id == *id)
            .map(|(_, viewers)| viewers)
    }

    pub fn suggestions(&self) -> Vec<Suggestion> {
        self.suggestions.clone()
    }

    /// `sender` is what is paced. A repeat of one that is waiting adds nothing.
    pub fn suggest(
        &mut self,
        sender: &str,
        name: Option<String>,
        text: &str,
        now: Instant,
    ) -> Result<(), ApiError> {
        let text = text.trim();
        if text.is_empty() {
            return Err(ErrorCode::BadInput.with("Type the command that you suggest."));
        }
        if text.len() > SUGGESTION_BYTES {
            return Err(ErrorCode::TooLarge.with(format!(
                "A suggestion can have at most {SUGGESTION_BYTES} bytes."
            )));
        }
        if self
            .suggestions
            .iter()
            .any(|waiting| waiting.name == name && waiting.text == text)
        {
            return Ok(());
        }
        if self.suggestions.len() == MOST_SUGGESTIONS {
            return Err(ErrorCode::OverLimit.with(format!(
                "{MOST_SUGGESTIONS} suggestions are waiting for an answer already."
            )));
        }
        if !self.pace.allows(&sender.into(), now) {
            return Err(ErrorCode::Cooldown.with("Wait a few seconds before you suggest another."));
        }
        self.suggestions.push(Suggestion {
            id: secret::random().into(),
            name,
            text: text.into(),
        });
        Ok(())
    }

    pub fn dismiss(&mut self, id: &SuggestionId) {
        self.suggestions.retain(|suggestion| suggestion.id != *id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggestions_are_paced_for_each_sender_and_bounded_for_all() {
        let mut visitors = Visitors::default();
        let now = Instant::now();
        let mut suggest = |sender, text, at| {
            visitors
                .suggest(sender, None, text, at)
                .map_err(|error| error.code)
        };
        for text in ["a", "b", " b\n", "c"] {
            assert_eq!(suggest("one", text, now), Ok(()));
        }
        assert_eq!(suggest("one", "d", now), Err(ErrorCode::Cooldown));
        assert_eq!(suggest("two", "d", now), Ok(()));
        assert_eq!(suggest("one", "e", now + SUGGESTION_INTERVAL), Ok(()));
        assert_eq!(suggest("two", "f", now), Err(ErrorCode::OverLimit));
        assert_eq!(suggest("two", " ", now), Err(ErrorCode::BadInput));
        assert_eq!(visitors.suggestions().len(), MOST_SUGGESTIONS);
    }

    #[test]
    fn guests_share_a_number_of_seats_over_all_links() {
        let mut visitors = Visitors::default();
        let ids = ["first", "second"].map(GuestId::from);
        for id in ids.clone() {
            let row = GuestRow {
                id,
                token_digest: String::new(),
                terminal_id: "t".into(),
                inviter_id: "u".into(),
                expires_at: 0,
            };
            visitors.add_pass(Arc::new(Pass {
                row,
                ended: CancellationToken::new(),
            }));
        }
        assert!((0..MOST_GUESTS).all(|_| visitors.seat_guest(&ids[0])));
        assert!(!visitors.seat_guest(&ids[1]));
        visitors.end_pass(&ids[0]);
        assert!(!visitors.seat_guest(&ids[0]));
        assert!(visitors.seat_guest(&ids[1]));
    }
}
