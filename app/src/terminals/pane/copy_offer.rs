//! Text that a program would put on the clipboard. It gets there only by a press of the button.

use std::time::Duration;

use icondata_lu::LuX;
use leptos::prelude::*;
use model::text::abridged;
use protocol::CopyOffer;

use super::Pane;
use crate::ui::task::{sleep, spawn_owned};
use crate::ui::{IconButton, clipboard, keep_focus};
use api::terminals;

/// So that a press meant for one text does not copy the next, and a run of long ones is not fetched.
const SETTLE: Duration = Duration::from_millis(300);
const SHOWN_FOR: Duration = Duration::from_secs(30);

#[component]
pub fn CopyBanner(pane: Pane) -> impl IntoView {
    move || {
        pane.copy_offer
            .get()
            .map(|offer| view! { <Offer pane offer /> })
    }
}

#[component]
fn Offer(pane: Pane, offer: CopyOffer) -> impl IntoView {
    let CopyOffer {
        number,
        bytes,
        preview,
    } = offer;
    let dismiss = move || pane.copy_offer.set(None);
    let start = (bytes == Some(preview.len())).then(|| abridged(&preview));
    // Safari lets a page copy only during the press, so the text is fetched before it.
    let whole = RwSignal::new(None::<Result<String, String>>);
    let fetch = move || {
        pane.tasks.spawn(async move {
            let text = terminals::copied(pane.id(), number).await;
            whole.try_set(Some(
                text.map(|text| text.text).map_err(|error| error.0.message),
            ));
        })
    };
    spawn_owned(async move {
        sleep(SETTLE).await;
        match bytes {
            Some(bytes) if bytes == preview.len() => whole.set(Some(Ok(preview))),
            Some(_) => fetch(),
            None => {}
        }
        sleep(SHOWN_FOR).await;
        dismiss();
    });
    let press = move |_| match whole.write().take() {
        Some(Ok(text)) => {
            clipboard::copy(text, "Copied", pane.page.toasts);
            dismiss();
            pane.refocus();
        }
        Some(Err(_)) => fetch(),
        None => {}
    };
    let heading = move || match (&*whole.read(), bytes) {
        (_, None) => "A program offered more than 1 MiB to copy, which is too much.".into(),
        (Some(Err(cause)), _) => format!("The text to copy did not arrive. {cause}"),
        (Some(Ok(text)), _) if text.lines().nth(1).is_some() => {
            format!("A program offers {} lines to copy", text.lines().count())
        }
        _ => "A program offers text to copy".into(),
    };
    let shown = move || match &*whole.read() {
        Some(Ok(text)) => Some(abridged(text)),
        Some(Err(_)) => None,
        None => bytes.map(|_| start.clone().unwrap_or_else(|| "Fetching it…".into())),
    };
    view! {
        <div class="banner is-copy">
            <div><p>{heading}</p>{move || shown().map(|shown| view! { <pre tabindex="0">{shown}</pre> })}</div>
            <Show when=move || bytes.is_some()>
                <button type="button" class="button primary" disabled=move || whole.read().is_none() on:mousedown=keep_focus on:click=press>
                    {move || if matches!(*whole.read(), Some(Err(_))) { "Try again" } else { "Copy" }}
                </button>
            </Show>
            <IconButton icon=LuX label="Dismiss" on:click=move |_| {
                dismiss();
                pane.refocus();
            } />
        </div>
    }
}
