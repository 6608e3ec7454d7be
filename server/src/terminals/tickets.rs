//! One-use tickets that open a terminal's socket.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use protocol::{ApiError, ErrorCode};

use crate::rate_limit::RateLimit;
use crate::secret;

const LIFETIME: Duration = Duration::from_secs(30);
/// Unspent tickets for each person.
const MAX_UNSPENT: usize = 512;
/// Tickets that a person may ask for at once, and then how often.
const BURST: u32 = 1000;
const INTERVAL: Duration = Duration::from_millis(20);

struct Grant {
    user_id: String,
    terminal_id: String,
    expires: Instant,
}

pub struct Tickets {
    grants: HashMap<String, Grant>,
    rate: RateLimit,
}

impl Default for Tickets {
    fn default() -> Self {
        Self { grants: HashMap::new(), rate: RateLimit::new(BURST, INTERVAL) }
    }
}

impl Tickets {
    pub fn issue(
        &mut self,
        user_id: &str,
        terminal_id: &str,
        now: Instant,
    ) -> Result<String, ApiError> {
        self.grants.retain(|_, grant| now < grant.expires);
        if self.grants.values().filter(|grant| grant.user_id == user_id).count() >= MAX_UNSPENT {
            return Err(
                ErrorCode::OverLimit.with("You have too many unused tickets. Wait 30 seconds.")
            );
        }
        if !self.rate.allows(user_id, now) {
            return Err(
                ErrorCode::OverLimit.with("You are asking for tickets too quickly. Wait a moment.")
            );
        }
        let ticket = secret::random();
        let (user_id, terminal_id) = (user_id.into(), terminal_id.into());
        self.grants.insert(ticket.clone(), Grant { user_id, terminal_id, expires: now + LIFETIME });
        Ok(ticket)
    }

    pub fn void(&mut self, user_id: &str) {
        self.grants.retain(|_, grant| grant.user_id != user_id);
    }

    /// Spends a ticket of this person's, and returns its terminal's id.
    pub fn redeem(&mut self, ticket: &str, user_id: &str, now: Instant) -> Option<String> {
        self.grants.get(ticket).filter(|grant| grant.user_id == user_id)?;
        self.grants
            .remove(ticket)
            .filter(|grant| now < grant.expires)
            .map(|grant| grant.terminal_id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ticket_works_once_for_its_own_person_until_it_expires() {
        let (mut tickets, now) = (Tickets::default(), Instant::now());
        let [first, second] = [(); 2].map(|()| tickets.issue("ada", "t1", now).unwrap());

        assert_eq!(tickets.redeem(&first, "bo", now), None);
        assert_eq!(tickets.redeem(&first, "ada", now + LIFETIME / 2), Some("t1".into()));
        assert_eq!(tickets.redeem(&first, "ada", now), None);
        assert_eq!(tickets.redeem(&second, "ada", now + LIFETIME), None);
    }

    #[test]
    fn unspent_tickets_are_bounded_for_each_person() {
        let (mut tickets, now) = (Tickets::default(), Instant::now());
        (0..MAX_UNSPENT).for_each(|_| assert!(tickets.issue("ada", "t1", now).is_ok()));

        assert_eq!(tickets.issue("ada", "t1", now).unwrap_err().code, ErrorCode::OverLimit);
        assert!(tickets.issue("bo", "t2", now).is_ok());
        assert!(tickets.issue("ada", "t1", now + LIFETIME).is_ok());
    }
}
