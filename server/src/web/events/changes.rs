//! The event socket with `?changes=1`: the lists once, and then only what changed in them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::Hash;

use api::Caller;
use api::machines::MachineService;
use indexmap::IndexSet;
use protocol::chat::ChatInfo;
use protocol::{
    Audience, Channel, ChannelId, ChatId, LaunchId, LinkId, MachineInfo, Notice, PageEvent,
    Subject, TerminalId, TerminalInfo, UserId,
};

use super::Reporter;
use super::whole_lists::List;
use crate::access;
use crate::news::Topic;
use crate::web::{App, assets};

pub struct Changes<'a> {
    app: &'a App,
    caller: &'a Caller,
    known: Known,
    events: Vec<PageEvent>,
}

/// What the page has been told.
#[derive(Default)]
struct Known {
    terminals: HashMap<TerminalId, TerminalInfo>,
    last_used_id: Option<TerminalId>,
    counts: BTreeMap<UserId, usize>,
    /// With no members.
    channels: HashMap<ChannelId, Channel>,
    /// Of the restricted ones.
    members: HashMap<ChannelId, HashSet<UserId>>,
    link_ids: HashSet<LinkId>,
    launch_ids: Vec<LaunchId>,
    machines: Vec<MachineInfo>,
    notices: Vec<Notice>,
    chats: HashMap<ChatId, ChatInfo>,
}

/// Makes `known` hold `current`, or nothing. Returns whether that changed it.
fn note<Id: Clone + Eq + Hash, Value: Clone + PartialEq>(
    known: &mut HashMap<Id, Value>,
    id: &Id,
    current: Option<&Value>,
) -> bool {
    let before = match current {
        Some(value) => known.insert(id.clone(), value.clone()),
        None => known.remove(id),
    };
    before.as_ref() != current
}

impl<'a> Changes<'a> {
    pub fn new(app: &'a App, caller: &'a Caller) -> Self {
        let build = PageEvent::Build {
            build: assets::BUILD.into(),
        };
        Self {
            app,
            caller,
            known: Known::default(),
            events: vec![build],
        }
    }

    fn start_afresh(&mut self) {
        self.known = Known {
            counts: std::mem::take(&mut self.known.counts),
            machines: std::mem::take(&mut self.known.machines),
            notices: std::mem::take(&mut self.known.notices),
            ..Known::default()
        };
        for list in List::ALL {
            let event = list.read(self.app, self.caller);
            self.known.learn(event.clone());
            self.events.push(event);
        }
        self.machines();
        self.notices();
        self.appearance();
        self.reach();
        if self.is_admin() && !self.counts() {
            self.events.push(PageEvent::TerminalCounts {
                counts: BTreeMap::new(),
            });
        }
    }

    fn is_admin(&self) -> bool {
        self.app.roster.directory().is_admin(&self.caller.user_id)
    }

    /// Anything may have come into view or gone out of it.
    fn rights(&mut self) {
        let channel_ids: Vec<_> = self
            .app
            .roster
            .directory()
            .channels()
            .map(|row| row.id.clone())
            .collect();
        channel_ids.iter().for_each(|id| self.channel(id));
        let visible = self.app.terminals.all_visible(&self.caller.user_id);
        let visible_ids = visible.iter().map(|(entry, _)| entry.id.clone());
        let terminal_ids: IndexSet<_> = visible_ids
            .chain(self.known.terminals.keys().cloned())
            .collect();
        terminal_ids.iter().for_each(|id| self.terminal(id));
        self.links();
        self.counts();
        self.notices();
    }

    fn terminal(&mut self, id: &TerminalId) {
        let visible = self.app.terminals.visible(&self.caller.user_id, id);
        let current = visible.map(|(entry, right)| entry.info_for(&self.caller.user_id, right));
        if note(&mut self.known.terminals, id, current.as_ref()) {
            self.events.push(match current {
                Some(terminal) => PageEvent::Terminal { terminal },
                None => PageEvent::TerminalRemoved {
                    terminal_id: id.clone(),
                },
            });
        }
    }

    fn last_used(&mut self) {
        let terminal_id = self.app.terminals.last_used_id(&self.caller.user_id);
        if self.known.last_used_id != terminal_id {
            self.known.last_used_id.clone_from(&terminal_id);
            self.events.push(PageEvent::LastUsed { terminal_id });
        }
    }

    /// Returns whether there was anything to tell.
    fn counts(&mut self) -> bool {
        if !self.is_admin() {
            return false;
        }
        let before = std::mem::replace(&mut self.known.counts, self.app.terminals.running());
        let current = &self.known.counts;
        let changed = before
            .keys()
            .chain(current.keys())
            .filter(|id| before.get(id) != current.get(id));
        let counts: BTreeMap<_, _> = changed
            .map(|id| (id.clone(), current.get(id).copied().unwrap_or(0)))
            .collect();
        let is_news = !counts.is_empty();
        self.events
            .extend(is_news.then_some(PageEvent::TerminalCounts { counts }));
        is_news
    }

    fn user(&mut self, id: &UserId) {
        let user = self
            .app
            .roster
            .directory()
            .person(id)
            .map(|person| person.user.clone());
        self.events
            .extend(user.map(|user| PageEvent::User { user }));
    }

    fn channel(&mut self, id: &ChannelId) {
        self.outline(id);
        let Some(known) = self.known.members.get_mut(id) else {
            return;
        };
        let before = std::mem::replace(
            known,
            self.app.channels.member_ids(id).into_iter().collect(),
        );
        self.events.extend(
            before
                .symmetric_difference(known)
                .map(|user_id| PageEvent::Member {
                    channel_id: id.clone(),
                    user_id: user_id.clone(),
                    is_member: known.contains(user_id),
                }),
        );
    }

    /// All of a channel but its members, unless it is new to the page.
    fn outline(&mut self, id: &ChannelId) {
        let was_known = self.known.channels.contains_key(id);
        let current = self.app.channels.outline(&self.caller.user_id, id);
        if !note(&mut self.known.channels, id, current.as_ref()) {
            return;
        }
        let channel_id = id.clone();
        self.events.push(match current {
            Some(Channel {
                name,
                can_manage,
                last_number,
                read_number,
                standing,
                ..
            }) if was_known => PageEvent::ChannelChanged {
                channel_id,
                name,
                can_manage,
                last_number,
                read_number,
                standing,
            },
            Some(mut channel) => {
                if channel.audience == Audience::Restricted {
                    channel.member_ids = self.app.channels.member_ids(id);
                    self.known
                        .members
                        .insert(channel_id, channel.member_ids.iter().cloned().collect());
                }
                PageEvent::Channel { channel }
            }
            None => {
                self.known.members.remove(id);
                PageEvent::ChannelRemoved { channel_id }
            }
        });
    }

    fn devices(&mut self) {
        let devices = self.app.roster.directory().devices_of(self.caller);
        self.events.push(PageEvent::Devices { devices });
    }

    fn links(&mut self) {
        let current = self.app.roster.directory().link_ids_for(self.caller);
        let before = std::mem::replace(&mut self.known.link_ids, current.into_iter().collect());
        let current = &self.known.link_ids;
        self.events.extend(
            before
                .symmetric_difference(current)
                .map(|link_id| PageEvent::Link {
                    link_id: link_id.clone(),
                    is_live: current.contains(link_id),
                }),
        );
    }

    fn launches(&mut self) {
        let launch_ids = self.app.toolbox.launches.pending_ids(&self.caller.user_id);
        if self.known.launch_ids != launch_ids {
            self.known.launch_ids.clone_from(&launch_ids);
            self.events.push(PageEvent::Launches { launch_ids });
        }
    }

    fn machines(&mut self) {
        let machines = self.app.machines.list(self.caller).machines;
        if self.known.machines != machines {
            self.known.machines.clone_from(&machines);
            self.events.push(PageEvent::Machines { machines });
        }
    }

    /// A terminal's own is part of its record.
    fn notices(&mut self) {
        let user_id = &self.caller.user_id;
        let is_member = |id: &ChannelId| {
            access::to_channel(&self.app.roster.directory(), user_id, id).is_some()
        };
        let mut notices = self.app.notices.all_shown(user_id);
        notices.retain(|notice| match &notice.subject {
            Subject::Terminal(_) => false,
            Subject::Chat(id) => {
                self.app.chats.index.find(user_id, id).is_some() || is_member(&id.as_channel())
            }
            Subject::Channel(id) => is_member(id),
        });
        if self.known.notices != notices {
            self.known.notices.clone_from(&notices);
            self.events.push(PageEvent::Notices { notices });
        }
    }

    fn appearance(&mut self) {
        let appearance = self.app.roster.directory().appearance(&self.caller.user_id);
        self.events.push(PageEvent::Appearance(appearance));
    }

    fn reach(&mut self) {
        self.events
            .push(PageEvent::Reach(self.app.reach.describe()));
    }

    fn chat(&mut self, id: &ChatId) {
        let current = self.app.chats.index.find(&self.caller.user_id, id);
        if note(&mut self.known.chats, id, current.as_ref()) {
            self.events.push(match current {
                Some(chat) => PageEvent::ChatListed { chat },
                None => PageEvent::ChatRemoved {
                    chat_id: id.clone(),
                },
            });
        }
    }
}

impl Reporter for Changes<'_> {
    fn report(&mut self, topics: &IndexSet<Topic>) -> Vec<PageEvent> {
        if topics.contains(&Topic::Everything) {
            self.start_afresh();
            return std::mem::take(&mut self.events);
        }
        for topic in topics {
            match topic {
                Topic::Rights => self.rights(),
                Topic::Terminal(id) => self.terminal(id),
                Topic::TerminalCounts => _ = self.counts(),
                Topic::User(id) => self.user(id),
                Topic::Channel(id) => self.channel(id),
                Topic::Position(id) => self.outline(id),
                Topic::Devices => self.devices(),
                Topic::Links => self.links(),
                Topic::Machines => self.machines(),
                Topic::Notices => self.notices(),
                Topic::Appearance => self.appearance(),
                Topic::Reach => self.reach(),
                Topic::Chat(id) => self.chat(id),
                Topic::LastUsed | Topic::Launches | Topic::Everything => {}
            }
        }
        // These follow from other changes too, and cost next to nothing.
        self.last_used();
        self.launches();
        std::mem::take(&mut self.events)
    }
}

impl Known {
    fn learn(&mut self, list: PageEvent) {
        match list {
            PageEvent::Terminals(list) => {
                self.terminals = list
                    .terminals
                    .into_iter()
                    .map(|info| (info.id.clone(), info))
                    .collect();
                self.last_used_id = list.last_used_id;
            }
            PageEvent::Team(team) => {
                for mut channel in team.channels {
                    let member_ids = std::mem::take(&mut channel.member_ids);
                    if channel.audience == Audience::Restricted {
                        self.members
                            .insert(channel.id.clone(), member_ids.into_iter().collect());
                    }
                    self.channels.insert(channel.id.clone(), channel);
                }
                self.link_ids = team.link_ids.into_iter().collect();
            }
            PageEvent::Launches { launch_ids } => self.launch_ids = launch_ids,
            PageEvent::Chats { chats } => {
                self.chats = chats
                    .into_iter()
                    .map(|chat| (chat.id.clone(), chat))
                    .collect()
            }
            _ => {}
        }
    }
}
