//! The page's event socket, and the lists that it keeps current.

use std::collections::HashMap;
use std::rc::Rc;

use leptos::prelude::*;
use model::timeline::Timeline;
use protocol::chat::ChatInfo;
use protocol::{
    Channel, EVENTS_PATH, ErrorCode, PageEvent, Team, TerminalInfo, TerminalList, User,
};

use crate::alshival::Followed;
use crate::api::{CallError, terminals};
use crate::net::{Connection, Link, Outcome, Received, State};

#[derive(Clone, Copy)]
pub struct Feed {
    pub connection: Connection,
    /// `None` until the server has first answered.
    pub terminals: RwSignal<Option<TerminalList>>,
    pub team: RwSignal<Team>,
    /// The messages that have been loaded, by channel.
    pub timelines: RwSignal<HashMap<String, Timeline>>,
    /// Private chats with Alshival, most recently used first.
    pub chats: RwSignal<Vec<ChatInfo>>,
    pub followed: Followed,
    /// Terminals that an agent has asked for.
    pub launch_ids: RwSignal<Vec<String>>,
    pub refusal: RwSignal<Option<Refusal>>,
}

/// Why this page can no longer act for its person.
#[derive(Clone)]
pub enum Refusal {
    /// With the server's reason.
    SignedOut(String),
    /// Another tab has signed the browser in as someone else.
    SomeoneElse,
}

impl Feed {
    pub fn connect(wake: Trigger, user_id: String) -> Self {
        let connection = Connection::new();
        let feed = Self {
            connection,
            chats: RwSignal::default(),
            followed: Followed::over(connection),
            terminals: RwSignal::new(None),
            team: RwSignal::default(),
            timelines: RwSignal::default(),
            launch_ids: RwSignal::default(),
            refusal: RwSignal::new(None),
        };
        feed.connection.maintain(wake, async move || {
            if let Ok(link) = Link::open(EVENTS_PATH, &[]) {
                feed.listen(Rc::new(link), wake, &user_id).await;
            }
            feed.connection.state.set(State::Reconnecting);
            feed.learn_why_closed(&user_id).await
        });
        feed
    }

    pub fn user(self, id: &str) -> Option<User> {
        self.team.read().users.iter().find(|user| user.id == id).cloned()
    }

    pub fn name(self, user_id: &str) -> String {
        self.user(user_id).map_or_else(|| "Someone".into(), |user| user.name)
    }

    pub fn channel(self, id: &str) -> Option<Channel> {
        self.team.read().channels.iter().find(|channel| channel.id == id).cloned()
    }

    /// The ids of the listed terminals that pass a test, oldest first.
    pub fn terminal_ids(self, is_wanted: impl Fn(&TerminalInfo) -> bool) -> Vec<String> {
        let list = self.terminals.read();
        list.iter()
            .flat_map(|list| &list.terminals)
            .filter(|info| is_wanted(info))
            .map(|info| info.id.clone())
            .collect()
    }

    async fn listen(self, link: Rc<Link>, wake: Trigger, user_id: &str) {
        loop {
            match link.receive().await {
                Received::Opened => {
                    let is_back = self.connection.state.get_untracked() == State::Reconnecting;
                    self.connection.establish(&link);
                    if is_back {
                        wake.notify();
                    }
                }
                Received::Message(PageEvent::Terminals(list)) if list.user_id != user_id => return,
                Received::Message(PageEvent::Terminals(list)) => self.terminals.set(Some(list)),
                Received::Message(PageEvent::Team(team)) => {
                    self.timelines
                        .write()
                        .retain(|id, _| team.channels.iter().any(|channel| channel.id == *id));
                    self.team.set(team);
                }
                Received::Message(PageEvent::Message(message)) => {
                    if let Some(timeline) = self.timelines.write().get_mut(&message.channel_id) {
                        timeline.append(message);
                    }
                }
                Received::Message(PageEvent::Launches { launch_ids }) => {
                    self.launch_ids.set(launch_ids)
                }
                Received::Message(PageEvent::Chats { chats }) => self.chats.set(chats),
                Received::Message(PageEvent::Chat(update)) => self.followed.apply(update),
                Received::Message(PageEvent::Pong | PageEvent::Unknown) | Received::Binary(_) => {}
                Received::Closed(_) => return,
            }
        }
    }

    /// A browser does not say why an upgrade was refused, but a call does.
    async fn learn_why_closed(self, user_id: &str) -> Outcome {
        match terminals::list().await {
            Ok(list) if list.user_id != user_id => {
                self.refusal.set(Some(Refusal::SomeoneElse));
                Outcome::Stop
            }
            Err(CallError(error))
                if matches!(
                    error.code,
                    ErrorCode::NotSignedIn | ErrorCode::NotAllowed | ErrorCode::WrongOrigin
                ) =>
            {
                self.refusal.set(Some(Refusal::SignedOut(error.message)));
                Outcome::Stop
            }
            _ => Outcome::Retry,
        }
    }
}
