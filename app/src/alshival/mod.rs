//! The Alshival app, and the parts of it that Team Chat shows too.

mod activity;
mod chat_list;
mod composer;
mod connect;
mod conversation;
mod going_along;
mod live;
mod rows;

use icondata_lu::{LuMenu, LuSquarePen, LuTrash2};
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::chat::ChatInfo;
use protocol::{ChatId, Subject};

use crate::context::{App, PageContext, TitleBar, stored};
use crate::ui::{IconButton, Question, Sheet};
pub use activity::Activity;
use api::alshival::chats;
use chat_list::ChatList;
pub use connect::ConnectAgent;
pub use going_along::GoingAlong;
pub use live::Live;
pub use rows::RowView;

/// Below this many pixels of width, the chats move to a drawer.
const NARROW: f64 = 680.0;

/// The app's state, provided as context.
#[derive(Clone, Copy)]
struct Alshival {
    /// `None` until one is first chosen. A chat that is not in the list is a new one.
    chosen_id: RwSignal<Option<ChatId>>,
    /// `None` for a new chat, which the server gets with its first message.
    chat: Memo<Option<ChatInfo>>,
    /// The id that the new chat was then given.
    new_id: StoredValue<Option<ChatId>>,
    shows_drawer: RwSignal<bool>,
    /// Notified when this page has sent something.
    sent: Trigger,
}

impl Alshival {
    fn choose(self, id: ChatId) {
        self.new_id.set_value(None);
        self.chosen_id.set(Some(id));
        self.shows_drawer.set(false);
    }
}

fn title(chat: Option<ChatInfo>) -> String {
    chat.and_then(|chat| chat.title)
        .unwrap_or_else(|| "New chat".into())
}

#[component]
pub fn AlshivalApp() -> impl IntoView {
    let PageContext {
        feed,
        device,
        toasts,
        questions,
        signed_in,
        sight,
        ..
    } = expect_context();
    let chosen_id = stored::<Option<ChatId>>(&format!("chat.{}", signed_in.read_value().user.id));
    let chat = Memo::new(move |_| {
        let chosen = chosen_id.read();
        feed.chats
            .read()
            .iter()
            .find(|chat| chosen.as_ref().is_none_or(|id| *id == chat.id))
            .cloned()
    });
    let app = Alshival {
        chosen_id,
        chat,
        new_id: StoredValue::default(),
        shows_drawer: RwSignal::new(false),
        sent: Trigger::new(),
    };
    provide_context(app);
    let shown_id = Memo::new(move |_| chat.get().map(|chat| chat.id));
    sight.follow(App::Alshival, move || {
        Vec::from_iter(shown_id.get().map(Subject::Chat))
    });
    sight.serve(move |subject| match subject {
        Subject::Chat(id) => {
            app.choose(id);
            true
        }
        _ => false,
    });
    // A new browser opens the latest chat, and then stays with it.
    Effect::new(move || {
        if let Some(id) = shown_id.get() {
            chosen_id.maybe_update(|chosen| chosen.replace(id).is_none());
        }
    });

    let delete = move |_| {
        let Some(chat) = chat.get() else { return };
        let question = Question {
            title: "Delete this chat?".into(),
            detail:
                "Its messages and command output go too, and its agent and running command stop."
                    .into(),
            quote: chat.title,
            action: "Delete",
            is_destructive: true,
            ..Question::default()
        };
        spawn_local(async move {
            if questions.confirm(question).await {
                toasts.report(chats::delete(chat.id).await);
            }
        });
    };
    let root = NodeRef::<html::Div>::new();
    let is_narrow = device.is_narrow(root, NARROW);
    view! {
        <div class="chat-app alshival-app" class:is-narrow=is_narrow node_ref=root>
            <TitleBar app=App::Alshival>
                <Show when=move || is_narrow.get()>
                    <IconButton icon=LuMenu label="Chats menu" on:click=move |_| app.shows_drawer.set(true) />
                </Show>
                <h2 class="channel-heading"><span>{move || title(chat.get())}</span></h2>
                <span class="spacer"></span>
                <Show when=move || shown_id.read().is_some()><IconButton icon=LuTrash2 label="Delete chat" on:click=delete /></Show>
                <IconButton icon=LuSquarePen label="New chat" labelled=true on:click=move |_| app.choose(ChatId::default()) />
            </TitleBar>
            <div class="chat-body">
                <Show when=move || !is_narrow.get()><div class="chat-sidebar"><ChatList /></div></Show>
                <div class="conversation">
                    <Show when=move || shown_id.read().is_none()><conversation::Welcome /></Show>
                    <For each=move || shown_id.get() key=Clone::clone let:id><conversation::Conversation id /></For>
                    <composer::Composer />
                </div>
            </div>
            <Sheet title="Alshival" open=app.shows_drawer class="sheet drawer"><ChatList /></Sheet>
        </div>
    }
}
