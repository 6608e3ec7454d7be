//! The page's event socket, and the lists that it keeps current.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use leptos::prelude::*;
use model::lists;
use model::marks::Mark;
use model::timeline::Timeline;
use protocol::chat::ChatInfo;
use protocol::{
    Appearance, Channel, ChannelId, ChannelMessage, EVENTS_PATH, ErrorCode, LaunchId, MachineInfo,
    Notice, PageEvent, PageRequest, Reach, SignedIn, Subject, Team, TerminalId, TerminalInfo,
    TerminalList, User, UserId, close_code,
};

use super::chats::Followed;
use super::upgrade::Upgrade;
use crate::net::{Connection, Link, Outcome, Received, State};
use api::{CallError, terminals};

#[derive(Clone, Copy)]
pub struct Feed {
    pub connection: Connection<PageRequest>,
    /// `None` until the server has first answered.
    pub terminals: RwSignal<Option<TerminalList>>,
    pub team: RwSignal<Team>,
    /// The messages that have been loaded, by channel.
    pub timelines: RwSignal<HashMap<ChannelId, Timeline>>,
    /// The channel on screen, while its reader is not at its end.
    pub read_back: StoredValue<Option<ChannelId>>,
    /// For an administrator: how many running terminals each person has made.
    pub terminal_counts: RwSignal<BTreeMap<UserId, usize>>,
    /// Private chats with Alshival, most recently used first.
    pub chats: RwSignal<Vec<ChatInfo>>,
    pub followed: Followed,
    /// This person's own, oldest first.
    pub machines: RwSignal<Vec<MachineInfo>>,
    /// The chats and channels that need this person. A terminal's need is in its record.
    pub notices: RwSignal<Vec<Notice>>,
    pub reach: RwSignal<Reach>,
    pub appearance: RwSignal<Appearance>,
    /// The lists have all come over the socket that is now open.
    pub is_current: RwSignal<bool>,
    /// Terminals that an agent has asked for.
    pub launch_ids: RwSignal<Vec<LaunchId>>,
    pub upgrade: Upgrade,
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
    pub fn connect(wake: Trigger, signed_in: SignedIn) -> Self {
        let connection = Connection::new();
        let feed = Self {
            connection,
            chats: RwSignal::default(),
            followed: Followed::over(connection),
            terminals: RwSignal::new(None),
            team: RwSignal::default(),
            timelines: RwSignal::default(),
            read_back: StoredValue::default(),
            terminal_counts: RwSignal::default(),
            launch_ids: RwSignal::default(),
            machines: RwSignal::default(),
            notices: RwSignal::default(),
            reach: RwSignal::default(),
            appearance: RwSignal::new(signed_in.appearance.clone()),
            is_current: RwSignal::new(false),
            upgrade: Upgrade::default(),
            refusal: RwSignal::new(None),
        };
        feed.connection.maintain(wake, async move || {
            let code = match Link::open(&format!("{EVENTS_PATH}?changes=1"), &[]) {
                Ok(link) => feed.listen(Rc::new(link), wake, &signed_in).await,
                Err(_) => None,
            };
            feed.connection.state.set(State::Reconnecting);
            feed.is_current.set(false);
            match code {
                Some(close_code::RESTARTING) => Outcome::RetrySoon,
                _ => feed.learn_why_closed(&signed_in.user.id).await,
            }
        });
        feed
    }

    pub fn user(self, id: &UserId) -> Option<User> {
        self.team
            .read()
            .users
            .iter()
            .find(|user| user.id == *id)
            .cloned()
    }

    pub fn name(self, user_id: &UserId) -> String {
        self.user(user_id)
            .map_or_else(|| "Someone".into(), |user| user.name)
    }

    pub fn channel(self, id: &ChannelId) -> Option<Channel> {
        self.team
            .read()
            .channels
            .iter()
            .find(|channel| channel.id == *id)
            .cloned()
    }

    /// The most pressing mark among the chats and channels that pass a test.
    pub fn mark(self, is_wanted: impl Fn(&Subject) -> bool) -> Option<Mark> {
        let notices = self.notices.read();
        notices
            .iter()
            .filter(|notice| is_wanted(&notice.subject))
            .map(|notice| Mark::from(&notice.attention))
            .max()
    }

    /// A channel's chat with Alshival is shown as part of the channel.
    pub fn channel_of(self, subject: &Subject) -> Option<Channel> {
        match subject {
            Subject::Terminal(_) => None,
            Subject::Chat(id) => self.channel(&id.as_channel()),
            Subject::Channel(id) => self.channel(id),
        }
    }

    /// The ids of the listed terminals that pass a test, oldest first.
    pub fn terminal_ids(self, is_wanted: impl Fn(&TerminalInfo) -> bool) -> Vec<TerminalId> {
        let list = self.terminals.read();
        list.iter()
            .flat_map(|list| &list.terminals)
            .filter(|info| is_wanted(info))
            .map(|info| info.id.clone())
            .collect()
    }

    /// Returns the code that the socket closed with, if it did.
    async fn listen(
        self,
        link: Rc<Link<PageRequest>>,
        wake: Trigger,
        signed_in: &SignedIn,
    ) -> Option<u16> {
        loop {
            match link.receive().await {
                Received::Opened => {
                    let is_back = self.connection.state.get_untracked() == State::Reconnecting;
                    // A new socket counts from nothing.
                    self.terminal_counts.write().clear();
                    self.machines.write().clear();
                    self.notices.write().clear();
                    self.connection.establish(&link);
                    if is_back {
                        wake.notify();
                    }
                }
                Received::Text(text) if PageEvent::is_chat(&text) => self.followed.take(&text),
                Received::Text(text) => match serde_json::from_str(&text) {
                    Ok(PageEvent::Terminals(list)) if list.user_id != signed_in.user.id => {
                        return None;
                    }
                    Ok(PageEvent::Build { build }) => {
                        self.upgrade.follow(&signed_in.build, build).await
                    }
                    Ok(event) => self.apply(event),
                    Err(_) => {}
                },
                Received::Binary(_) => {}
                Received::Closed(code) => return Some(code),
            }
        }
    }

    fn apply(self, event: PageEvent) {
        use PageEvent::*;
        match event {
            Terminals(list) => self.terminals.set(Some(list)),
            Terminal { .. } | TerminalRemoved { .. } | LastUsed { .. } => {
                if let Some(list) = &mut *self.terminals.write() {
                    lists::change_terminals(list, event);
                }
            }
            Team(team) => {
                self.team.set(team);
                self.forget_lost_channels();
            }
            ChannelRemoved { .. } => {
                lists::change_team(&mut self.team.write(), event);
                self.forget_lost_channels();
            }
            User { .. }
            | Channel { .. }
            | ChannelChanged { .. }
            | Member { .. }
            | Devices { .. }
            | Link { .. } => {
                lists::change_team(&mut self.team.write(), event);
            }
            Chats { chats } => self.chats.set(chats),
            ChatListed { .. } | ChatRemoved { .. } => {
                lists::change_chats(&mut self.chats.write(), event)
            }
            TerminalCounts { counts } => self.terminal_counts.write().extend(counts),
            Message(message) => self.append(message),
            Launches { launch_ids } => self.launch_ids.set(launch_ids),
            Machines { machines } => self.machines.set(machines),
            Notices { notices } => self.notices.set(notices),
            Appearance(appearance) => self.appearance.set(appearance),
            // It follows the lists.
            Reach(reach) => {
                self.reach.set(reach);
                self.is_current.set(true);
            }
            Build { .. } | Chat(_) | Pong | Error(_) | Unknown => {}
        }
    }

    fn forget_lost_channels(self) {
        self.timelines
            .write()
            .retain(|id, _| untrack(|| self.channel(id)).is_some());
    }

    fn append(self, message: ChannelMessage) {
        let is_being_read_back = self.read_back.read_value().as_ref() == Some(&message.channel_id);
        if let Some(timeline) = self.timelines.write().get_mut(&message.channel_id) {
            timeline.append(message, is_being_read_back);
        }
    }

    /// A browser does not say why an upgrade was refused, but a call does.
    async fn learn_why_closed(self, user_id: &UserId) -> Outcome {
        match terminals::list().await {
            Ok(list) if list.user_id != *user_id => {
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
