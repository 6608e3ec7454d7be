//! Making and revoking guests' links.

use icondata_lu::LuEye;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{Guest, GuestId, GuestLink, TerminalInfo};

use crate::context::PageContext;
use crate::net::{Creation, promptly};
use crate::ui::time::moment;
use crate::ui::{Icon, LoopbackNote, clipboard};
use api::sharing;

const HOUR: i64 = 60 * 60;
const LIFETIMES: [(i64, &str); 4] = [
    (HOUR / 4, "For 15 minutes"),
    (HOUR, "For an hour"),
    (24 * HOUR, "For a day"),
    (7 * 24 * HOUR, "For a week"),
];

#[component]
pub fn Guests(info: Signal<TerminalInfo>) -> impl IntoView {
    let toasts = expect_context::<PageContext>().toasts;
    let guests = Memo::new(move |_| info.get().guests);
    let lifetime = RwSignal::new(HOUR);
    let made = RwSignal::new(None::<GuestLink>);
    let creation = Creation::new();
    let invite = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let (id, ttl_s) = (info.get().id, lifetime.get());
        spawn_local(async move {
            let invited = creation
                .run(ttl_s.to_string(), |request_id| {
                    sharing::invite_guest(id.clone(), Some(ttl_s), request_id)
                })
                .await;
            // Nobody has seen it if the sheet has closed meanwhile.
            if let Some(link) = invited.and_then(|invited| toasts.report(invited))
                && let Some(Some(unseen)) = made.try_set(Some(link))
            {
                let _ = sharing::revoke_guest(unseen.id).await;
            }
        });
    };
    // A reply can come before the list that has its link.
    Effect::new(move |listed_before: Option<Option<GuestId>>| {
        let id = made.get()?.id;
        let is_listed = guests.read().iter().any(|guest| guest.id == id);
        if !is_listed && listed_before.flatten().as_ref() == Some(&id) {
            made.set(None);
        }
        is_listed.then_some(id)
    });
    let to_copy = move |GuestLink { link, .. }| {
        let text = link.clone();
        view! {
            <div class="inline-form">
                <input readonly aria-label="Guest link" value=link.clone() on:focus={|event| event_target::<web_sys::HtmlInputElement>(&event).select()} />
                <button type="button" class="button primary" on:click=move |_| clipboard::copy(link.clone(), "Guest link copied", toasts)>"Copy"</button>
            </div>
            <LoopbackNote text />
        }
    };
    let row = move |Guest { id, expires_at, .. }| {
        let id = StoredValue::new(id);
        let viewers = move || match guests
            .read()
            .iter()
            .find(|guest| guest.id == *id.read_value())
            .map_or(0, |guest| guest.viewers)
        {
            0 => "Nobody is watching".into(),
            count => format!("{count} watching"),
        };
        let is_revoking = RwSignal::new(false);
        let revoke = move |_| {
            let call = sharing::revoke_guest(id.get_value());
            is_revoking.set(true);
            spawn_local(async move {
                toasts.report(promptly(call).await);
                is_revoking.try_set(false);
            });
        };
        view! {
            <li class="row">
                <Icon icon=LuEye />
                <span class="list-text"><span>"Link until " {moment(expires_at)}</span><small>{viewers}</small></span>
                <button type="button" class="button" aria-busy=move || is_revoking.get().to_string() on:click=revoke>"Revoke"</button>
            </li>
        }
    };
    view! {
        <h3>"Guests"</h3>
        <p class="hint">"Anyone with a link watches the screen live, with no account. They can suggest a command, but cannot type."</p>
        <form class="inline-form" on:submit=invite>
            <select aria-label="How long the link works" on:change=move |event| lifetime.set(event_target_value(&event).parse().unwrap_or(HOUR))>
                {LIFETIMES.map(|(seconds, label)| view! { <option value=seconds selected=seconds == HOUR>{label}</option> })}
            </select>
            <button class="button" aria-busy=move || creation.is_underway.get().to_string()>"New guest link"</button>
        </form>
        {move || made.get().map(to_copy)}
        <Show when=move || !guests.read().is_empty()>
            <ul class="rows"><For each=move || guests.get() key=|guest| guest.id.clone() children=row /></ul>
        </Show>
    }
}
