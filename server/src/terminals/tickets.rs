//! One-use tickets that open a terminal's socket.

use std::collections::HashMap;
use std::time::Duration;

use tokio::time::Instant;

use protocol::{ApiError, ErrorCode, TerminalId, UserId};

use crate::rate_limit::RateLimit;
use crate::secret;

const LIFETIME: Duration = Duration::from_secs(30);
/// Unspent tickets for each person.
const MAX_UNSPENT: usize = 512;
/// Tickets that a person may ask for at once, and then how often.
const BURST: u32 = 1000;
const INTERVAL: Duration = Duration::from_millis(20);

/// A person between two disablings, so that enabling them again revives no ticket.
#[derive(Clone, PartialEq)]
pub struct Bearer {
    pub user_id: UserId,
    pub disablings: u32,
}

struct Grant {
    bearer: Bearer,
    terminal_id: TerminalId,
    expires: Instant,
}

pub struct Tickets {
    grants: HashMap<String, Grant>,
    rate: RateLimit<UserId>,
}

impl Default for Tickets {
    fn default() -> Self {
        Self {
            grants: HashMap::new(),
            rate: RateLimit::new(BURST, INTERVAL),
        }
    }
}

impl Tickets {
    pub fn issue(
        &mut self,
        bearer: &Bearer,
        terminal_id: &TerminalId,
        now: Instant,
    ) -> Result<String, ApiError> {
        self.grants.retain(|_, grant| now < grant.expires);
        if self
            .grants
            .values()
            .filter(|grant| grant.bearer == *bearer)
            .count()
            >= MAX_UNSPENT
        {
            return Err(
                ErrorCode::OverLimit.with("You have too many unused tickets. Wait 30 seconds.")
            );
        }
        if !self.rate.allows(&bearer.user_id, now) {
            return Err(
                ErrorCode::OverLimit.with("You are asking for tickets too quickly. Wait a moment.")
            );
        }
        let ticket = secret::random();
        let grant = Grant {
            bearer: bearer.clone(),
            terminal_id: terminal_id.clone(),
            expires: now + LIFETIME,
        };
        self.grants.insert(ticket.clone(), grant);
        Ok(ticket)
    }

    /// Spends a ticket of this person's, and returns its terminal's id.
    pub fn redeem(&mut self, ticket: &str, bearer: &Bearer, now: Instant) -> Option<TerminalId> {
        self.grants
            .get(ticket)
            .filter(|grant| grant.bearer == *bearer)?;
        self.grants
            .remove(ticket)
            .filter(|grant| now < grant.expires)
            .map(|grant| grant.terminal_id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bearer(name: &str) -> Bearer {
        Bearer {
            user_id: name.into(),
            disablings: 0,
        }
    }

    #[test]
    fn a_ticket_works_once_for_its_own_person_until_it_expires() {
        let mut tickets = Tickets::default();
        let now = Instant::now();
        let first = tickets.issue(&bearer("ada"), &"t1".into(), now).unwrap();
        let second = tickets.issue(&bearer("ada"), &"t1".into(), now).unwrap();

        assert_eq!(tickets.redeem(&first, &bearer("bo"), now), None);
        assert_eq!(
            tickets.redeem(&first, &bearer("ada"), now + LIFETIME / 2),
            Some("t1".into())
        );
        assert_eq!(tickets.redeem(&first, &bearer("ada"), now), None);
        assert_eq!(
            tickets.redeem(&second, &bearer("ada"), now + LIFETIME),
            None
        );
    }

    #[test]
    fn unspent_tickets_are_bounded_for_each_person() {
        let mut tickets = Tickets::default();
        let now = Instant::now();
        (0..MAX_UNSPENT)
            .for_each(|_| assert!(tickets.issue(&bearer("ada"), &"t1".into(), now).is_ok()));

        assert_eq!(
            tickets
                .issue(&bearer("ada"), &"t1".into(), now)
                .unwrap_err()
                .code,
            ErrorCode::OverLimit
        );
        assert!(tickets.issue(&bearer("bo"), &"t2".into(), now).is_ok());
        assert!(
            tickets
                .issue(&bearer("ada"), &"t1".into(), now + LIFETIME)
                .is_ok()
        );
    }
}
