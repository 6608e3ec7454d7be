//! The rail of a channel's terminals.

use icondata_lu::{LuPanelRight, LuPlus, LuSquareTerminal};
use leptos::prelude::*;
use protocol::{ChannelId, TerminalId};

use super::channel_forms::MemberList;
use crate::context::{PageContext, stored};
use crate::terminals::{TeamTerminalItem, Terminals};
use crate::ui::IconButton;

#[component]
pub fn TerminalRail(id: ChannelId) -> impl IntoView {
    let feed = expect_context::<PageContext>().feed;
    let terminals = expect_context::<Terminals>();
    let id = StoredValue::new(id);
    let is_expanded = stored::<bool>("terminal-rail");
    let [active, ended] = [false, true].map(|has_ended| {
        Memo::new(move |_| {
            feed.terminal_ids(|info| {
                info.channel_id == Some(id.get_value()) && info.exit_code.is_some() == has_ended
            })
        })
    });
    let member_ids = Signal::derive(move || {
        feed.channel(&id.read_value())
            .map(|channel| channel.member_ids)
            .unwrap_or_default()
    });
    let shortcut = move |id: TerminalId| {
        let id = StoredValue::new(id);
        let label = Signal::derive(move || format!("Join {}", terminals.title(&id.read_value())));
        view! { <IconButton icon=LuSquareTerminal label class:is-live=true on:click=move |_| terminals.open(&id.get_value()) /> }
    };
    view! {
        <aside class="terminal-rail" aria-label="Channel terminals">
            <Show when=move || is_expanded.get()>
                <div class="terminal-rail-panel drawer-list" tabindex="0">
                    <h3>"Active"</h3>
                    <For each=move || active.get() key=Clone::clone let:id><TeamTerminalItem id /></For>
                    <Show when=move || active.read().is_empty()><p class="hint">"None. The plus starts one."</p></Show>
                    <Show when=move || !ended.read().is_empty()><h3>"Ended"</h3></Show>
                    <For each=move || ended.get() key=Clone::clone let:id><TeamTerminalItem id /></For>
                    <h3>"Who can join"</h3>
                    <MemberList member_ids />
                </div>
            </Show>
            <div class="rail">
                <IconButton icon=LuPanelRight label="Terminals" attr:aria-expanded=move || is_expanded.get().to_string() on:click=move |_| *is_expanded.write() ^= true />
                <IconButton icon=LuPlus label="New channel terminal" attr:hidden=move || feed.channel(&id.read_value()).is_some_and(|channel| channel.standing.archived) on:click=move |_| terminals.new_team_terminal(None, Some(id.get_value())) />
                <Show when=move || !is_expanded.get()><For each=move || active.get() key=Clone::clone children=shortcut /></Show>
            </div>
        </aside>
    }
}
