//! A person's other machines: adding them, and removing them.

use icondata_lu::LuServer;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::limits::TITLE_CHARS;
use protocol::{MachineId, MachineInfo, MachineInvitation};

use crate::context::PageContext;
use crate::net::Creation;
use crate::ui::{Icon, LoopbackNote, Question, clipboard};
use api::machines;

#[component]
pub fn Machines() -> impl IntoView {
    let PageContext { feed, toasts, .. } = expect_context();
    let name = RwSignal::new(String::new());
    let invitation = RwSignal::new(None::<MachineInvitation>);
    let creation = Creation::new();
    let invite = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let wanted = name.get();
        spawn_local(async move {
            let call = |request_id| machines::invite(wanted.clone(), request_id);
            if let Some(made) = creation.run(wanted.clone(), call).await {
                invitation.try_set(toasts.report(made));
            }
        });
    };
    Effect::new(move || {
        let invited = invitation.get().map(|invitation| invitation.machine_id);
        if feed
            .machines
            .read()
            .iter()
            .any(|machine| Some(&machine.id) == invited.as_ref())
        {
            invitation.set(None);
            name.write().clear();
        }
    });
    let form = move || {
        view! {
            <form class="inline-form" on:submit=invite>
                <input aria-label="Name of the machine" placeholder="Name, such as laptop" required maxlength=TITLE_CHARS autocapitalize="off" bind:value=name />
                <button class="button primary">"Add machine"</button>
            </form>
        }
    };
    view! {
        <p class="hint">
            "Open terminals on your laptop or any other Linux machine. It dials out, and only you start terminals there. "
            <strong>"Whoever controls this server gets a shell on it."</strong>
        </p>
        <Show when=move || !feed.machines.read().is_empty()>
            <ul class="rows"><For each=move || feed.machines.get() key=|machine| machine.id.clone() let:machine><Row machine /></For></ul>
        </Show>
        {move || match invitation.get() {
            Some(invitation) => view! { <CommandCard command=invitation.command /> }.into_any(),
            None => form().into_any(),
        }}
    }
}

#[component]
fn Row(machine: MachineInfo) -> impl IntoView {
    let page = expect_context::<PageContext>();
    let MachineInfo { id, name, .. } = machine;
    let id = StoredValue::new(id);
    let is_online = move || {
        page.feed
            .machines
            .read()
            .iter()
            .any(|machine| machine.id == *id.read_value() && machine.online)
    };
    let own_name = name.clone();
    view! {
        <li class="row">
            <Icon icon=LuServer />
            <span class="list-text"><span>{name.clone()}</span><small>{move || if is_online() { "Online" } else { "Offline" }}</small></span>
            <button type="button" class="button" aria-label=format!("Remove {name}") on:click=move |_| spawn_local(remove(page, id.get_value(), own_name.clone()))>
                "Remove"
            </button>
        </li>
    }
}

async fn remove(page: PageContext, id: MachineId, name: String) {
    let question = Question {
        title: format!("Remove {name}?"),
        detail: "It is cut off at once, and its terminals end with all that runs in them.".into(),
        action: "Remove",
        is_destructive: true,
        ..Question::default()
    };
    if page.questions.confirm(question).await {
        page.toasts.report(machines::remove(id).await);
    }
}

#[component]
fn CommandCard(command: String) -> impl IntoView {
    let toasts = expect_context::<PageContext>().toasts;

    let copied = command.clone();
    view! {
        <div class="link-card">
            <div>
                <p>"Install neural-terminal on that machine, and run this there within an hour. It works once."</p>
                <pre class="quote" tabindex="0">{command.clone()}</pre>
                <LoopbackNote text=command />
                <button type="button" class="button primary" on:click=move |_| clipboard::copy(copied.clone(), "Command copied", toasts)>
                    "Copy command"
                </button>
            </div>
        </div>
    }
}
