//! Following a host: its greeting, and then what changes.

use std::time::Duration;

use tokio::time::{Instant, sleep_until, timeout};

use super::terminal::check;
use super::{Client, NoAnswer};
use crate::link::{self, Broken, Distance, Greeting, News, Request, Stream, Terms};

/// Thousands of usual summaries. A local host has everyone's, however many the settings allow.
const REMOTE_NEWS_BYTES: usize = 4 * 1024 * 1024;
/// It is stored with each terminal.
const HOST_ID_BYTES: usize = 64;
/// A host that talks faster than this is made to wait.
const BETWEEN_NEWS: Duration = Duration::from_millis(10);
const PAUSE_PER_TERMINAL: Duration = Duration::from_micros(100);
const GREETING_TIME: Duration = Duration::from_secs(20);

/// Dropping it closes the link.
pub struct Newsfeed {
    client: Client,
    stream: Stream,
    next_due: Instant,
}

impl Client {
    /// Makes this the host's one link, once the jobs of the one before have ended.
    pub async fn follow(&self, terms: Terms) -> Result<(Greeting, Newsfeed), NoAnswer> {
        let limit = match self.0.distance {
            Distance::Local => usize::MAX,
            Distance::Remote => REMOTE_NEWS_BYTES,
        };
        let mut feed = Newsfeed {
            client: self.clone(),
            stream: self.open(&Request::Follow(terms), limit).await?,
            next_due: Instant::now(),
        };
        let greeting = timeout(GREETING_TIME, feed.stream.receiver.message()).await;
        let greeting: Greeting = self.judge(greeting.unwrap_or(Err(Broken::Lost)))?;
        if let Err(problem) = link::check_version(greeting.version) {
            let _ = self.0.fault.set(problem);
            return Err(NoAnswer);
        }
        self.judge(
            greeting
                .terminals
                .iter()
                .try_for_each(|(_, summary)| check(summary)),
        )?;
        let _ = self.0.version.set(greeting.version);
        let has_short_id = greeting.host_id.as_str().len() <= HOST_ID_BYTES;
        self.judge(
            has_short_id
                .then_some(())
                .ok_or(Broken::TooLarge(HOST_ID_BYTES)),
        )?;
        Ok((greeting, feed))
    }
}

impl Newsfeed {
    /// `None` once the link is over.
    pub async fn next(&mut self) -> Option<News> {
        sleep_until(self.next_due).await;
        let news = self
            .client
            .judge(self.stream.receiver.message().await)
            .ok()?;
        self.next_due = Instant::now() + BETWEEN_NEWS;
        if let News::Changed(terminals) = &news {
            self.next_due += PAUSE_PER_TERMINAL * terminals.len() as u32;
            let checked = terminals.iter().try_for_each(|(_, summary)| check(summary));
            self.client.judge(checked).ok()?;
        }
        Some(news)
    }
}

impl Drop for Newsfeed {
    fn drop(&mut self) {
        self.client.close();
    }
}
