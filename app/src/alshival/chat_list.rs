//! The list of private chats.

use icondata_lu::LuMessageCircle;
use leptos::prelude::*;
use protocol::Subject;
use protocol::chat::{ChatInfo, Phase};

use super::{Alshival, title};
use crate::context::PageContext;
use crate::ui::{Icon, MarkView};

#[component]
pub fn ChatList() -> impl IntoView {
    let feed = expect_context::<PageContext>().feed;
    let app = expect_context::<Alshival>();
    let item = move |initial: ChatInfo| {
        let id = StoredValue::new(initial.id);
        let is_own = move |chat: &ChatInfo| chat.id == *id.read_value();
        let chat = Memo::new(move |_| feed.chats.read().iter().find(|chat| is_own(chat)).cloned());
        let is_shown = move || {
            app.chat
                .read()
                .as_ref()
                .is_some_and(is_own)
                .then_some("true")
        };
        let mark = move || match chat.get()?.phase {
            Phase::Idle => {
                let mark = feed.mark(|subject| *subject == Subject::Chat(id.get_value()));
                Some(view! { <MarkView mark work="Answer" /> }.into_any())
            }
            Phase::Asking => Some(
                view! { <span class="badge" role="img" aria-label="Needs your answer"></span> }
                    .into_any(),
            ),
            _ => Some(
                view! { <span class="spinner" role="img" aria-label="Working"></span> }.into_any(),
            ),
        };
        view! {
            <button type="button" class="list-item" title=move || title(chat.get()) aria-current=is_shown on:click=move |_| app.choose(id.get_value())>
                <Icon icon=LuMessageCircle />
                <span class="list-text"><span>{move || title(chat.get())}</span></span>
                {mark}
            </button>
        }
    };
    view! {
        <nav class="drawer-list" aria-label="Chats">
            <h3>"Chats"</h3>
            <For each=move || feed.chats.get() key=|chat| chat.id.clone() children=item />
            <Show when=move || feed.chats.read().is_empty()><p class="hint">"None yet. Only you see your chats."</p></Show>
        </nav>
    }
}
