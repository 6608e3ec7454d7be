//! The GIFs that people have been shown. A client reacts with a token for one, never a URL.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use protocol::Gif;

const LIFETIME: Duration = Duration::from_secs(15 * 60);
/// Past this, the oldest expire early.
const KEPT: usize = 4096;

#[derive(Clone)]
pub struct Offer {
    pub token: String,
    pub user_id: String,
    pub terminal_id: String,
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
        user_id: &str,
        terminal_id: &str,
        now: Instant,
    ) -> Option<Offer> {
        let (expires, offer) = self.0.iter().find(|(_, offer)| offer.token == token)?;
        (now < *expires && offer.user_id == user_id && offer.terminal_id == terminal_id)
            .then(|| offer.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_is_for_one_person_in_one_terminal_until_it_expires() {
        let [token, user_id, terminal_id, title, url, preview_url, klipy_id, query] =
            ["token", "ada", "t1", "", "", "", "", ""].map(String::from);
        let gif = Gif { title, url, preview_url, still_url: None };
        let (mut offers, now) = (Offers::default(), Instant::now());
        offers.add(Offer { token, user_id, terminal_id, gif, klipy_id, query }, now);

        assert!(offers.find("token", "ada", "t1", now).is_some());
        assert!(offers.find("token", "bo", "t1", now).is_none());
        assert!(offers.find("token", "ada", "t2", now).is_none());
        assert!(offers.find("token", "ada", "t1", now + LIFETIME).is_none());
    }
}
