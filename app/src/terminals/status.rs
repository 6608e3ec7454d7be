//! The connection's state in the toolbar, and the status bar.

use icondata_lu::{LuAArrowDown, LuAArrowUp, LuRefreshCw};
use leptos::prelude::*;
use model::preferences::TextSize;

use super::Terminals;
use super::alshival::{HelperLine, PauseButton};
use super::label::MachineName;
use super::team_list::audience;
use crate::context::{App, PageContext};
use crate::net::State;
use crate::ui::{IconButton, keep_focus};

impl Terminals {
    /// The active pane's, or with none, the page's.
    fn connection_state(self) -> State {
        let state = self
            .active()
            .map_or(self.page.feed.connection.state, |pane| {
                pane.connection.state
            });
        match state.get() {
            // While a new terminal is awaited, keys do not go to the one on screen.
            State::Connected if self.keyboard.is_awaiting.get() => State::Connecting,
            state => state,
        }
    }

    fn is_offline(self) -> bool {
        self.active()
            .is_some_and(|pane| pane.offline_machine().is_some())
    }
}

#[component]
pub fn ConnectionState() -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let label = Memo::new(move |_| match terminals.connection_state() {
        State::Reconnecting if terminals.is_offline() => "Offline",
        State::Connecting => "Connecting",
        State::Connected => "Connected",
        State::Reconnecting => "Reconnecting",
        State::Stopped => "Disconnected",
    });
    view! { <span class="connection" role="status" data-state=label title=label><span>{label}</span></span> }
}

#[component]
pub fn ReconnectButton() -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    view! {
        <Show when=move || terminals.connection_state() == State::Reconnecting && !terminals.is_offline()>
            <IconButton icon=LuRefreshCw label="Reconnect" labelled=true on:mousedown=keep_focus on:click=move |_| terminals.page.device.wake.notify() />
        </Show>
    }
}

/// It shares a row with the dock, and describes the active pane.
#[component]
pub fn StatusBar() -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let info = terminals.active_info();
    let folder = move || info.get()?.activity.cwd;
    let grid = move || {
        let grid = terminals.active()?.grid.get();
        Some(format!("{} × {}", grid.cols(), grid.rows()))
    };
    let is_overwriting = Memo::new(move |_| terminals.active()?.is_overwriting());
    let mode = move || {
        is_overwriting
            .get()
            .map(|is_overwriting| if is_overwriting { "OVR" } else { "INS" })
    };
    view! {
        <div class="status-bar" role="group" aria-label="Status">
            <Show when=move || terminals.page.windows.is_shown(App::Terminal) && info.read().is_some()>
                <span class="status-folder"><bdi>{folder}</bdi></span>
                <MachineName id=terminals.active_id />
                <span class="edit-mode" title="The Insert key switches between inserting and overwriting">{mode}</span>
                <span class="status-grid" title="Columns and rows">{grid}</span>
                <span class="status-audience">{move || info.get().map(|info| audience(terminals.page.feed, &info))}</span>
                <HelperLine />
                <PauseButton />
            </Show>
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
