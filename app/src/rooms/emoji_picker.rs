//! The emoji picker.

use leptos::prelude::*;
use model::emoji::{QUICK, in_tone, shown};
use protocol::EmojiGroup;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{KeyboardEvent, Response};

use crate::context::PageContext;
use crate::ui::move_in_grid;
use crate::ui::task::Tasks;

const TONES: [&str; 6] = [
    "✋ Default",
    "✋🏻 Light",
    "✋🏼 Medium-light",
    "✋🏽 Medium",
    "✋🏾 Medium-dark",
    "✋🏿 Dark",
];

thread_local! {
    /// Fetched when a picker first opens.
    static GROUPS: ArcRwSignal<Vec<EmojiGroup>> = ArcRwSignal::default();
}

async fn fetch_groups() -> Option<Vec<EmojiGroup>> {
    let response: Response = JsFuture::from(window().fetch_with_str("/assets/current/emoji.json"))
        .await
        .ok()?
        .unchecked_into();
    serde_json::from_str(
        &JsFuture::from(response.text().ok()?)
            .await
            .ok()?
            .as_string()?,
    )
    .ok()
}

#[component]
pub fn EmojiPicker(#[prop(into)] on_pick: Callback<(String,)>) -> impl IntoView {
    let PageContext {
        preferences,
        device,
        ..
    } = expect_context();
    let groups = RwSignal::from(GROUPS.with(Clone::clone));
    let query = RwSignal::new(String::new());
    let group = RwSignal::new(0);
    let has_failed = RwSignal::new(false);
    let tasks = Tasks::new();
    let load = move || {
        has_failed.set(false);
        tasks.spawn(async move {
            fetch_groups()
                .await
                .map_or_else(|| has_failed.set(true), |all| groups.set(all))
        });
    };
    if groups.read_untracked().is_empty() {
        load();
    }

    let tone = move || preferences.read().skin_tone;
    let listed = Memo::new(move |_| {
        let groups = groups.read();
        shown(&groups, group.get(), &query.read())
            .iter()
            .map(|emoji| (in_tone(emoji, tone()), emoji.name.clone()))
            .collect::<Vec<_>>()
    });
    let quick = move || {
        let groups = groups.read();
        QUICK.map(|(plain, name)| {
            let known = groups
                .iter()
                .flat_map(|group| &group.emoji)
                .find(|emoji| emoji.name == name);
            (
                known.map_or(plain.into(), |emoji| in_tone(emoji, tone())),
                name.to_owned(),
            )
        })
    };
    let button = move |(index, (emoji, name)): (usize, (String, String))| {
        let picked = emoji.clone();
        view! {
            <button type="button" aria-label=name.clone() title=name tabindex=if index == 0 { 0 } else { -1 } on:click=move |_| on_pick.run((picked.clone(),))>
                {emoji}
            </button>
        }
    };
    let pick_first = move |event: KeyboardEvent| {
        if let Some((emoji, _)) = listed
            .get()
            .into_iter()
            .next()
            .filter(|_| event.key() == "Enter" && !query.read().is_empty())
        {
            event.prevent_default();
            on_pick.run((emoji,));
        }
    };
    let index_of = |event| event_target_value(&event).parse().unwrap_or(0);
    let option = |index: usize, name: String, chosen: usize| view! { <option value=index selected=index == chosen>{name}</option> };
    view! {
        <div class="emoji-grid is-quick" role="group" aria-label="Quick reactions" on:keydown=move_in_grid>
            {move || quick().into_iter().enumerate().map(button).collect_view()}
        </div>
        <input type="search" aria-label="Search emoji" placeholder="Search emoji" autofocus=!device.is_touch.get_untracked() bind:value=query on:keydown=pick_first />
        <div class="picker-filters">
            <select aria-label="Category" on:change=move |event| {
                group.set(index_of(event));
                query.set(String::new());
            }>
                {move || groups.read().iter().enumerate().map(|(index, group)| option(index, group.name.clone(), 0)).collect_view()}
            </select>
            <select aria-label="Skin tone" on:change=move |event| preferences.write().skin_tone = index_of(event)>
                {TONES.iter().enumerate().map(|(index, name)| option(index, name.to_string(), untrack(tone))).collect_view()}
            </select>
        </div>
        <div class="picker-results">
            <div class="emoji-grid" role="group" aria-label="All emoji" on:keydown=move_in_grid>
                {move || listed.get().into_iter().enumerate().map(button).collect_view()}
            </div>
            <Show when=move || listed.read().is_empty()>
                <div class="picker-note" role="status">
                    <p>{move || match (has_failed.get(), groups.read().is_empty()) {
                        (true, _) => "The emoji could not be loaded.",
                        (_, true) => "Loading…",
                        _ => "No emoji match.",
                    }}</p>
                    <Show when=move || has_failed.get()><button type="button" class="button" on:click=move |_| load()>"Retry"</button></Show>
                </div>
            </Show>
        </div>
    }
}
