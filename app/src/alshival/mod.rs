//! The Alshival app, and the parts of it that Team Chat shows too.

mod activity;
mod answer;
mod bar;
mod chat_list;
mod composer;
mod connect;
mod conversation;
mod current;
mod errands;
mod going_along;
mod images;
mod live;
mod rows;
mod settings;
mod suggesting;

use icondata_lu::{LuMenu, LuSquarePen, LuTrash2};
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::chat::ChatInfo;
use protocol::{ChatId, Subject};

use crate::context::{App, PageContext, TitleBar};
use crate::ui::{IconButton, Question, Sheet, carries_files};
pub use activity::Activity;
pub use answer::Answer;
use api::alshival::chats;
use chat_list::ChatList;
pub use connect::ConnectAgent;
use current::Alshival;
pub use going_along::GoingAlong;
use images::Images;
pub use live::Live;
pub use rows::RowView;

/// Below this many pixels of width, the chats move to a drawer.
const NARROW: f64 = 680.0;

fn title(chat: Option<ChatInfo>) -> String {
    chat.and_then(|chat| chat.title)
        .unwrap_or_else(|| "New chat".into())
}

#[component]
pub fn AlshivalApp() -> impl IntoView {
    let page = expect_context::<PageContext>();
    let PageContext {
        device,
        toasts,
        questions,
        sight,
        ..
    } = page;
    let app = Alshival::new(page);
    let Alshival {
        chat, chosen_id, ..
    } = app;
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
        } else {
            app.offers.set(None);
            app.usage.set(None);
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
    let images = Images::new(app, page);
    let hover = move |event: web_sys::DragEvent| {
        if carries_files(&event) {
            event.prevent_default();
            event.stop_propagation();
        }
    };
    let take_drop = move |event: web_sys::DragEvent| {
        // A terminal that is shown in the chat takes what is dropped on it.
        let files = event.data_transfer().and_then(|data| data.files());
        if let Some(files) = files.filter(|files| files.length() > 0 && !event.default_prevented())
        {
            event.prevent_default();
            images.add(&files);
        }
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
                <div class="conversation" on:dragover=hover on:drop=take_drop>
                    <Show when=move || shown_id.read().is_none()><conversation::Welcome /></Show>
                    <For each=move || shown_id.get() key=Clone::clone let:id><conversation::Conversation id /></For>
                    <composer::Composer images />
                </div>
            </div>
            <Sheet title="Alshival" open=app.shows_drawer class="sheet drawer"><ChatList /></Sheet>
            <Sheet title="Chat settings" open=app.shows_settings><settings::Settings /></Sheet>
        </div>
    }
}
