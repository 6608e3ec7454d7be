//! One private chat's rows.

use icondata_lu::LuBot;
use leptos::html;
use leptos::prelude::*;
use protocol::ChatId;

use super::{Activity, Alshival, Live, RowView};
use crate::ui::Icon;
use crate::ui::task::spawn_owned;
use api::alshival::chats;

#[component]
pub fn Conversation(id: ChatId) -> impl IntoView {
    let live = Live::follow(id);
    let scroller = NodeRef::<html::Div>::new();
    let is_empty = move || live.chat.is_loaded.get() && live.shown.read().is_empty();
    let sent = expect_context::<Alshival>().sent;
    // The scroller is reversed, so 0 is its end.
    Effect::new(move || {
        sent.track();
        scroller
            .get()
            .inspect(|scroller| scroller.set_scroll_top(0));
    });
    view! {
        <Show when=is_empty><Welcome /></Show>
        <div class="messages" role="log" aria-label="Conversation" tabindex="0" hidden=is_empty node_ref=scroller>
            <div class="message-list">
                <For each=move || live.shown.get() key=|(id, _)| id.clone() let:((id, _))><RowView live id /></For>
            </div>
        </div>
        <Activity live />
    }
}

#[component]
pub fn Welcome() -> impl IntoView {
    let problem = RwSignal::new(None);
    spawn_owned(async move {
        problem.set(chats::list().await.ok().and_then(|list| list.agent_problem))
    });
    view! {
        <div class="empty-state welcome" tabindex="0">
            <Icon icon=LuBot />
            <h2>"Ask about your terminals"</h2>
            <p>"Run something, then ask “why did that fail?”. Alshival sees the terminals you last used, and types only when you ask it to."</p>
            <p>"Start with "<code>"!"</code>" to run a command here and show it the result."</p>
            {move || problem.get().map(|text| view! { <p class="problem" role="status">{super::rows::with_code(&text)}</p> })}
        </div>
    }
}
