//! Secrets that each stand for one person and one web app. They are never stored.

use std::time::Duration;

use api::Caller;
use indexmap::IndexMap;
use tokio::time::Instant;

use super::WebApp;
use crate::secret;

/// For each person. One more takes the place of their oldest.
const MOST_GRANTS: usize = 100;

struct Grant {
    caller: Caller,
    app: WebApp,
    expires: Instant,
}

pub struct Grants {
    lifetime: Duration,
    /// By digest, oldest first.
    all: IndexMap<String, Grant>,
}

impl Grants {
    pub fn new(lifetime: Duration) -> Self {
        Self {
            lifetime,
            all: IndexMap::new(),
        }
    }

    pub fn issue(&mut self, caller: Caller, app: WebApp) -> String {
        let now = Instant::now();
        self.all.retain(|_, grant| now < grant.expires);
        let is_own = |grant: &Grant| grant.caller.user_id == caller.user_id;
        if self.all.values().filter(|grant| is_own(grant)).count() >= MOST_GRANTS
            && let Some(oldest) = self.all.values().position(is_own)
        {
            self.all.shift_remove_index(oldest);
        }
        let secret = secret::random();
        self.all.insert(
            secret::digest(&secret),
            Grant {
                caller,
                app,
                expires: now + self.lifetime,
            },
        );
        secret
    }

    pub fn holder(&self, secret: &str, app: &WebApp) -> Option<Caller> {
        let grant = self.all.get(&secret::digest(secret))?;
        (grant.app == *app && Instant::now() < grant.expires).then(|| grant.caller.clone())
    }

    pub fn take(&mut self, secret: &str, app: &WebApp) -> Option<Caller> {
        let caller = self.holder(secret, app)?;
        self.all.shift_remove(&secret::digest(secret));
        Some(caller)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_grant_is_for_one_app_and_a_while_and_one_person_cannot_crowd_out_another() {
        let app = |port| WebApp {
            terminal_id: "t".into(),
            port,
        };
        let mut grants = Grants::new(Duration::from_secs(60));
        let mut issue = |name: &str| grants.issue(Caller::person(name.into()), app(1));
        let adas = issue("ada");
        let bos: Vec<_> = (0..=MOST_GRANTS).map(|_| issue("bo")).collect();
        assert!(grants.holder(&bos[0], &app(1)).is_none());
        assert!(grants.take(&adas, &app(2)).is_none());
        assert!(grants.take(&adas, &app(1)).is_some());
        assert!(grants.take(&adas, &app(1)).is_none());
        assert!(grants.holder(&bos[1], &app(1)).is_some());
        tokio::time::advance(Duration::from_secs(60)).await;
        assert!(grants.holder(&bos[1], &app(1)).is_none());
    }
}
