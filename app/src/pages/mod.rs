//! The HTML that the server renders.

mod desktop;
mod guest;
mod sign_in;
mod trust;

use leptos::prelude::*;
use protocol::SignedIn;

pub use desktop::HeadStart;
pub use sign_in::Offer;

/// Each document that the server can answer with, and what it shows.
pub enum Page {
    Desktop(Box<HeadStart>, SignedIn),
    SignIn(Offer),
    LinkRefused {
        signed_in_as: Option<String>,
        /// Of a link that was just opened, which this browser may have spent itself.
        token: Option<String>,
    },
    /// Walks a device through trusting the local authority.
    Trust {
        origin: String,
        /// The path of the authority's certificate.
        certificate: &'static str,
        fingerprint: String,
    },
    /// One terminal, for someone with a link and no account.
    Guest {
        title: String,
        inviter: String,
    },
    GuestRefused {
        detail: String,
    },
    SignedOut,
    Disabled,
    Problem {
        title: &'static str,
        detail: String,
    },
}

/// What differs from one response to the next, beside the page.
#[derive(Clone)]
pub struct Frame {
    /// The path of the folder of assets.
    pub assets: String,
    /// Lets inline scripts run under the Content-Security-Policy.
    pub nonce: String,
}

/// The whole HTML document, from its doctype on.
pub fn render(page: Page, frame: Frame) -> String {
    Owner::new().with(|| view! { <Document page frame /> }.to_html())
}

#[component]
fn Document(page: Page, frame: Frame) -> impl IntoView {
    let Frame { assets, nonce } = frame.clone();
    let scripts = match &page {
        Page::Desktop(head_start, _) => Some(desktop::scripts(head_start, frame.clone())),
        _ => None,
    };
    // A guest has no app to install.
    let manifest = (!matches!(page, Page::Guest { .. })).then(|| view! { <link rel="manifest" href="/assets/current/app.webmanifest" crossorigin="use-credentials" /> });
    let icon = format!("{assets}/icon.svg");
    let body = match page {
        Page::Desktop(head_start, signed_in) => view! { <desktop::Loading signed_in list=head_start.list /> }.into_any(),
        Page::SignIn(offer) => view! { <sign_in::Welcome offer nonce /> }.into_any(),
        Page::LinkRefused { signed_in_as, token } => view! { <sign_in::LinkRefused signed_in_as token nonce /> }.into_any(),
        Page::Trust { origin, certificate, fingerprint } => view! { <trust::Trust origin certificate fingerprint nonce /> }.into_any(),
        Page::Guest { title, inviter } => view! { <guest::Watching title inviter frame /> }.into_any(),
Page::GuestRefused { detail } => view! { <Card title="This link has ended"><p>{detail}</p></Card> }.into_any(),
Page::Disabled => view! { <sign_in::Disabled /> }.into_any(),
        Page::SignedOut => view! { <sign_in::SignedOut /> }.into_any(),
        Page::Problem { title, detail } => view! { <Card title><p>{detail}</p><a class="button" href="/">"Go to the desktop"</a></Card> }.into_any(),
    };
    view! {
        <!DOCTYPE html>
        <html lang="en">
            <head>
                <meta charset="utf-8" />
                <meta
                    name="viewport"
                    content="width=device-width, initial-scale=1, viewport-fit=cover, interactive-widget=resizes-content"
                />
                <meta name="color-scheme" content="dark light" />
                <title>"Neural Terminal"</title>
                <link rel="icon" href=icon />
                <link rel="apple-touch-icon" href="/assets/current/icon-192.png" />
                {manifest}
                <meta name="theme-color" content="#151a23" media="(prefers-color-scheme: dark)" />
                <meta name="theme-color" content="#eef0f4" media="(prefers-color-scheme: light)" />
                // Ahead of the stylesheet, for which a later script would wait.
                {scripts}
                <link rel="stylesheet" href=format!("{assets}/style.css") />
            </head>
            <body>{body}</body>
        </html>
    }
}

#[component]
fn Card(#[prop(into)] title: String, children: Children) -> impl IntoView {
    view! {
        <main class="splash">
            <div class="splash-card">
                <div class="logo"></div>
                <h1>{title}</h1>
                {children()}
            </div>
        </main>
    }
}
