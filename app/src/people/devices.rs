//! The browsers that a person is signed in on.

use icondata_lu::LuMonitorSmartphone;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::SignedInDevice;

use super::link::LinkCard;
use crate::api::people;
use crate::desktop::Desktop;
use crate::ui::Icon;
use crate::ui::time::moment;

#[component]
pub fn Devices() -> impl IntoView {
    let Desktop { feed, toasts, .. } = expect_context();
    let devices = Memo::new(move |_| feed.team.read().devices.clone());
    let link = RwSignal::new(None);
    // A new device in the list means that the link has been spent.
    let count = Memo::new(move |_| devices.read().len());
    Effect::watch(move || count.get(), move |_, _, _| link.set(None), false);
    let add = move |_| {
        spawn_local(async move { _ = link.try_set(toasts.report(people::link_device().await)) })
    };

    let row = move |device: SignedInDevice| {
        let sign_out = move |_| {
            let id = device.id.clone();
            spawn_local(async move { _ = toasts.report(people::sign_out_device(id).await) });
        };
        let seen = if device.is_current {
            "This device".into()
        } else {
            format!("Last opened {}", moment(device.last_seen_at))
        };
        view! {
            <li class="row">
                <Icon icon=LuMonitorSmartphone />
                <span class="list-text"><span>{device.name.clone()}</span><small>{seen}</small></span>
                <button type="button" class="button" aria-label=format!("Sign out {}", device.name) on:click=sign_out>"Sign out"</button>
            </li>
        }
    };
    view! {
        <ul class="rows">{move || devices.get().into_iter().map(row).collect_view()}</ul>
        {move || match link.get() {
            Some(link) => view! { <LinkCard link note="Scan this with your phone within 10 minutes. It signs in as you, once." /> }.into_any(),
            None => view! { <button type="button" class="button primary" on:click=add>"Add a phone"</button> }.into_any(),
        }}
    }
}
