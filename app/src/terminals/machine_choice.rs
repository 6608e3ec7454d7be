//! Opening a terminal on another machine.

use icondata_lu::{LuChevronDown, LuServer};
use leptos::prelude::*;
use protocol::MachineInfo;

use super::Terminals;
use crate::ui::{Icon, Menu, MenuItem};

fn label(machine: &MachineInfo) -> String {
    let state = if machine.online { "" } else { " (offline)" };
    format!("New terminal on {}{state}", machine.name)
}

/// Beside New, for someone who has added a machine.
#[component]
pub fn MachineMenu() -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let machines = terminals.page.feed.machines;
    view! {
        <Show when=move || !machines.read().is_empty()>
            <Menu icon=LuChevronDown label="New on a machine">
                <For each=move || machines.get() key=|machine| (machine.id.clone(), machine.online) let:machine>
                    <MenuItem icon=LuServer label=label(&machine) on:click=move |_| terminals.new_tab_on(machine.id.clone()) />
                </For>
            </Menu>
        </Show>
    }
}

/// The same, as items of the drawer.
#[component]
pub fn MachineItems() -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let item = move |machine: MachineInfo| {
        let label = label(&machine);
        view! {
            <button type="button" class="list-item" on:click=move |_| terminals.new_tab_on(machine.id.clone())><Icon icon=LuServer />{label}</button>
        }
    };
    view! { <For each=move || terminals.page.feed.machines.get() key=|machine| (machine.id.clone(), machine.online) children=item /> }
}
