//! The second socket of a page, which keeps its lists current without polling.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use app::api::Caller;
use app::api::channels::ChannelService;
use app::api::terminals::TerminalService;
use axum::extract::State;
use axum::response::Response;
use protocol::{ClientMessage, PageEvent};
use tokio::sync::watch;

use super::socket::{Close, Connection, Incoming, Upgrade, text};
use super::{App, Person};
use crate::access::Right;
use crate::chats::Mirror;

/// A program can ring the bell a million times a second.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(100);
/// A command's flood is sent less often, so that it does not fill a phone's link.
const PAUSE_PER_BYTE: Duration = Duration::from_micros(4);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

pub async fn upgrade(
    State(app): State<Arc<App>>,
    Person(caller): Person,
    upgrade: Upgrade,
) -> Response {
    upgrade.serve(app.clone(), None, move |connection| async move {
        let (followed, to_follow) = watch::channel(Vec::new());
        tokio::select! {
            biased;
            () = app.people.access_lost(&caller, |_| true) => Close::ACCESS_REVOKED,
            Err(close) = listen(&connection, followed) => close,
            Err(close) = report_chats(&app, &caller, &connection, to_follow) => close,
            Err(close) = report_lists(&app, &caller, &connection) => close,
            Err(close) = report_messages(&app, &caller, &connection) => close,
        }
    })
}

async fn listen(
    connection: &Connection,
    followed: watch::Sender<Vec<String>>,
) -> Result<Infallible, Close> {
    loop {
        if let Incoming::Message(ClientMessage::FollowChats { chat_ids }) =
            connection.receive().await?
        {
            followed.send_replace(chat_ids);
        }
    }
}

async fn report_chats(
    app: &App,
    caller: &Caller,
    connection: &Connection,
    mut to_follow: watch::Receiver<Vec<String>>,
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
    app: &App,
    caller: &Caller,
    connection: &Connection,
) -> Result<Infallible, Close> {
    let (mut terminals, mut directory) = (app.terminals.changes(), app.people.changes());
    let mut positions = app.channels.positions.subscribe();
    let mut launches = app.agents.launches.connect_desktop(&caller.user_id);
    let mut chats = app.chats.index.changes();
    let mut sent = Vec::new();
    loop {
        let lists = vec![
            PageEvent::Terminals(app.terminals.list(caller)),
            PageEvent::Team(app.channels.overview(caller)),
            PageEvent::Launches { launch_ids: app.agents.launches.pending_ids(&caller.user_id) },
            PageEvent::Chats { chats: app.chats.index.of(&caller.user_id) },
        ];
        for list in lists.iter().filter(|list| !sent.contains(*list)) {
            connection.send(text(list)).await?;
        }
        sent = lists;
        tokio::time::sleep(SHORTEST_INTERVAL).await;
        tokio::select! {
            _ = terminals.changed() => {}
            _ = directory.changed() => {}
            _ = positions.changed() => {}
            _ = launches.changed() => {}
            () = chats.changed() => {}
        }
    }
}

async fn report_messages(
    app: &App,
    caller: &Caller,
    connection: &Connection,
) -> Result<Infallible, Close> {
    let mut messages = app.channels.sent.subscribe();
    loop {
        // An error means that some were missed, which the page sees from their numbers.
        if let Ok(message) = messages.recv().await
            && app.channels.find(caller, &message.channel_id, Right::Join).is_ok()
        {
            connection.send(text(&PageEvent::Message(message))).await?;
        }
    }
}
