//! The connection's state in the toolbar, and the status bar.

use icondata_lu::{LuAArrowDown, LuAArrowUp, LuRefreshCw};
use leptos::prelude::*;
use model::preferences::TextSize;

use super::Terminals;
use super::alshival::HelperLine;
use super::team_list::audience;
use crate::context::PageContext;
use crate::net::State;
use crate::ui::{IconButton, keep_focus};

#[component]
pub fn ConnectionState() -> impl IntoView {
    let page = expect_context::<PageContext>();
    let terminals = expect_context::<Terminals>();
    let state = Memo::new(move |_| {
        // While a new terminal is awaited, keys do not go to the one on screen.
        let state = terminals
            .active()
            .map_or(page.feed.connection.state, |pane| pane.connection.state);
        match state.get() {
            State::Connected if terminals.keyboard.is_awaiting.get() => State::Connecting,
            state => state,
        }
    });
    let is_offline = Memo::new(move |_| {
        terminals
            .active()
            .is_some_and(|pane| pane.offline_machine().is_some())
    });
    let label = move || match state.get() {
        State::Reconnecting if is_offline.get() => "Offline",
        State::Connecting => "Connecting",
        State::Connected => "Connected",
        State::Reconnecting => "Reconnecting",
        State::Stopped => "Disconnected",
    };
    view! {
        <span class="connection" role="status" data-state=label title=label><span>{label}</span></span>
        <Show when=move || state.get() == State::Reconnecting && !is_offline.get()>
            <IconButton icon=LuRefreshCw label="Reconnect" labelled=true on:mousedown=keep_focus on:click=move |_| page.device.wake.notify() />
        </Show>
    }
}

#[component]
pub fn StatusBar() -> impl IntoView {
    let feed = expect_context::<PageContext>().feed;
    let terminals = expect_context::<Terminals>();
    let grid = move || {
        terminals
            .active()
            .map(|pane| pane.grid.get())
            .map(|grid| format!("{} × {}", grid.cols(), grid.rows()))
    };
    view! {
        <div class="status-bar">
            <span class="status-audience">{move || terminals.active_id.get().and_then(|id| terminals.info(&id)).map(|info| audience(feed, &info))}</span>
            <span class="status-grid" title="Columns and rows">{grid}</span>
            <HelperLine />
            <TextSizeControls />
        </div>
    }
}

#[component]
pub fn TextSizeControls() -> impl IntoView {
    let preferences = expect_context::<PageContext>().preferences;
    let size = move || preferences.read().text_size;
    let set = move |size| preferences.write().text_size = size;
    let is_last = move |steps| move || (size().step(steps) == size()).then_some("true");
    view! {
        <div class="text-size" role="group" aria-label="Text size" data-repeats on:mousedown=keep_focus>
            <IconButton icon=LuAArrowDown label="Decrease text size" attr:aria-disabled=is_last(-1) on:click=move |_| set(size().step(-1)) />
            <button type="button" class="icon-button" title="Reset text size" on:click=move |_| set(TextSize::default())>
                {move || format!("{}%", size().percent())}
            </button>
            <IconButton icon=LuAArrowUp label="Increase text size" attr:aria-disabled=is_last(1) on:click=move |_| set(size().step(1)) />
        </div>
    }
}
