//! Recognising shortcuts, and the sheet that lists them.

use leptos::prelude::*;
use model::shortcuts::{Chord, SHORTCUTS, Shortcut};
use web_sys::KeyboardEvent;

const OTHER_KEYS: [(&str, &str); 10] = [
    ("Also the palette", "Ctrl+Shift+P, Cmd+K"),
    ("Also copy", "Ctrl+Insert, Cmd+C"),
    ("Also paste", "Shift+Insert, Cmd+V"),
    ("Insert or overwrite", "Insert"),
    ("Scroll back and forward", "Shift+PgUp, Shift+PgDn"),
    (
        "Previous and next command",
        "Ctrl+Shift+Up, Ctrl+Shift+Down",
    ),
    ("On a tab: rename, close", "F2, Delete"),
    ("On a tab: move it", "Shift+Arrows"),
    ("On the window's icon: move", "Arrows"),
    ("On the window's icon: resize", "Shift+Arrows"),
];

pub fn shortcut_of(event: &KeyboardEvent) -> Option<Shortcut> {
    chord_of(event).shortcut().filter(|_| !event.is_composing())
}

pub fn chord_of(event: &KeyboardEvent) -> Chord {
    Chord {
        key: event.key(),
        code: event.code(),
        ctrl: event.ctrl_key(),
        shift: event.shift_key(),
        alt: event.alt_key() || event.get_modifier_state("AltGraph"),
        meta: event.meta_key(),
    }
}

#[component]
pub fn ShortcutList() -> impl IntoView {
    let own = SHORTCUTS
        .iter()
        .map(|(shortcut, _, action)| (*action, shortcut.keys()));
    let row = |(action, keys): (&'static str, String)| {
        let keys = keys
            .split(", ")
            .map(|chord| view! { <kbd>{chord.to_owned()}</kbd> })
            .collect_view();
        view! { <div><dt>{action}</dt><dd>{keys}</dd></div> }
    };
    view! {
        <dl class="shortcuts" tabindex="0">
            {own.chain(OTHER_KEYS.map(|(action, keys)| (action, keys.into()))).map(row).collect_view()}
        </dl>
    }
}
