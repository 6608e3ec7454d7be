//! Telling open pages what to look at again. Only those whom a change concerns are woken.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexSet;
use parking_lot::Mutex;
use protocol::{ChannelId, ChannelMessage, ChatId, TerminalId, UserId};
use tokio::sync::{Notify, mpsc};

/// A page with more topics than this waiting is sent everything afresh.
const MOST_TOPICS: usize = 4096;
/// A page that is further behind than this fetches what it missed.
const UNDELIVERED_MESSAGES: usize = 32;

/// Something that may have changed. It holds no values, so many changes of one thing are one topic.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    Terminal(TerminalId),
    LastUsed,
    TerminalCounts,
    User(UserId),
    /// Its name or members.
    Channel(ChannelId),
    /// Its newest message, or how far the person has read.
    Position(ChannelId),
    Appearance,
    Devices,
    Links,
    Launches,
    Machines,
    /// The chats and channels that need the person.
    Notices,
    Reach,
    Chat(ChatId),
    /// What the person may see or do.
    Rights,
    Everything,
}

/// The open pages, by person.
#[derive(Clone, Default)]
pub struct News(Arc<Mutex<HashMap<UserId, Vec<Arc<Inbox>>>>>);

struct Inbox {
    topics: Mutex<IndexSet<Topic>>,
    has_topics: Notify,
    messages: mpsc::Sender<Arc<ChannelMessage>>,
}

/// A page counts as open for as long as it holds this.
pub struct Subscription {
    news: News,
    user_id: UserId,
    inbox: Arc<Inbox>,
}

impl News {
    /// Its first topic is [`Topic::Everything`]. Channels' messages come apart, without a pause.
    pub fn subscribe(
        &self,
        user_id: &UserId,
    ) -> (Subscription, mpsc::Receiver<Arc<ChannelMessage>>) {
        let (messages, received) = mpsc::channel(UNDELIVERED_MESSAGES);
        let inbox = Arc::new(Inbox {
            topics: Mutex::default(),
            has_topics: Notify::new(),
            messages,
        });
        inbox.add(&Topic::Everything);
        self.0
            .lock()
            .entry(user_id.clone())
            .or_default()
            .push(inbox.clone());
        let subscription = Subscription {
            news: self.clone(),
            user_id: user_id.clone(),
            inbox,
        };
        (subscription, received)
    }

    pub fn has_page(&self, user_id: &UserId) -> bool {
        self.0.lock().contains_key(user_id)
    }

    pub fn tell(&self, user_id: &UserId, topic: Topic) {
        for inbox in self.0.lock().get(user_id).into_iter().flatten() {
            inbox.add(&topic);
        }
    }

    /// `is_concerned` is asked of each person with a page open, and must take no lock.
    pub fn tell_each(&self, is_concerned: impl Fn(&UserId) -> bool, topic: Topic) {
        self.for_each(is_concerned, |inbox| inbox.add(&topic));
    }

    pub fn deliver(&self, is_concerned: impl Fn(&UserId) -> bool, message: Arc<ChannelMessage>) {
        // A page whose inbox is full sees the gap in the numbers.
        self.for_each(is_concerned, |inbox| {
            _ = inbox.messages.try_send(message.clone())
        });
    }

    fn for_each(&self, is_concerned: impl Fn(&UserId) -> bool, act: impl Fn(&Inbox)) {
        for (_, inboxes) in self
            .0
            .lock()
            .iter()
            .filter(|(user_id, _)| is_concerned(user_id))
        {
            inboxes.iter().for_each(|inbox| act(inbox));
        }
    }
}

impl Inbox {
    fn add(&self, topic: &Topic) {
        let mut topics = self.topics.lock();
        if topics.len() == MOST_TOPICS {
            *topics = [Topic::Everything].into();
        }
        topics.insert(topic.clone());
        self.has_topics.notify_one();
    }
}

impl Subscription {
    /// Waits for topics, and takes all that there are, oldest first.
    pub async fn next(&self) -> IndexSet<Topic> {
        self.inbox.has_topics.notified().await;
        std::mem::take(&mut self.inbox.topics.lock())
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut pages = self.news.0.lock();
        let Some(own) = pages.get_mut(&self.user_id) else {
            return;
        };
        own.retain(|inbox| !Arc::ptr_eq(inbox, &self.inbox));
        if own.is_empty() {
            pages.remove(&self.user_id);
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[test]
    fn a_page_wakes_only_for_its_own_person_and_its_backlog_is_bounded() {
        let news = News::default();
        let (page, _messages) = news.subscribe(&"ada".into());
        assert_eq!(page.next().now_or_never(), Some([Topic::Everything].into()));

        news.tell(&"bo".into(), Topic::Devices);
        assert_eq!(page.next().now_or_never(), None);

        (0..1000).for_each(|_| news.tell(&"ada".into(), Topic::Devices));
        assert_eq!(page.next().now_or_never(), Some([Topic::Devices].into()));

        for number in 0..=MOST_TOPICS {
            news.tell_each(|_| true, Topic::Terminal(number.to_string().into()));
        }
        let topics = page.next().now_or_never().unwrap();
        assert!(topics.len() == 2 && topics.contains(&Topic::Everything));

        drop(page);
        assert!(!news.has_page(&"ada".into()));
    }
}
