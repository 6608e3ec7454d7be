//! The chat on screen, which the server gets only once there is something to keep.

use std::rc::Rc;

use futures::lock::Mutex;
use leptos::prelude::*;
use protocol::chat::{ChatInfo, Offers, Setting, Usage};
use protocol::{AgentMode, ChatId, TerminalId};

use super::errands::Errands;
use crate::context::{PageContext, stored};
use crate::net::{insist, new_request_id};
use api::CallError;
use api::alshival::setup;

/// The app's state, provided as context.
#[derive(Clone, Copy)]
pub struct Alshival {
    page: PageContext,
    /// `None` until one is first chosen. A chat that is not in the list is a new one.
    pub chosen_id: RwSignal<Option<ChatId>>,
    /// `None` for a new chat.
    pub chat: Memo<Option<ChatInfo>>,
    new: StoredValue<Rc<Mutex<NewChat>>, LocalStorage>,
    /// Those of the chat on screen.
    pub offers: RwSignal<Option<Offers>>,
    pub usage: RwSignal<Option<Usage>>,
    pub errands: Errands,
    pub shows_drawer: RwSignal<bool>,
    pub shows_settings: RwSignal<bool>,
    /// Notified when this page has sent something.
    pub sent: Trigger,
}

/// All that is done in quick succession with a new chat shares the one.
#[derive(Default)]
struct NewChat {
    request_id: Option<String>,
    id: Option<ChatId>,
}

impl Alshival {
    pub fn new(page: PageContext) -> Self {
        let chosen_id =
            stored::<Option<ChatId>>(&format!("chat.{}", page.signed_in.read_value().user.id));
        let chat = Memo::new(move |_| {
            let chosen = chosen_id.read();
            let chats = page.feed.chats.read();
            let is_chosen = |chat: &&ChatInfo| chosen.as_ref().is_none_or(|id| *id == chat.id);
            chats.iter().find(is_chosen).cloned()
        });
        Self {
            page,
            chosen_id,
            chat,
            new: StoredValue::new_local(Rc::default()),
            offers: RwSignal::default(),
            usage: RwSignal::default(),
            errands: Errands::new(),
            shows_drawer: RwSignal::new(false),
            shows_settings: RwSignal::new(false),
            sent: Trigger::new(),
        }
    }

    pub fn choose(self, id: ChatId) {
        self.new.set_value(Rc::default());
        self.chosen_id.set(Some(id));
        self.shows_drawer.set(false);
    }

    pub fn id(self) -> Option<ChatId> {
        self.chat.read().as_ref().map(|chat| chat.id.clone())
    }

    /// The chat's, or what a new one would get: that of the terminal last used.
    pub fn setting(self) -> Setting {
        if let Some(chat) = self.chat.get() {
            return chat.setting;
        }
        let list = self.page.feed.terminals.read();
        let last_id = self.last_used_id();
        let mut terminals = list.iter().flat_map(|list| &list.terminals);
        let Some(last) =
            terminals.find(|info| Some(&info.id) == last_id.as_ref() && !info.view_only)
        else {
            return Setting::default();
        };
        let machine_id = last.machine.as_ref().map(|machine| machine.id.clone());
        let is_own = |id: &_| {
            self.page
                .feed
                .machines
                .read()
                .iter()
                .any(|own| own.id == *id)
        };
        if !machine_id.as_ref().is_none_or(is_own) {
            return Setting::default();
        }
        Setting {
            cwd: last
                .activity
                .cwd
                .clone()
                .filter(|_| last.agent_mode == AgentMode::Shared),
            machine_id,
            agent: None,
        }
    }

    fn last_used_id(self) -> Option<TerminalId> {
        self.page
            .feed
            .terminals
            .read()
            .as_ref()?
            .last_used_id
            .clone()
    }

    /// The id of the chat that is on screen now, once the server has it.
    pub fn have_chat(self) -> impl Future<Output = Result<ChatId, CallError>> {
        let known = untrack(|| self.id());
        let create = self.create(None);
        async move {
            match known {
                Some(id) => Ok(id),
                None => create.await,
            }
        }
    }

    /// Makes the new chat, unless that has been done, and shows it if the person is still there.
    pub fn create(
        self,
        setting: Option<Setting>,
    ) -> impl Future<Output = Result<ChatId, CallError>> {
        let shared = self.new.try_get_value().unwrap_or_default();
        let cwd_of = untrack(|| self.last_used_id()).filter(|_| setting.is_none());
        let Setting {
            cwd,
            machine_id,
            agent,
        } = setting.unwrap_or_default();
        let PageContext { feed, drafts, .. } = self.page;
        let is_listed = move |id: &ChatId| {
            feed.chats
                .read_untracked()
                .iter()
                .any(|chat| chat.id == *id)
        };
        async move {
            let mut new = shared.lock().await;
            if let Some(id) = new.id.clone() {
                if is_listed(&id) {
                    return Ok(id);
                }
                *new = NewChat::default();
            }
            let is_on_screen = || {
                self.new
                    .try_get_value()
                    .is_some_and(|now| Rc::ptr_eq(&now, &shared))
            };
            if is_on_screen() {
                self.chosen_id.set(Some(ChatId::default()));
            }
            let create = |request_id| {
                setup::create(
                    cwd.clone(),
                    machine_id.clone(),
                    agent.clone(),
                    cwd_of.clone(),
                    request_id,
                )
            };
            let chat = insist(new.request_id.get_or_insert_with(new_request_id), create).await?;
            let id = new.id.insert(chat.id.clone()).clone();
            if !is_listed(&id) {
                feed.chats.write().insert(0, chat);
            }
            if is_on_screen() {
                drafts.write().rename("", id.as_str());
                self.chosen_id.set(Some(id.clone()));
            }
            Ok(id)
        }
    }
}
