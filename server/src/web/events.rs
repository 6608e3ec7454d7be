//! The second socket of a page, which keeps its lists current without polling.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use app::api::Caller;
use app::api::terminals::TerminalService;
use axum::extract::State;
use axum::response::Response;
use protocol::PageEvent;

use super::socket::{Close, Connection, Upgrade, text};
use super::{App, Person};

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
            Err(close) = report(&app, &caller, &connection) => close,
        }
    })
}

/// Pages send only pings, which the connection answers.
async fn listen(connection: &Connection) -> Result<Infallible, Close> {
    loop {
        connection.receive().await?;
    }
}

async fn report(app: &App, caller: &Caller, connection: &Connection) -> Result<Infallible, Close> {
    let mut changes = app.terminals.changes();
    let mut sent = None;
    loop {
        let event = PageEvent::Terminals(app.terminals.list(caller));
        if sent.as_ref() != Some(&event) {
            connection.send(text(&event)).await?;
            sent = Some(event);
        }
        tokio::time::sleep(SHORTEST_INTERVAL).await;
        changes.changed().await.map_err(|_| Close::GONE)?;
    }
}
