//! Small components and browser helpers that every app uses.

mod action;
mod arrows;
mod avatar;
mod buttons;
pub mod clipboard;
mod dialog;
mod drag;
mod ime;
pub mod js;
pub mod later;
mod loopback;
mod mark;
mod markdown;
mod menu;
mod presses;
mod questions;
pub mod task;
pub mod time;
mod toasts;
mod warnings;

pub use action::Action;
pub use arrows::{arrow, move_in_grid};
pub use avatar::Avatar;
pub use buttons::{Icon, IconButton, keep_focus};
pub use dialog::{Dialog, Sheet, close_around, close_dialogs, has_open_dialog};
pub use drag::{Drag, carries_files};
pub use ime::is_for_ime;
pub use later::Later;
pub use loopback::LoopbackNote;
pub use mark::MarkView;
pub use markdown::GrowingMarkdown;
pub use menu::{ActionItems, Menu, MenuItem, Popup, position_at, position_by};
pub use presses::ignore_second_presses;
pub use questions::{Question, Questions};
pub use toasts::Toasts;
pub use warnings::Warnings;

/// The width and height of the page, in CSS pixels.
pub fn page_size() -> (f64, f64) {
    let length = |name| {
        js::get(&leptos::prelude::window(), &[name])
            .as_f64()
            .unwrap_or(1.0)
    };
    (length("innerWidth"), length("innerHeight"))
}

/// Scrolls as little as brings an element into view.
pub fn reveal(element: &web_sys::Element) {
    let options = js::object(serde_json::json!({ "block": "nearest" }));
    element.scroll_into_view_with_scroll_into_view_options(wasm_bindgen::JsCast::unchecked_ref(
        &options,
    ));
}
