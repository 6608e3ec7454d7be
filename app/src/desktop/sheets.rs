//! The sheets that belong to no app.

use leptos::prelude::*;

use super::settings::Settings;
use crate::alshival::ConnectAgent;
use crate::attention::NeedList;
use crate::context::PageContext;
use crate::machines::Machines;
use crate::people::{Devices, GitIdentityForm, People};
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
        <Sheet title="Needs you" open=sheets.needs><NeedList open=sheets.needs /></Sheet>
        <Sheet title="Settings" open=sheets.settings><Settings /></Sheet>
        <Sheet title="Machines" open=sheets.machines class="sheet is-wide"><Machines /></Sheet>
        <Sheet title="Connect an agent" open=sheets.agents class="sheet is-wide"><ConnectAgent /></Sheet>
        <Sheet title="People" open=page.shows_people class="sheet is-wide"><People /></Sheet>
        <Sheet title="Your devices" open=sheets.devices><Devices /></Sheet>
        <Sheet title="Git identity" open=sheets.git><GitIdentityForm open=sheets.git /></Sheet>
    }
}
