//! The sheets that belong to no app.

use leptos::prelude::*;

use super::later::Part;
use crate::context::PageContext;
use crate::ui::Sheet;

/// Which are open. Provided as context.
#[derive(Clone, Copy, Default)]
pub struct Sheets {
    pub needs: RwSignal<bool>,
    pub settings: RwSignal<bool>,
    pub devices: RwSignal<bool>,
    pub machines: RwSignal<bool>,
    pub agents: RwSignal<bool>,
    pub git: RwSignal<bool>,
}

#[component]
pub fn SheetViews() -> impl IntoView {
    let sheets = expect_context::<Sheets>();
    let page = expect_context::<PageContext>();
    view! {
        <Sheet title="Needs you" open=sheets.needs>{Part::Needs(sheets.needs).view()}</Sheet>
        <Sheet title="Settings" open=sheets.settings>{Part::Settings.view()}</Sheet>
        <Sheet title="Machines" open=sheets.machines class="sheet is-wide">{Part::Machines.view()}</Sheet>
        <Sheet title="Connect an agent" open=sheets.agents class="sheet is-wide">{Part::ConnectAgent.view()}</Sheet>
        <Sheet title="People" open=page.shows_people class="sheet is-wide">{Part::People.view()}</Sheet>
        <Sheet title="Your devices" open=sheets.devices>{Part::Devices.view()}</Sheet>
        <Sheet title="Git identity" open=sheets.git>{Part::GitIdentity(sheets.git).view()}</Sheet>
    }
}
