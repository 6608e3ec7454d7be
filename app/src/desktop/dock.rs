//! The dock.

use icondata_lu::LuSettings;
use leptos::prelude::*;
use model::window::Presence;
use protocol::Channel;

use super::sheets::Sheets;
use crate::attention::{Needs, NeedsYou};
use crate::channels::Unread;
use crate::context::{App, PageContext, app_icon, dock_button_id};
use crate::rooms::OpenMicrophone;
use crate::ui::{Icon, MarkView, keep_focus};

#[component]
pub fn Dock() -> impl IntoView {
    let PageContext {
        windows,
        feed,
        device,
        ..
    } = expect_context();
    let sheets = expect_context::<Sheets>();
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
                id=dock_button_id(app)
                title=app.name()
                class="dock-item"
                class:is-running=move || windows.get(app).presence != Presence::Closed
                aria-current=move || (windows.front() == Some(app)).then_some("true")
                on:click=move |_| windows.summon(app)
            >
                <Icon icon=app_icon(app) />
                <span class="dock-label">{app.name()}</span>
                {(app == App::TeamChat).then(|| view! { <Unread count=unread /> })}
                <MarkView mark=Signal::derive(move || needs.mark(app)) work=if app == App::Terminal { "Command" } else { "Answer" } />
            </button>
        }
    };
    // Under a finger, a box that kept the focus would keep the keyboard up.
    let press = move |event| {
        if !device.is_touch.get() {
            keep_focus(event);
        }
    };
    view! {
        <nav class="dock" aria-label="Dock" on:mousedown=press>
            {App::ALL.map(launcher)}
            <NeedsYou open=sheets.needs />
            <button type="button" class="dock-item is-minor" title="Settings" aria-haspopup="dialog" on:click=move |_| sheets.settings.set(true)>
                <Icon icon=LuSettings />
                <span class="dock-label">"Settings"</span>
            </button>
            <OpenMicrophone />
        </nav>
    }
}
