//! The dock.

use icondata_lu::LuSettings;
use leptos::prelude::*;
use model::window::Presence;
use protocol::Channel;

use super::settings::Settings;
use crate::alshival::ConnectAgent;
use crate::attention::{NeedList, Needs, NeedsYou};
use crate::channels::Unread;
use crate::context::{App, PageContext};
use crate::machines::Machines;
use crate::people::{Devices, People};
use crate::rooms::OpenMicrophone;
use crate::ui::{Icon, MarkView, Sheet};

#[component]
pub fn Dock() -> impl IntoView {
    let PageContext {
        windows,
        feed,
        shows_people,
        ..
    } = expect_context();
    let shows_settings = RwSignal::new(false);
    let shows_needs = RwSignal::new(false);
    let shows_devices = RwSignal::new(false);
    let shows_machines = RwSignal::new(false);
    let shows_agents = RwSignal::new(false);
    let unread = Signal::derive(move || {
        feed.team
            .read()
            .channels
            .iter()
            .map(Channel::unread)
            .sum::<u32>()
    });
    let needs = expect_context::<Needs>();
    let launcher = move |app: App| {
        view! {
            <button
                type="button"
                id=app.dock_button_id()
                class="dock-item"
                class:is-running=move || windows.get(app).presence != Presence::Closed
                aria-current=move || (windows.front() == Some(app)).then_some("true")
                on:click=move |_| windows.show(app)
            >
                <Icon icon=app.icon() />
                <span>{app.name()}</span>
                {(app == App::TeamChat).then(|| view! { <Unread count=unread /> })}
                <MarkView mark=Signal::derive(move || needs.mark(app)) work=if app == App::Terminal { "Command" } else { "Answer" } />
            </button>
        }
    };
    view! {
        <nav class="dock" aria-label="Dock">
            {App::ALL.map(launcher)}
            <NeedsYou open=shows_needs />
            <button type="button" class="dock-item" aria-haspopup="dialog" on:click=move |_| shows_settings.set(true)>
                <Icon icon=LuSettings />
                <span>"Settings"</span>
            </button>
        <OpenMicrophone />
        </nav>
        <Sheet title="Needs you" open=shows_needs><NeedList open=shows_needs /></Sheet>
        <Sheet title="Settings" open=shows_settings><Settings shows_devices shows_machines shows_agents /></Sheet>
        <Sheet title="Machines" open=shows_machines class="sheet is-wide"><Machines /></Sheet>
        <Sheet title="Connect an agent" open=shows_agents class="sheet is-wide"><ConnectAgent /></Sheet>
        <Sheet title="People" open=shows_people class="sheet is-wide"><People /></Sheet>
        <Sheet title="Your devices" open=shows_devices><Devices /></Sheet>
    }
}
