//! The event socket's plain form: each list whole, whenever it changes.

use api::Caller;
use api::channels::ChannelService;
use api::terminals::TerminalService;
use indexmap::IndexSet;
use protocol::PageEvent;

use super::Reporter;
use crate::news::Topic;
use crate::web::App;

#[derive(Clone, Copy)]
pub enum List {
    Terminals,
    Team,
    Launches,
    Chats,
}

impl List {
    pub const ALL: [Self; 4] = [Self::Terminals, Self::Team, Self::Launches, Self::Chats];

    pub fn read(self, app: &App, caller: &Caller) -> PageEvent {
        match self {
            Self::Terminals => PageEvent::Terminals(app.terminals.list(caller)),
            Self::Team => PageEvent::Team(app.channels.overview(caller)),
            Self::Launches => PageEvent::Launches {
                launch_ids: app.toolbox.launches.pending_ids(&caller.user_id),
            },
            Self::Chats => PageEvent::Chats {
                chats: app.chats.index.of(&caller.user_id),
            },
        }
    }

    fn depends_on(self, topic: &Topic) -> bool {
        use Topic::*;
        match (self, topic) {
            // Launches also expire, and are called off, with no topic of their own.
            (Self::Launches, _) | (_, Everything | Rights) => true,
            (Self::Terminals, _) => matches!(topic, Terminal(_) | LastUsed),
            (Self::Team, _) => {
                matches!(topic, User(_) | Channel(_) | Position(_) | Devices | Links)
            }
            (Self::Chats, _) => matches!(topic, Chat(_)),
        }
    }
}

pub struct WholeLists<'a> {
    app: &'a App,
    caller: &'a Caller,
    sent: [Option<PageEvent>; List::ALL.len()],
}

impl<'a> WholeLists<'a> {
    pub fn new(app: &'a App, caller: &'a Caller) -> Self {
        Self {
            app,
            caller,
            sent: Default::default(),
        }
    }
}

impl Reporter for WholeLists<'_> {
    fn report(&mut self, topics: &IndexSet<Topic>) -> Vec<PageEvent> {
        let mut events = Vec::new();
        for (list, sent) in List::ALL.into_iter().zip(&mut self.sent) {
            if topics.iter().any(|topic| list.depends_on(topic)) {
                let event = list.read(self.app, self.caller);
                if sent.as_ref() != Some(&event) {
                    events.push(sent.insert(event).clone());
                }
            }
        }
        events
    }
}
