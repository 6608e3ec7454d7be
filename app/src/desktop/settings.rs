//! This browser's preferences, and signing out.

use leptos::prelude::*;
use protocol::Theme;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Notification, NotificationPermission};

use crate::context::PageContext;
use crate::terminals::TextSizeControls;
use crate::ui::task::Tasks;

const THEMES: [(&str, Option<Theme>); 3] = [
    ("System", None),
    ("Light", Some(Theme::Light)),
    ("Dark", Some(Theme::Dark)),
];

#[component]
pub fn Settings(
    shows_devices: RwSignal<bool>,
    shows_machines: RwSignal<bool>,
    shows_agents: RwSignal<bool>,
) -> impl IntoView {
    let page = expect_context::<PageContext>();
    let preferences = page.preferences;
    let has_account = page.signed_in.read_value().has_account;
    let theme = move |(name, theme): (&'static str, _)| {
        view! {
            <label>
                <input
                    type="radio"
                    name="theme"
                    prop:checked=move || preferences.read().theme == theme
                    on:change=move |_| preferences.write().theme = theme
                />
                <span>{name}</span>
            </label>
        }
    };
    view! {
        <div class="setting">
            <span id="theme-label">"Theme"</span>
            <div class="segmented" role="radiogroup" aria-labelledby="theme-label">{THEMES.map(theme)}</div>
        </div>
        <div class="setting"><span>"Text size"</span><TextSizeControls /></div>
        <label class="setting">
            <span>"Screen-reader mode" <small>"Exposes the terminal's lines and announces new output."</small></span>
            <input
                type="checkbox"
                role="switch"
                prop:checked=move || preferences.read().screen_reader
                on:change=move |event| preferences.write().screen_reader = event_target_checked(&event)
            />
        </label>
        <Notifications />
        <form class="setting" method="post" action="/sign-out" on:submit=move |_| page.drafts.set(Default::default())>
            <span>"Signed in as " <strong>{move || page.me().name}</strong></span>
            {has_account.then(|| view! { <button class="button">"Sign out"</button> })}
        </form>
        <div class="actions is-spread">
            <button type="button" class="button" on:click=move |_| page.shows_people.set(true)>"People"</button>
            {has_account.then(|| view! {
                <button type="button" class="button" on:click=move |_| shows_devices.set(true)>"Your devices"</button>
            })}
            <button type="button" class="button" on:click=move |_| shows_machines.set(true)>"Machines"</button>
            <button type="button" class="button" on:click=move |_| shows_agents.set(true)>"Connect an agent"</button>
        </div>
    }
}

#[component]
fn Notifications() -> impl IntoView {
    let preferences = expect_context::<PageContext>().preferences;
    let tasks = Tasks::new();
    let is_blocked = RwSignal::new(false);
    let change = move |event| {
        let is_wanted = event_target_checked(&event);
        tasks.spawn(async move {
            let is_on = is_wanted && may_notify().await;
            is_blocked.set(is_wanted && !is_on);
            preferences.write().notifications = is_on;
        });
    };
    let detail = move || match is_blocked.get() {
        true => {
            "This browser does not allow them here. Allow notifications for this site, over HTTPS."
        }
        false => "When a long command ends while this page is hidden.",
    };
    view! {
        <label class="setting">
            <span>"Notifications" <small class:is-problem=is_blocked aria-live="polite">{detail}</small></span>
            <input type="checkbox" role="switch" prop:checked=move || preferences.read().notifications on:change=change />
        </label>
    }
}

async fn may_notify() -> bool {
    // This throws where the API is missing, as in a tab on iOS.
    let Ok(request) = Notification::request_permission() else {
        return false;
    };
    let _ = JsFuture::from(request).await;
    Notification::permission() == NotificationPermission::Granted
}
