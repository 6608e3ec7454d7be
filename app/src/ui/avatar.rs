//! A person's initial, in a colour that is theirs.

use leptos::prelude::*;

/// As many as `style/people.css` has.
const HUES: u32 = 8;

#[component]
pub fn Avatar(#[prop(into)] name: Signal<String>) -> impl IntoView {
    let hue = move || {
        name.read()
            .chars()
            .fold(0, |hue, letter| (hue * 3 + letter as u32) % HUES)
    };
    let initial = move || {
        name.read()
            .chars()
            .take(1)
            .flat_map(char::to_uppercase)
            .collect::<String>()
    };
    view! { <span class="avatar" data-hue=hue role="img" aria-label=name title=name>{initial}</span> }
}
