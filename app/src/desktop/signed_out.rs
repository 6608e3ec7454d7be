//! What replaces the desktop when the server no longer accepts this browser.

use leptos::prelude::*;

use crate::context::{PageContext, Refusal};

#[component]
pub fn SignedOut() -> impl IntoView {
    let (title, detail, action) = match expect_context::<PageContext>()
        .feed
        .refusal
        .get_untracked()?
    {
        Refusal::SignedOut(reason) => ("You no longer have access", reason, "Sign in again"),
        Refusal::SomeoneElse => (
            "Someone else is signed in",
            "Another tab has signed this browser in as a different person.".into(),
            "Go to their desktop",
        ),
    };
    Some(view! {
        <main class="splash">
            <div class="splash-card" role="alert">
                <div class="logo"></div>
                <h1>{title}</h1>
                <p>{detail}</p>
                <a class="button primary" href="/">{action}</a>
            </div>
        </main>
    })
}
