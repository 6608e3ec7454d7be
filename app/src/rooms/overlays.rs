//! What teammates do, shown over the terminal without resizing it.

use leptos::prelude::*;
use leptos_use_media_query::use_media_query;
use protocol::{Gif, Participant, Reaction};

use super::Room;
use crate::ui::Avatar;

const MOST_AVATARS: usize = 4;

#[component]
pub fn Presence(room: Room) -> impl IntoView {
    let avatar = |person: Participant| {
        let name = if person.watch_only {
            format!("{} (watching)", person.name)
        } else {
            person.name.clone()
        };
        view! { <Avatar name=person.name class:is-watching=person.watch_only attr:aria-label=name.clone() attr:title=name /> }
    };
    let others = move || {
        let names: Vec<_> = room
            .participants
            .get()
            .into_iter()
            .skip(MOST_AVATARS)
            .map(|person| person.name)
            .collect();
        (!names.is_empty())
            .then(|| view! { <span class="avatar" title=names.join(", ")>"+" {names.len()}</span> })
    };
    view! {
        <span class="avatars" role="group" aria-label="Connected">
            {move || room.participants.get().into_iter().take(MOST_AVATARS).map(avatar).collect_view()}
            {others}
        </span>
    }
}

#[component]
pub fn Typing(room: Room) -> impl IntoView {
    move || {
        let mut names: Vec<_> = room
            .typing
            .0
            .get()
            .into_iter()
            .map(|(_, name)| name)
            .collect();
        names.sort();
        let verb = if names.len() == 1 { "is" } else { "are" };
        (!names.is_empty()).then(|| view! { <p class="chip typing">{format!("{} {verb} typing", names.join(" and "))}</p> })
    }
}

#[component]
pub fn Reactions(room: Room) -> impl IntoView {
    let reaction = |(_, (name, reaction)): (u32, (String, Reaction))| {
        let content = match reaction {
            Reaction::Emoji(emoji) => {
                view! { <span class="reaction-emoji">{emoji}</span> }.into_any()
            }
            Reaction::Gif(gif) => view! { <GifImage url=gif.url.clone() gif /> }.into_any(),
        };
        view! { <figure class="reaction">{content}<figcaption class="chip">{name}</figcaption></figure> }
    };
    view! {
        <div class="reactions" aria-live="polite">
            <For each=move || room.reactions.0.get() key=|(key, _)| *key children=reaction />
        </div>
    }
}

/// `url` is the moving form to show. People who ask for less motion get the still, or the title.
#[component]
pub fn GifImage(gif: Gif, url: String) -> impl IntoView {
    let is_still = use_media_query("(prefers-reduced-motion: reduce)");
    let has_failed = RwSignal::new(false);
    move || {
        match if is_still.get() { gif.still_url.clone() } else { Some(url.clone()) } {
        Some(_) if has_failed.get() => {
            view! { <span class="gif-title">{gif.title.clone()}<small>"The picture could not be loaded from KLIPY."</small></span> }.into_any()
        }
        Some(source) => {
            view! { <img src=source alt=gif.title.clone() loading="lazy" on:error=move |_| _ = has_failed.try_set(true) /> }.into_any()
        }
        None => view! { <span class="gif-title">{gif.title.clone()}</span> }.into_any(),
    }
    }
}
