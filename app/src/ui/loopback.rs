//! A warning about an address that will not work where it is being sent.

use leptos::prelude::*;

/// Shown if the text holds a loopback address.
#[component]
pub fn LoopbackNote(text: String) -> impl IntoView {
    let is_local = ["127.0.0.1", "localhost", "[::1]"]
        .iter()
        .any(|host| text.contains(&format!("//{host}")));
    is_local.then(|| view! {
        <small>"This address works only on the server's own machine. Restart it with --expose to reach it from another."</small>
    })
}
