//! All that needs the person: one list, the count in the title, and the ways of calling them.

mod announcing;
mod list;
mod looking;
mod push;
mod settings;

use std::cmp::Reverse;

use leptos::prelude::*;
use model::marks::Mark;
use protocol::{Attention, Subject};

use crate::context::{App, PageContext};
use crate::terminals::Terminals;
pub use list::{NeedList, NeedsYou};
use push::Push;
pub use settings::NotificationSettings;

#[derive(Clone, PartialEq)]
struct Need {
    subject: Subject,
    title: String,
    attention: Attention,
}

/// Provided as context.
#[derive(Clone, Copy)]
pub struct Needs {
    page: PageContext,
    terminals: Terminals,
    /// The most pressing first.
    all: Memo<Vec<Need>>,
    push: Push,
}

impl Needs {
    pub fn new(page: PageContext, terminals: Terminals) -> Self {
        let needs = Self {
            page,
            terminals,
            all: Memo::new(move |_| gather(page)),
            push: Push::new(page),
        };
        looking::report(page);
        needs.announce();
        needs.follow_link();
        needs
    }

    /// For its button in the dock.
    pub fn mark(self, app: App) -> Option<Mark> {
        let feed = self.page.feed;
        match app {
            App::Terminal => {
                let open = self.terminals.arrangement.read().panes();
                let ids =
                    feed.terminal_ids(|info| info.attention.is_some() || open.contains(&info.id));
                // While the app is in sight, its tabs say which are at work.
                self.terminals.mark(&ids).filter(|mark| {
                    *mark > Mark::Working(Some(100)) || !self.page.windows.in_sight().contains(&app)
                })
            }
            App::TeamChat => feed.mark(|subject| feed.channel_of(subject).is_some()),
            App::Alshival => {
                let phases: Vec<_> = feed.chats.read().iter().map(|chat| chat.phase).collect();
                let asking = phases
                    .contains(&protocol::chat::Phase::Asking)
                    .then_some(Mark::NeedsYou);
                let working = phases
                    .iter()
                    .any(|phase| *phase != protocol::chat::Phase::Idle)
                    .then_some(Mark::Working(None));
                feed.mark(|subject| feed.channel_of(subject).is_none())
                    .max(asking)
                    .max(working)
            }
        }
    }

    /// Brings up the app that a terminal, chat or channel belongs to, showing it.
    pub fn open(self, subject: Subject) {
        let PageContext {
            feed,
            windows,
            sight,
            toasts,
            ..
        } = self.page;
        match (&subject, feed.channel_of(&subject)) {
            (Subject::Terminal(id), _) if self.terminals.info(id).is_some() => {
                self.terminals.open(id)
            }
            (Subject::Chat(id), None) if feed.chats.read().iter().any(|chat| chat.id == *id) => {
                windows.show(App::Alshival);
                sight.wanted.set(Some(subject));
            }
            (_, Some(channel)) => {
                windows.show(App::TeamChat);
                sight.wanted.set(Some(Subject::Channel(channel.id)));
            }
            _ => toasts.warn("That has ended, or is not yours to see."),
        }
    }

    /// A notification's tap comes as the page's address, or as a message to a page that is open.
    fn follow_link(self) {
        let linked = window()
            .location()
            .pathname()
            .ok()
            .and_then(|path| Subject::at(&path));
        // The Terminal app follows a link of its own.
        let tapped =
            RwSignal::new(linked.filter(|subject| !matches!(subject, Subject::Terminal(_))));
        if tapped.read_untracked().is_some() {
            let _ = window().history().and_then(|history| {
                history.replace_state_with_url(&Default::default(), "", Some("/"))
            });
        }
        push::on_tap(move |path| tapped.set(Subject::at(&path)));
        Effect::new(move || {
            if let Some(subject) = tapped.get().filter(|_| self.page.feed.is_current.get()) {
                tapped.set(None);
                crate::ui::close_dialogs();
                untrack(|| self.open(subject));
            }
        });
    }
}

fn gather(page: PageContext) -> Vec<Need> {
    let feed = page.feed;
    let list = feed.terminals.read();
    let terminals = list
        .iter()
        .flat_map(|list| &list.terminals)
        .filter_map(|info| {
            let attention = info.attention.clone()?;
            Some(Need {
                subject: Subject::Terminal(info.id.clone()),
                title: info.title.clone(),
                attention,
            })
        });
    let others = feed.notices.get().into_iter().map(|notice| {
        let chat_title = || {
            feed.chats
                .read()
                .iter()
                .find(|chat| Subject::Chat(chat.id.clone()) == notice.subject)?
                .title
                .clone()
        };
        let title = feed
            .channel_of(&notice.subject)
            .map(|channel| channel.name)
            .or_else(chat_title);
        Need {
            title: title.unwrap_or_else(|| "Alshival".into()),
            subject: notice.subject,
            attention: notice.attention,
        }
    });
    let mut needs: Vec<_> = terminals
        .chain(others)
        .filter(|_| feed.refusal.read().is_none())
        .collect();
    needs.sort_by_key(|need| Reverse(Mark::from(&need.attention)));
    needs
}
