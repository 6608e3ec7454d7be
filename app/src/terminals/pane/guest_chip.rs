//! The sign that people with no account can see a terminal.

use icondata_lu::LuEye;
use leptos::prelude::*;

use super::Pane;
use crate::ui::{Icon, keep_focus};

#[component]
pub fn GuestChip(pane: Pane) -> impl IntoView {
    let label = Memo::new(move |_| {
        let guests = pane.info.get()?.guests;
        (!guests.is_empty()).then(|| match guests.iter().map(|guest| guest.viewers).sum() {
            0 => "Guest link open".into(),
            1 => "1 guest watching".into(),
            count => format!("{count} guests watching"),
        })
    });
    let manage = move |_| {
        pane.share_action()
            .into_iter()
            .for_each(|action| action.run())
    };
    view! {
        <Show when=move || label.read().is_some()>
            <button type="button" class="chip guest-chip" disabled=move || pane.share_action().is_none() on:mousedown=keep_focus on:click=manage>
                <Icon icon=LuEye />{label}
            </button>
        </Show>
    }
}
