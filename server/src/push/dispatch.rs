//! Deciding which notices are pushed, and seeing them through.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use indexmap::IndexSet;
use protocol::{AgentMode, Attention, Subject, UserId};
use tokio::time::{Instant, sleep, sleep_until};

use super::Push;
use super::courier::{Message, Outlook};
use crate::access;
use crate::attention::Key;
use crate::rate_limit::RateLimit;
use crate::store::push::Target;

/// A bell and the message that comes with it are one notice.
const SETTLE: Duration = Duration::from_millis(400);
/// Pushes about one subject at once, and then how often. The rest wait, and only the latest goes.
const BURST: u32 = 10;
const INTERVAL: Duration = Duration::from_secs(30);
/// The same for one person.
const PERSON_BURST: u32 = 30;
const PERSON_INTERVAL: Duration = Duration::from_secs(5);
/// With this many posts under way, further notices wait.
const MOST_UNDER_WAY: usize = 256;
const WAITING_RECHECK: Duration = Duration::from_secs(5);
const RETRIES: [Duration; 3] = [
    Duration::from_secs(2),
    Duration::from_secs(15),
    Duration::from_secs(60),
];

struct Pace {
    by_subject: RateLimit<Key>,
    by_person: RateLimit<UserId>,
}

impl Pace {
    fn allows(&mut self, key: &Key) -> bool {
        let now = Instant::now();
        if !self.by_subject.allows(key, now) {
            return false;
        }
        let is_allowed = self.by_person.allows(&key.0, now);
        if !is_allowed {
            self.by_subject.refund(key);
        }
        is_allowed
    }
}

impl Push {
    /// For as long as the server runs.
    pub async fn dispatch(self: Arc<Self>) {
        let mut pace = Pace {
            by_subject: RateLimit::new(BURST, INTERVAL),
            by_person: RateLimit::new(PERSON_BURST, PERSON_INTERVAL),
        };
        let mut waiting = IndexSet::new();
        let mut under_way = FuturesUnordered::new();
        let mut next_round: Option<Instant> = None;
        loop {
            tokio::select! {
                Some(()) = under_way.next() => continue,
                () = self.notices.due() => {
                    let soon = Instant::now() + SETTLE;
                    next_round = Some(next_round.map_or(soon, |at| at.min(soon)));
                    continue;
                }
                () = sleep_until(next_round.unwrap_or_else(Instant::now)), if next_round.is_some() => {}
            }
            waiting.extend(self.notices.take_due());
            for key in std::mem::take(&mut waiting) {
                let Some(attention) = self.notices.unpushed(&key) else {
                    continue;
                };
                let targets = self.live_targets(&key.0).await.unwrap_or_default();
                if targets.is_empty() {
                    continue;
                }
                if under_way.len() >= MOST_UNDER_WAY || !pace.allows(&key) {
                    waiting.insert(key);
                    continue;
                }
                // Stored first, so that a crash cannot send it twice.
                self.notices.note_pushed(&key, &attention);
                self.notices.save().await;
                under_way.extend(
                    targets
                        .into_iter()
                        .map(|target| self.deliver(key.clone(), attention.clone(), target)),
                );
            }
            next_round = (!waiting.is_empty()).then(|| Instant::now() + WAITING_RECHECK);
        }
    }

    /// Each try first asks whether the notice still stands, and whether its person may have it.
    async fn deliver(&self, key: Key, attention: Attention, target: Target) {
        let mut retries = RETRIES.into_iter();
        while self.notices.shown(&key).as_ref() == Some(&attention)
            && self.is_live(&target)
            && let Some(message) = self.message(&key, &attention)
            && let Err(failure) = self.send(&target, &message).await
            && let Some(delay) = retries
                .next()
                .filter(|_| failure.outlook == Outlook::Passing)
        {
            sleep(delay).await;
        }
    }

    fn message(&self, (user_id, subject): &Key, attention: &Attention) -> Option<Message> {
        let (title, may_speak) = self.name(user_id, subject)?;
        let unspoken = Attention::new(attention.kind, "");
        Some(Message {
            title,
            body: if may_speak { attention } else { &unspoken }
                .reason()
                .into(),
            path: subject.path(),
            count: self.count(user_id),
        })
    }

    pub(super) fn count(&self, user_id: &UserId) -> usize {
        self.notices
            .all_shown(user_id)
            .iter()
            .filter(|notice| self.name(user_id, &notice.subject).is_some())
            .count()
    }

    /// Also whether more than the name may be said. `None` if the person may no longer know of it.
    fn name(&self, user_id: &UserId, subject: &Subject) -> Option<(String, bool)> {
        let channel_id = match subject {
            Subject::Terminal(id) => {
                let (entry, right) = self.terminals.visible(user_id, id)?;
                let info = entry.info(right);
                return Some((info.title, info.agent_mode == AgentMode::Shared));
            }
            Subject::Chat(id) if self.chats.index.find(user_id, id).is_some() => {
                return Some(("Alshival".into(), true));
            }
            Subject::Chat(id) => id.as_channel(),
            Subject::Channel(id) => id.clone(),
        };
        let directory = self.roster.directory();
        let channel =
            access::require_channel(&directory, user_id, &channel_id, access::Right::Join).ok()?;
        Some((channel.name.clone(), true))
    }
}
