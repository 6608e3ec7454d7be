//! The apps and sheets that the first prompt does not wait for.

use std::time::Duration;

use leptos::prelude::*;

use super::settings::Settings;
use crate::alshival::{AlshivalApp, ConnectAgent};
use crate::attention::NeedList;
use crate::channels::ChannelsApp;
use crate::machines::Machines;
use crate::net::State;
use crate::people::{Devices, GitIdentityForm, People};
use crate::terminals::Terminals;
use crate::ui::later::later;

/// For a shell that has just started to print its prompt.
const AFTER_CONNECTING: Duration = Duration::from_millis(150);
/// For a page that shows no terminal, or cannot reach it.
const AT_THE_LATEST: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub enum Part {
    TeamChat,
    Alshival,
    Needs(RwSignal<bool>),
    Settings,
    Machines,
    ConnectAgent,
    People,
    Devices,
    GitIdentity(RwSignal<bool>),
}

later!(desktop_parts, Part, build);

impl Part {
    pub fn view(self) -> AnyView {
        desktop_parts().on_use(self)
    }
}

fn build(part: Part) -> AnyView {
    match part {
        Part::TeamChat => view! { <ChannelsApp /> }.into_any(),
        Part::Alshival => view! { <AlshivalApp /> }.into_any(),
        Part::Needs(open) => view! { <NeedList open /> }.into_any(),
        Part::Settings => view! { <Settings /> }.into_any(),
        Part::Machines => view! { <Machines /> }.into_any(),
        Part::ConnectAgent => view! { <ConnectAgent /> }.into_any(),
        Part::People => view! { <People /> }.into_any(),
        Part::Devices => view! { <Devices /> }.into_any(),
        Part::GitIdentity(open) => view! { <GitIdentityForm open /> }.into_any(),
    }
}

/// So that nothing that is opened afterwards has to wait, or to fail on a link that has gone.
pub fn load_after_prompt(terminals: Terminals) {
    let load = || {
        desktop_parts().load();
        crate::terminals::load_later_parts();
        crate::net::keep_assets();
    };
    set_timeout(load, AT_THE_LATEST);
    Effect::new(move |was_connected: Option<bool>| {
        let is_connected = || {
            terminals
                .active()
                .is_some_and(|pane| pane.connection.state.get() == State::Connected)
        };
        was_connected == Some(true)
            || is_connected()
                .then(|| set_timeout(load, AFTER_CONNECTING))
                .is_some()
    });
}
