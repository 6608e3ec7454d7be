//! A sign-in link, to scan or to copy. A code is shown only while it can work.

use std::time::Duration;

use leptos::prelude::*;
use protocol::{LinkId, SignInLink, Trust};

use super::exposing::Exposing;
use crate::context::PageContext;
use crate::ui::clipboard;
use crate::ui::task::{sleep, spawn_owned};

/// A link counts as expired this much early: the server's clock started before its reply came.
const MARGIN_MS: f64 = 15_000.0;

#[derive(Clone, PartialEq)]
pub struct Shown {
    pub link: SignInLink,
    /// On the wall clock, which also runs while a laptop sleeps.
    expires_at_ms: f64,
}

impl From<SignInLink> for Shown {
    fn from(link: SignInLink) -> Self {
        Self {
            expires_at_ms: js_sys::Date::now() + link.lifetime_s as f64 * 1000.0 - MARGIN_MS,
            link,
        }
    }
}

impl Shown {
    fn has_expired(&self) -> bool {
        js_sys::Date::now() >= self.expires_at_ms
    }
}

/// The link on show, which goes once it has been spent or voided.
pub fn shown_link() -> RwSignal<Option<Shown>> {
    let feed = expect_context::<PageContext>().feed;
    let shown = RwSignal::new(None::<Shown>);
    // A reply can come before the list that has its link.
    Effect::new(move |listed_before: Option<Option<LinkId>>| {
        let id = shown
            .get()
            .filter(|shown| !shown.has_expired())?
            .link
            .link_id;
        let is_listed = feed.team.read().link_ids.contains(&id);
        if !is_listed && listed_before.flatten().as_ref() == Some(&id) {
            shown.set(None);
        }
        is_listed.then_some(id)
    });
    shown
}

/// `renew` asks for another in its place.
#[component]
pub fn LinkCard(
    shown: Shown,
    #[prop(into)] note: String,
    #[prop(into)] renew: Callback<()>,
) -> impl IntoView {
    let reach = expect_context::<PageContext>().feed.reach;
    let link = shown.link.clone();
    let has_expired = RwSignal::new(false);
    spawn_owned(async move {
        while !shown.has_expired() {
            sleep(Duration::from_secs(1)).await;
        }
        has_expired.set(true);
    });
    let stale = move |why: &'static str| {
        view! {
            <div class="link-card">
                <div>
                    <p role="status">{why}</p>
                    <button type="button" class="button primary" on:click=move |_| renew.run(())>"New code"</button>
                </div>
            </div>
        }
        .into_any()
    };
    move || {
        let reach = reach.get();
        let SignInLink { link, qr_svg, .. } = link.clone();
        if has_expired.get() {
            return stale("That code has expired.");
        }
        if let Some(problem) = reach.problem {
            let problem = format!("Other devices cannot reach this server just now: {problem}.");
            return view! { <p class="is-problem" role="status">{problem}</p> }.into_any();
        }
        if !link.starts_with(&format!("{}/", reach.origin)) {
            return stale("The server's address has changed.");
        }
        if !reach.is_shared {
            let note = format!("{note} So far it opens only on the server's own machine.");
            return view! {
                <Exposing restart_command=reach.restart_command />
                <div class="link-card"><div><p>{note}</p><LinkToCopy link class="button" /></div></div>
            }
            .into_any();
        }
        view! {
            {reach.trust.map(|trust| view! { <TrustCard trust /> })}
            <div class="link-card">
                <div class="qr" role="img" aria-label="The link as a QR code" inner_html=qr_svg></div>
                <div><p>{note.clone()}</p><LinkToCopy link class="button primary" /></div>
            </div>
        }
        .into_any()
    }
}

#[component]
fn TrustCard(trust: Trust) -> impl IntoView {
    view! {
        <div class="link-card">
            <div class="qr" role="img" aria-label="The certificate's page as a QR code" inner_html=trust.qr_svg></div>
            <div>
                <p><strong>"On a new device, scan this first"</strong>", and install the certificate."</p>
                <code class="fingerprint">{trust.link}</code>
                <small>"Its fingerprint must be " <code class="fingerprint">{trust.fingerprint}</code></small>
            </div>
        </div>
    }
}

#[component]
fn LinkToCopy(link: String, class: &'static str) -> impl IntoView {
    let toasts = expect_context::<PageContext>().toasts;
    view! {
        <input readonly aria-label="Sign-in link" value=link.clone() />
        <button type="button" class=class on:click=move |_| clipboard::copy(link.clone(), "Link copied", toasts)>"Copy link"</button>
    }
}
