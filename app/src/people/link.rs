//! A sign-in link, to scan or to copy.

use leptos::prelude::*;
use protocol::{LinkId, SignInLink};

use crate::context::PageContext;
use crate::ui::{LoopbackNote, clipboard};

/// The link on show, which goes once it has been spent or voided.
pub fn shown_link() -> RwSignal<Option<SignInLink>> {
    let feed = expect_context::<PageContext>().feed;
    let link = RwSignal::new(None::<SignInLink>);
    // A reply can come before the list that has its link.
    Effect::new(move |listed_before: Option<Option<LinkId>>| {
        let id = link.read().as_ref()?.link_id.clone();
        let is_listed = feed.team.read().link_ids.contains(&id);
        if !is_listed && listed_before.flatten().as_ref() == Some(&id) {
            link.set(None);
        }
        is_listed.then_some(id)
    });
    link
}

#[component]
pub fn LinkCard(link: SignInLink, #[prop(into)] note: String) -> impl IntoView {
    let toasts = expect_context::<PageContext>().toasts;
    let SignInLink { link, qr_svg, .. } = link;

    let copied = link.clone();
    view! {
        <div class="link-card">
            <div class="qr" role="img" aria-label="The link as a QR code" inner_html=qr_svg></div>
            <div>
                <p>{note}</p>
                <LoopbackNote text=link.clone() />
                <input readonly aria-label="Sign-in link" value=link />
                <button type="button" class="button primary" on:click=move |_| clipboard::copy(copied.clone(), "Link copied", toasts)>
                    "Copy link"
                </button>
            </div>
        </div>
    }
}
