//! The browsers that a person is signed in on.

use icondata_lu::{LuMonitorSmartphone, LuPencil};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::SignedInDevice;

use super::link::{LinkCard, shown_link};
use crate::context::PageContext;
use crate::net::Creation;
use crate::ui::time::moment;
use crate::ui::{Icon, IconButton, Question};
use api::people;

#[component]
pub fn Devices() -> impl IntoView {
    let PageContext {
        feed,
        toasts,
        questions,
        ..
    } = expect_context();
    let devices = Memo::new(move |_| feed.team.read().devices.clone());
    let link = shown_link();
    let creation = Creation::new();
    let add = move || {
        spawn_local(async move {
            let made = creation.run(String::new(), people::link_device).await;
            if let Some(made) = made.and_then(|made| toasts.report(made)) {
                link.try_set(Some(made.into()));
            }
        })
    };
    let rename = move |SignedInDevice { id, name, .. }| {
        spawn_local(async move {
            let question = Question {
                title: "Rename device".into(),
                field: Some(("Name", name)),
                action: "Rename",
                ..Question::default()
            };
            if let Some(name) = questions.ask(question).await {
                toasts.report(people::rename_device(id, name).await);
            }
        });
    };

    let row = move |device: SignedInDevice| {
        let own = StoredValue::new(device.clone());
        let sign_out = move |_| {
            let id = own.get_value().id;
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
                <IconButton icon=LuPencil label=format!("Rename {}", device.name) on:click=move |_| rename(own.get_value()) />
                <button type="button" class="button" aria-label=format!("Sign out {}", device.name) on:click=sign_out>"Sign out"</button>
            </li>
        }
    };
    view! {
        <ul class="rows"><For each=move || devices.get() key=|device| (device.id.clone(), device.name.clone(), device.last_seen_at) children=row /></ul>
        {move || match link.get() {
            Some(shown) => view! { <LinkCard shown renew=add note="This link signs in as you, once, within 10 minutes." /> }.into_any(),
            None => view! { <button type="button" class="button primary" on:click=move |_| add()>"Add a phone"</button> }.into_any(),
        }}
    }
}
