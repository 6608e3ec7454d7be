//! The list of sessions that takes the place of tabs.

use icondata_lu::{LuColumns2, LuPlus, LuSquareTerminal, LuUsers};
use leptos::prelude::*;
use model::naming::{detail, name};
use model::split::Direction;
use protocol::{Scope, TerminalId, TerminalInfo};

use crate::terminals::{TeamTerminalItem, Terminals};
use crate::ui::{Action, Icon, MarkView};

#[component]
pub fn Drawer(open: RwSignal<bool>) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let query = RwSignal::new(String::new());
    let is_match = move |info: &TerminalInfo| {
        format!("{} {}", name(info), detail(info))
            .to_lowercase()
            .contains(&query.read().trim().to_lowercase())
    };
    let matching = Memo::new(move |_| {
        let mut ids = terminals.arrangement.read().panes();
        ids.retain(|id| {
            terminals
                .info(id)
                .is_some_and(|info| info.scope == Scope::Personal && is_match(&info))
        });
        ids
    });
    let team = Memo::new(move |_| {
        let open = terminals.arrangement.read().panes();
        let is_offered = |info: &TerminalInfo| {
            info.scope == Scope::Team && (info.exit_code.is_none() || open.contains(&info.id))
        };
        terminals
            .page
            .feed
            .terminal_ids(|info| is_offered(info) && is_match(info))
    });
    let on_machine = |action: Action| {
        let Action { icon, label, .. } = action.clone();
        view! { <button type="button" class="list-item" on:click=move |_| action.run()><Icon icon />{label}</button> }
    };
    view! {
        <input type="search" aria-label="Search sessions" placeholder="Search sessions" autocapitalize="off" bind:value=query />
        <div class="drawer-list" on:click=move |event| {
            if matches!(event_target::<web_sys::Element>(&event).closest("button"), Ok(Some(_))) {
                open.set(false);
            }
        }>
            <button type="button" class="list-item" on:click=move |_| terminals.new_tab()><Icon icon=LuPlus />"New terminal"</button>
            <For each=move || terminals.machine_actions() key=|action| action.label.clone() children=on_machine />
            <button type="button" class="list-item" on:click=move |_| terminals.split(Direction::Beside)>
                <Icon icon=LuColumns2 />"Add split pane"
            </button>
            <button type="button" class="list-item" on:click=move |_| terminals.new_team_terminal(None, None)>
                <Icon icon=LuUsers />"New Team Terminal"
            </button>
            <Show when=move || !matching.read().is_empty()><h3>"Private"</h3></Show>
            <For each=move || matching.get() key=Clone::clone let:id><TerminalItem id /></For>
            <Show when=move || !team.read().is_empty()><h3>"Team"</h3></Show>
            <For each=move || team.get() key=Clone::clone let:id><TeamTerminalItem id /></For>
            <Show when=move || matching.read().is_empty() && team.read().is_empty()><p class="hint">"No sessions match."</p></Show>
        </div>
    }
}

#[component]
fn TerminalItem(id: TerminalId) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let id = StoredValue::new(id);
    view! {
        <button
            type="button"
            class="list-item"
            aria-current=move || (terminals.active_id.get() == Some(id.get_value())).then_some("true")
            on:click=move |_| terminals.select(&id.get_value())
        >
            <Icon icon=LuSquareTerminal />
            <span class="list-text">
                <span>{move || terminals.info(&id.read_value()).map(|info| name(&info))}</span>
                <small>{move || terminals.info(&id.read_value()).map(|info| detail(&info))}</small>
            </span>
            <MarkView mark=Signal::derive(move || terminals.mark(&[id.get_value()])) />
        </button>
    }
}
