//! Calling people who have no page open: by Web Push, and by ntfy.

mod courier;
mod dispatch;
mod hosts;
mod service;
mod vapid;

use std::sync::Arc;
use std::time::Duration;

use api::Caller;
use parking_lot::Mutex;
use protocol::{ApiError, UserId};

use crate::alshival::Chats;
use crate::attention::Notices;
use crate::directory::Roster;
use crate::rate_limit::RateLimit;
use crate::store::push::{self, Target};
use crate::store::{Store, now};
use crate::terminals::Terminals;
pub use courier::Courier;
use courier::{Message, Outlook, Undelivered};
pub use hosts::PushHosts;

const TEST_BURST: u32 = 5;
const TEST_INTERVAL: Duration = Duration::from_secs(10);

pub struct Push {
    courier: Courier,
    notices: Notices,
    terminals: Arc<Terminals>,
    chats: Chats,
    roster: Roster,
    store: Store,
    tests: Mutex<RateLimit<UserId>>,
}

impl Push {
    pub fn new(
        courier: Courier,
        notices: Notices,
        terminals: Arc<Terminals>,
        chats: Chats,
        roster: Roster,
        store: Store,
    ) -> Self {
        Self {
            courier,
            notices,
            terminals,
            chats,
            roster,
            store,
            tests: RateLimit::new(TEST_BURST, TEST_INTERVAL).into(),
        }
    }

    async fn live_targets(&self, user_id: &UserId) -> Result<Vec<Target>, ApiError> {
        let user_id = user_id.clone();
        let mut targets = self
            .store
            .read(move |db| Ok(push::targets(db, &user_id)?))
            .await?;
        targets.retain(|target| self.is_live(target));
        Ok(targets)
    }

    /// Whether the browser that gave it is still signed in.
    fn is_live(&self, target: &Target) -> bool {
        let giver = Caller {
            user_id: target.user_id.clone(),
            device_id: target.device_id.clone(),
        };
        self.roster.directory().signed_in(&giver, now()).is_some()
    }

    /// Drops a subscription that turns out to be gone.
    async fn send(&self, target: &Target, message: &Message) -> Result<(), Undelivered> {
        let Err(failure) = self.courier.send(target, message).await else {
            return Ok(());
        };
        tracing::warn!(
            user = target.user_id.as_str(),
            problem = failure.problem,
            "a notice was not delivered"
        );
        if failure.outlook == Outlook::Gone {
            let Target { user_id, url, .. } = target.clone();
            // The store logs a failure.
            let _ = self
                .store
                .write(move |db| Ok(push::remove(db, &user_id, &url)?))
                .await;
        }
        Err(failure)
    }
}
