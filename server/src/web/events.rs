//! The second socket of a page, which keeps its lists current without polling.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use app::api::Caller;
use app::api::channels::ChannelService;
use app::api::terminals::TerminalService;
use axum::extract::State;
use axum::response::Response;
use protocol::PageEvent;

use super::socket::{Close, Connection, Upgrade, text};
use super::{App, Person};
use crate::access::Right;

/// A program can ring the bell a million times a second.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(100);

pub async fn upgrade(
    State(app): State<Arc<App>>,
    Person(caller): Person,
    upgrade: Upgrade,
) -> Response {
    upgrade.serve(app.clone(), None, move |connection| async move {
        tokio::select! {
            biased;
            () = app.people.access_lost(&caller, |_| true) => Close::ACCESS_REVOKED,
            Err(close) = listen(&connection) => close,
            Err(close) = report_lists(&app, &caller, &connection) => close,
            Err(close) = report_messages(&app, &caller, &connection) => close,
        }
    })
}

/// Pages send only pings, which the connection answers.
async fn listen(connection: &Connection) -> Result<Infallible, Close> {
    loop {
        connection.receive().await?;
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
    let mut sent = Vec::new();
    loop {
        let lists = vec![
            PageEvent::Terminals(app.terminals.list(caller)),
            PageEvent::Team(app.channels.overview(caller)),
            PageEvent::Launches { launch_ids: app.agents.launches.pending_ids(&caller.user_id) },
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
