//! The GIFs that people have been shown. A client reacts with a token for one, never a URL.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::time::Instant;

use protocol::{Gif, TerminalId, UserId};

const LIFETIME: Duration = Duration::from_secs(15 * 60);
/// Past this, the oldest expire early.
const KEPT: usize = 4096;

#[derive(Clone)]
pub struct Offer {
    pub token: String,
    pub user_id: UserId,
    pub terminal_id: TerminalId,
    pub gif: Gif,
    /// What KLIPY wants to be told when it is shared.
    pub klipy_id: String,
    pub query: String,
}

#[derive(Default)]
pub struct Offers(VecDeque<(Instant, Offer)>);

impl Offers {
    pub fn add(&mut self, offer: Offer, now: Instant) {
        self.0.truncate(KEPT - 1);
        self.0.push_front((now + LIFETIME, offer));
    }

    pub fn find(
        &self,
        token: &str,
        user_id: &UserId,
        terminal_id: &TerminalId,
        now: Instant,
    ) -> Option<Offer> {
        let (expires, offer) = self.0.iter().find(|(_, offer)| offer.token == token)?;
        (now < *expires && offer.user_id == *user_id && offer.terminal_id == *terminal_id)
            .then(|| offer.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_is_for_one_person_in_one_terminal_until_it_expires() {
        let offer = Offer {
            token: "token".into(),
            user_id: "ada".into(),
            terminal_id: "t1".into(),
            gif: Gif {
                title: String::new(),
                url: String::new(),
                preview_url: String::new(),
                still_url: None,
            },
            klipy_id: String::new(),
            query: String::new(),
        };
        let mut offers = Offers::default();
        let now = Instant::now();
        offers.add(offer, now);
        let works = |user: &str, terminal: &str, at| {
            offers
                .find("token", &user.into(), &terminal.into(), at)
                .is_some()
        };
        assert!(works("ada", "t1", now));
        assert!(!works("bo", "t1", now));
        assert!(!works("ada", "t2", now));
        assert!(!works("ada", "t1", now + LIFETIME));
    }
}
