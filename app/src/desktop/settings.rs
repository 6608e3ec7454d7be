//! Preferences, and signing out.

use leptos::prelude::*;
use model::prediction::Setting;
use protocol::Theme;

use super::appearance::AppearanceSettings;
use super::sheets::Sheets;
use crate::attention::NotificationSettings;
use crate::context::PageContext;
use crate::terminals::TextSizeControls;

pub const THEMES: [(&str, Option<Theme>); 3] = [
    ("System", None),
    ("Light", Some(Theme::Light)),
    ("Dark", Some(Theme::Dark)),
];
const PREDICTIONS: [(&str, Setting); 3] = [
    ("Automatic", Setting::Automatic),
    ("Always", Setting::Always),
    ("Never", Setting::Never),
];

/// xterm.js tells a Mac, or an iPad, by the same sign.
fn has_option_key() -> bool {
    window()
        .navigator()
        .platform()
        .is_ok_and(|platform| platform.starts_with("Mac"))
}

#[component]
pub fn Settings() -> impl IntoView {
    let sheets = expect_context::<Sheets>();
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
    let prediction = move |(name, setting): (&'static str, _)| {
        view! { <option prop:selected=move || preferences.read().prediction == setting>{name}</option> }
    };
    let predict = move |event| {
        let chosen = PREDICTIONS
            .into_iter()
            .find(|(name, _)| *name == event_target_value(&event));
        preferences.write().prediction = chosen.unwrap_or_default().1;
    };
    view! {
        <div class="setting">
            <span id="theme-label">"Theme"</span>
            <div class="segmented" role="radiogroup" aria-labelledby="theme-label">{THEMES.map(theme)}</div>
        </div>
        <AppearanceSettings />
        <div class="setting"><span>"Text size"</span><TextSizeControls /></div>
        {has_option_key().then(|| view! {
            <label class="setting">
                <span>"Option as Meta" <small>"For Alt shortcuts, in place of accents and symbols."</small></span>
                <input
                    type="checkbox"
                    role="switch"
                    prop:checked=move || preferences.read().option_is_meta
                    on:change=move |event| preferences.write().option_is_meta = event_target_checked(&event)
                />
            </label>
        })}
        <label class="setting">
            <span>"Predict typing" <small>"Shows keys before a slow link has echoed them."</small></span>
            <select on:change=predict>{PREDICTIONS.map(prediction)}</select>
        </label>
        <label class="setting">
            <span>"Screen-reader mode" <small>"Exposes the terminal's lines and announces new output."</small></span>
            <input
                type="checkbox"
                role="switch"
                prop:checked=move || preferences.read().screen_reader
                on:change=move |event| preferences.write().screen_reader = event_target_checked(&event)
            />
        </label>
        <NotificationSettings />
        <form class="setting" method="post" action="/sign-out" on:submit=move |_| page.drafts.set(Default::default())>
            <span>"Signed in as " <strong>{move || page.me().name}</strong></span>
            {has_account.then(|| view! { <button class="button">"Sign out"</button> })}
        </form>
        <div class="actions is-spread">
            <button type="button" class="button" on:click=move |_| page.shows_people.set(true)>"People"</button>
            {has_account.then(|| view! {
                <button type="button" class="button" on:click=move |_| sheets.devices.set(true)>"Your devices"</button>
            })}
            <button type="button" class="button" on:click=move |_| sheets.machines.set(true)>"Machines"</button>
            <button type="button" class="button" on:click=move |_| sheets.git.set(true)>"Git identity"</button>
            <button type="button" class="button" on:click=move |_| sheets.agents.set(true)>"Connect an agent"</button>
        </div>
    }
}
