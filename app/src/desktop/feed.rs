//! The page's event socket, and the lists that it keeps current.

use std::rc::Rc;

use leptos::prelude::*;
use protocol::{EVENTS_PATH, ErrorCode, PageEvent, TerminalList};

use super::Desktop;
use crate::api::{CallError, terminals};
use crate::net::{Connection, Link, Outcome, Received, State};

#[derive(Clone, Copy)]
pub struct Feed {
    pub connection: Connection,
    /// `None` until the server has first answered.
    pub terminals: RwSignal<Option<TerminalList>>,
    /// Why the server no longer accepts this browser.
    pub refusal: RwSignal<Option<String>>,
}

impl Feed {
    pub fn connect(wake: Trigger) -> Self {
        let feed = Self {
            connection: Connection::new(),
            terminals: RwSignal::new(None),
            refusal: RwSignal::new(None),
        };
        feed.connection.maintain(wake, async move || {
            if let Ok(link) = Link::open(EVENTS_PATH, &[]) {
                feed.listen(Rc::new(link), wake).await;
            }
            feed.connection.state.set(State::Reconnecting);
            feed.learn_why_closed().await
        });
        feed
    }

    async fn listen(self, link: Rc<Link>, wake: Trigger) {
        loop {
            match link.receive().await {
                Received::Opened => {
                    let is_back = self.connection.state.get_untracked() == State::Reconnecting;
                    self.connection.establish(&link);
                    if is_back {
                        wake.notify();
                    }
                }
                Received::Message(PageEvent::Terminals(list)) => self.terminals.set(Some(list)),
                Received::Message(PageEvent::Pong | PageEvent::Unknown) | Received::Binary(_) => {}
                Received::Closed(_) => return,
            }
        }
    }

    /// A browser does not say why an upgrade was refused, but a call does.
    async fn learn_why_closed(self) -> Outcome {
        match terminals::list().await {
            Err(CallError(error))
                if matches!(
                    error.code,
                    ErrorCode::NotSignedIn | ErrorCode::NotAllowed | ErrorCode::WrongOrigin
                ) =>
            {
                self.refusal.set(Some(error.message));
                Outcome::Stop
            }
            _ => Outcome::Retry,
        }
    }
}

#[component]
pub fn SignedOut() -> impl IntoView {
    let feed = expect_context::<Desktop>().feed;
    view! {
        <main class="splash">
            <div class="splash-card" role="alert">
                <div class="logo"></div>
                <h1>"You no longer have access"</h1>
                <p>{feed.refusal}</p>
                <a class="button primary" href="/">"Sign in again"</a>
            </div>
        </main>
    }
}
