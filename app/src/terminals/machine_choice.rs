//! Opening a terminal on another machine.

use icondata_lu::{LuChevronDown, LuServer};
use leptos::prelude::*;
use protocol::MachineInfo;

use super::Terminals;
use crate::ui::{Action, ActionItems, Menu};

impl Terminals {
    pub(super) fn machine_actions(self) -> Vec<Action> {
        let action = |MachineInfo {
                          id, name, online, ..
                      }| {
            let state = if online { "" } else { " (offline)" };
            Action::new(
                LuServer,
                format!("New terminal on {name}{state}"),
                move || self.new_tab_on(id.clone()),
            )
        };
        self.page
            .feed
            .machines
            .get()
            .into_iter()
            .map(action)
            .collect()
    }
}

/// Beside New, for someone who has added a machine.
#[component]
pub fn MachineMenu() -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    view! {
        <Show when=move || !terminals.page.feed.machines.read().is_empty()>
            <Menu icon=LuChevronDown label="New on a machine">
                <ActionItems groups=vec![untrack(|| terminals.machine_actions())] />
            </Menu>
        </Show>
    }
}
