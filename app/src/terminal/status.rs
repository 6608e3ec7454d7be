//! The connection's state in the toolbar, and the status bar.

use icondata_lu::{LuAArrowDown, LuAArrowUp, LuRefreshCw};
use leptos::prelude::*;
use model::preferences::TextSize;

use super::Sessions;
use super::alshival::HelperLine;
use super::team_list::audience;
use crate::desktop::Desktop;
use crate::net::State;
use crate::ui::{IconButton, keep_focus};

#[component]
pub fn ConnectionState() -> impl IntoView {
    let (desktop, sessions) = (expect_context::<Desktop>(), expect_context::<Sessions>());
    let state = Memo::new(move |_| {
        // While a new terminal is awaited, keys do not go to the one on screen.
        match sessions.active().map_or(desktop.feed.connection, |pane| pane.connection).state.get()
        {
            State::Connected if sessions.keyboard.is_awaiting.get() => State::Connecting,
            state => state,
        }
    });
    let label = move || match state.get() {
        State::Connecting => "Connecting",
        State::Connected => "Connected",
        State::Reconnecting => "Reconnecting",
        State::Stopped => "Disconnected",
    };
    view! {
        <span class="connection" role="status" data-state=label title=label><span>{label}</span></span>
        <Show when=move || state.get() == State::Reconnecting>
            <IconButton icon=LuRefreshCw label="Reconnect" labelled=true on:mousedown=keep_focus on:click=move |_| desktop.device.wake.notify() />
        </Show>
    }
}

#[component]
pub fn StatusBar() -> impl IntoView {
    let feed = expect_context::<Desktop>().feed;
    let sessions = expect_context::<Sessions>();
    let grid = move || {
        sessions
            .active()
            .map(|pane| pane.grid.get())
            .map(|grid| format!("{} × {}", grid.cols(), grid.rows()))
    };
    view! {
        <div class="status-bar">
            <span class="status-audience">{move || sessions.active_id.get().and_then(|id| sessions.info(&id)).map(|info| audience(feed, &info))}</span>
            <span class="status-grid" title="Columns and rows">{grid}</span>
            <HelperLine />
            <TextSizeControls />
        </div>
    }
}

#[component]
pub fn TextSizeControls() -> impl IntoView {
    let preferences = expect_context::<Desktop>().preferences;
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
