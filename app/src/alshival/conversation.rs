//! One private chat's rows.

use icondata_lu::LuBot;
use leptos::html;
use leptos::prelude::*;
use protocol::ChatId;

use super::{Activity, Alshival, Live, RowView};
use crate::ui::Icon;
use crate::ui::task::spawn_owned;
use api::alshival::setup;

/// The browser lays out and paints each group by itself, so an answer that grows costs no more
/// below thousands of rows than below a few.
const ROWS_IN_GROUP: usize = 100;

#[component]
pub fn Conversation(id: ChatId) -> impl IntoView {
    let live = Live::follow(id);
    let scroller = NodeRef::<html::Div>::new();
    let is_empty = move || live.chat.is_loaded.get() && live.shown.read().is_empty();
    let app = expect_context::<Alshival>();
    Effect::new(move || app.offers.set(live.chat.offers.get()));
    Effect::new(move || app.usage.set(live.chat.usage.get()));
    // The scroller is reversed, so 0 is its end.
    Effect::new(move || {
        app.sent.track();
        live.last_answered.track();
        scroller
            .get()
            .inspect(|scroller| scroller.set_scroll_top(0));
    });
    view! {
        <Show when=is_empty><Welcome /></Show>
        <div class="messages" role="log" aria-label="Conversation" tabindex="0" hidden=is_empty node_ref=scroller>
            <div class="message-list">
                <For each=move || 0..live.shown.read().len().div_ceil(ROWS_IN_GROUP) key=|number| *number let:number>
                    <RowGroup live number />
                </For>
            </div>
        </div>
        <Activity live />
    }
}

#[component]
fn RowGroup(live: Live, number: usize) -> impl IntoView {
    let ids = Memo::new(move |_| {
        let shown = live.shown.read();
        let rows = shown.chunks(ROWS_IN_GROUP).nth(number).unwrap_or_default();
        rows.iter().map(|(id, _)| id.clone()).collect::<Vec<_>>()
    });
    view! {
        <div class="row-group">
            <For each=move || ids.get() key=Clone::clone let:id><RowView live id /></For>
        </div>
    }
}

#[component]
pub fn Welcome() -> impl IntoView {
    let app = expect_context::<Alshival>();
    let problem = RwSignal::new(None);
    let machine_id = Memo::new(move |_| app.setting().machine_id);
    Effect::new(move || {
        let agents = setup::agents(machine_id.get());
        spawn_owned(
            async move { problem.set(agents.await.ok().and_then(|agents| agents.problem)) },
        );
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
