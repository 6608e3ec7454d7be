//! What replaces the desktop when the server no longer accepts this browser.

use leptos::prelude::*;

use super::Desktop;

#[component]
pub fn SignedOut() -> impl IntoView {
    let feed = expect_context::<Desktop>().feed;
    view! {
        <main class="splash">
            <div class="splash-card" role="alert">
                <div class="logo"></div>
                <h1>"You no longer have access"</h1>
                <p>{feed.refusal}</p>
                <a class="button primary" href="/">"Sign in again"</a>
            </div>
        </main>
    }
}
