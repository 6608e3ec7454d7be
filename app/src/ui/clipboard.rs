//! The browser's clipboard.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Clipboard, HtmlDocument};

use super::Toasts;

/// Browsers offer it only over HTTPS and on loopback.
pub fn api() -> Option<Clipboard> {
    Some(window().navigator().clipboard()).filter(|clipboard| !clipboard.is_undefined())
}

/// Copies text, and says `done` or why it could not.
pub fn copy(text: String, done: &'static str, toasts: Toasts) {
    spawn_local(async move {
        let is_written = match api() {
            Some(clipboard) => JsFuture::from(clipboard.write_text(&text)).await.is_ok(),
            None => false,
        };
        match is_written || copy_by_command(text) {
            true => toasts.tell(done),
            false => {
                toasts.warn("This browser does not let the page copy. Use its own Copy command.")
            }
        }
    });
}

/// The old way, which works over plain HTTP.
fn copy_by_command(text: String) -> bool {
    let listener = window_event_listener(ev::copy, move |event| {
        event.prevent_default();
        let _ = event
            .clipboard_data()
            .map(|data| data.set_data("text/plain", &text));
    });
    let is_copied = document()
        .unchecked_into::<HtmlDocument>()
        .exec_command("copy");
    listener.remove();
    is_copied == Ok(true)
}
