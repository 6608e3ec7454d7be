//! The second socket of a page, which keeps its lists current without polling.

mod changes;
mod delays;
mod whole_lists;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use api::Caller;
use axum::extract::{Query, State};
use axum::response::Response;
use indexmap::IndexSet;
use protocol::{ChannelMessage, ChatId, PageEvent, PageRequest};
use tokio::sync::{mpsc, watch};

use super::socket::{Close, Connection, Incoming, Upgrade, text};
use super::{App, AsPerson};
use crate::access;
use crate::alshival::Mirror;
use crate::attention::Gaze;
use crate::news::{Subscription, Topic};
use changes::Changes;
use whole_lists::WholeLists;

/// A program can ring the bell a million times a second.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(100);
/// A command's flood is sent less often, so that it does not fill a phone's link.
const PAUSE_PER_BYTE: Duration = Duration::from_micros(4);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// Remembers what one page has been told.
trait Reporter: Send {
    /// The events that bring the page up to date on these topics.
    fn report(&mut self, topics: &IndexSet<Topic>) -> Vec<PageEvent>;
}

pub async fn upgrade(
    State(app): State<Arc<App>>,
    AsPerson(caller): AsPerson,
    Query(query): Query<Vec<(String, String)>>,
    upgrade: Upgrade,
) -> Response {
    let wants_changes = query
        .iter()
        .any(|(name, value)| name == "changes" && value == "1");
    upgrade.serve(app.clone(), None, move |connection| async move {
        let reporter: Box<dyn Reporter> = if wants_changes {
            Box::new(Changes::new(&app, &caller))
        } else {
            Box::new(WholeLists::new(&app, &caller))
        };
        let (subscription, messages) = app.news.subscribe(&caller.user_id);
        let (followed, to_follow) = watch::channel(Vec::new());
        let gaze = Gaze::new(app.notices.clone(), caller.user_id.clone());
        tokio::select! {
            biased;
            () = app.roster.access_lost(&caller, |_| true) => Close::ACCESS_REVOKED,
            // First, so that a page has a message before it hears that there is one.
            Err(close) = report_messages(&app, &caller, &connection, messages) => close,
            Err(close) = report_lists(&connection, subscription, reporter) => close,
            Err(close) = listen(&connection, followed, gaze) => close,
            Err(close) = report_chats(&app, &caller, &connection, to_follow) => close,
        }
    })
}

async fn listen(
    connection: &Connection,
    followed: watch::Sender<Vec<ChatId>>,
    mut gaze: Gaze,
) -> Result<Infallible, Close> {
    let mut delays = delays::Delays::default();
    loop {
        let incoming = tokio::select! {
            incoming = connection.receive() => incoming?,
            never = gaze.lapse() => return Ok(never),
        };
        match incoming {
            Incoming::Message(PageRequest::FollowChats { chat_ids }) => {
                _ = followed.send_replace(chat_ids)
            }
            Incoming::Message(PageRequest::Looking { subjects, seen, at }) => {
                let is_prompt =
                    at.is_none_or(|at| delays.is_prompt(at, tokio::time::Instant::now()));
                gaze.turn_to(subjects, seen && is_prompt)
            }
            Incoming::Message(PageRequest::Ping) => connection.post(&PageEvent::Pong),
            Incoming::Message(PageRequest::Unknown) | Incoming::Binary(_) => {}
            Incoming::Malformed(error) => connection.refuse(error, PageEvent::Error),
        }
    }
}

async fn report_chats(
    app: &App,
    caller: &Caller,
    connection: &Connection,
    mut to_follow: watch::Receiver<Vec<ChatId>>,
) -> Result<Infallible, Close> {
    let mut mirror = Mirror::new(app.chats.clone(), caller.clone());
    loop {
        tokio::select! {
            () = mirror.changed() => {}
            Ok(()) = to_follow.changed() => {
                let ids = to_follow.borrow().clone();
                mirror.follow(&ids).await;
            }
        }
        let mut pause = SHORTEST_INTERVAL / 2;
        for update in mirror.updates() {
            let message = text(&PageEvent::Chat(update));
            pause += PAUSE_PER_BYTE * message.to_text().map_or(0, |json| json.len() as u32);
            connection.send(message).await?;
        }
        tokio::time::sleep(pause.min(LONGEST_PAUSE)).await;
    }
}

async fn report_lists(
    connection: &Connection,
    subscription: Subscription,
    mut reporter: Box<dyn Reporter + '_>,
) -> Result<Infallible, Close> {
    loop {
        for event in reporter.report(&subscription.next().await) {
            connection.send(text(&event)).await?;
        }
        tokio::time::sleep(SHORTEST_INTERVAL).await;
    }
}

async fn report_messages(
    app: &App,
    caller: &Caller,
    connection: &Connection,
    mut messages: mpsc::Receiver<Arc<ChannelMessage>>,
) -> Result<Infallible, Close> {
    loop {
        let message = messages.recv().await.ok_or(Close::GONE)?;
        // It may have waited behind a full socket.
        let is_member = access::to_channel(
            &app.roster.directory(),
            &caller.user_id,
            &message.channel_id,
        )
        .is_some();
        if is_member {
            connection
                .send(text(&PageEvent::Message(Arc::unwrap_or_clone(message))))
                .await?;
        }
    }
}
