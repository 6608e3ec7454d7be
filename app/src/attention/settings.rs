//! How this person is called: by this browser, and by ntfy.

use leptos::prelude::*;
use protocol::PushTest;
use wasm_bindgen::JsCast;
use web_sys::Notification;

use super::Needs;
use super::push::{self, Standing};
use crate::net::promptly;
use crate::ui::js::{call, get, object};
use crate::ui::task::{Tasks, spawn_owned};

#[component]
pub fn NotificationSettings() -> impl IntoView {
    let needs = expect_context::<Needs>();
    let tasks = Tasks::new();
    let has_ntfy = RwSignal::new(false);
    let outcome = RwSignal::new(None::<Result<String, String>>);
    let is_testing = RwSignal::new(false);
    let test = move |_| {
        if is_testing.get() {
            return;
        }
        is_testing.set(true);
        outcome.set(None);
        tasks.spawn(async move {
            let is_page_only = matches!(needs.push.standing.get_untracked(), Standing::PageOnly(_));
            if is_page_only {
                show_test().await;
            }
            let tested = promptly(api::push::test())
                .await
                .map_err(|error| error.0.message);
            outcome.set(Some(tested.and_then(|test| describe(test, is_page_only))));
            is_testing.set(false);
        });
    };
    let can_test = move || has_ntfy.get() || needs.push.standing.get() != Standing::Off;
    view! {
        <BrowserSwitch />
        <Ntfy has_ntfy />
        <Show when=can_test>
            <div class="setting">
                <small role="status" class:is-problem=move || matches!(*outcome.read(), Some(Err(_)))>
                    {move || outcome.get().map(|outcome| outcome.unwrap_or_else(|problem| problem))}
                </small>
                <button type="button" class="button" aria-busy=move || is_testing.get().to_string() on:click=test>"Send a test"</button>
            </div>
        </Show>
    }
}

fn describe(PushTest { sent, problems }: PushTest, was_shown_here: bool) -> Result<String, String> {
    match (sent, problems.is_empty()) {
        (0, true) if was_shown_here => Ok("Shown by this page. Nothing was pushed.".into()),
        (0, true) => Err("There is nowhere to send it yet.".into()),
        (1, true) => Ok("Sent. It should arrive in a moment.".into()),
        (_, true) => Ok(format!("Sent to {sent} places.")),
        (0, false) => Err(problems.join(" ")),
        (_, false) => Err(format!("Sent to {sent}, but {}", problems.join(" "))),
    }
}

async fn show_test() {
    let options =
        object(serde_json::json!({ "body": "This is how you will be called.", "tag": "/" }));
    if Notification::new_with_options("Neural Terminal", options.unchecked_ref()).is_err() {
        push::show("Neural Terminal".into(), options).await;
    }
}

#[component]
fn BrowserSwitch() -> impl IntoView {
    let needs = expect_context::<Needs>();
    let preferences = needs.page.preferences;
    let tasks = Tasks::new();
    // Nothing signals a change of permission, but it is made on another screen, or in a prompt.
    let asked = Trigger::new();
    let focus = window_event_listener(leptos::ev::focus, move |_| asked.notify());
    on_cleanup(move || focus.remove());
    let obstacle = Memo::new(move |_| {
        asked.track();
        push::obstacle()
    });
    let is_on = move || {
        asked.track();
        preferences.read().notifications && push::is_permitted()
    };
    let change = move |event| {
        let is_wanted = event_target_checked(&event);
        preferences.write().notifications = is_wanted && push::is_permitted();
        if is_wanted && !push::is_permitted() {
            tasks.spawn(async move {
                let _ = call(&get(&window(), &["Notification"]), "requestPermission", &[]).await;
                preferences.write().notifications = push::is_permitted();
                asked.notify();
            });
        }
    };
    let detail = move || match needs.push.standing.get() {
        Standing::Off => "When something needs you, even with this page closed.".into(),
        Standing::Subscribing => "Turning on…".into(),
        Standing::Subscribed => "On for this browser, even with this page closed.".into(),
        Standing::PageOnly(reason) => format!("Only while this page is open. {reason}"),
    };
    move || {
        match obstacle.get() {
        Some(obstacle) => view! { <div class="setting"><span>"Notifications" <small>{obstacle}</small></span></div> }.into_any(),
        None => view! {
            <label class="setting">
                <span>"Notifications" <small aria-live="polite">{detail}</small></span>
                <input type="checkbox" role="switch" prop:checked=is_on on:change=change />
            </label>
        }
        .into_any(),
    }
    }
}

#[component]
fn Ntfy(has_ntfy: RwSignal<bool>) -> impl IntoView {
    let tasks = Tasks::new();
    let typed = RwSignal::new(String::new());
    let saved = RwSignal::new(String::new());
    let problem = RwSignal::new(None::<String>);
    let take = move |asked_with: String, address: Option<String>| {
        has_ntfy.set(address.is_some());
        saved.set(address.unwrap_or_default());
        // The person may have typed on meanwhile.
        if typed.get_untracked() == asked_with {
            typed.set(saved.get_untracked());
        }
    };
    let is_current = expect_context::<Needs>().page.feed.is_current;
    Effect::new(move || {
        is_current.track();
        spawn_owned(async move {
            let loaded = promptly(api::push::ntfy()).await;
            problem.set(
                loaded
                    .map(|ntfy| take(saved.get_untracked(), ntfy.address))
                    .err()
                    .map(|error| error.0.message),
            );
        });
    });
    let save = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let address = typed.get();
        tasks.spawn(async move {
            let outcome = promptly(api::push::set_ntfy(address.clone())).await;
            problem.set(
                outcome
                    .map(|ntfy| take(address, ntfy.address))
                    .err()
                    .map(|error| error.0.message),
            );
        });
    };
    let hint = move || match (problem.get(), has_ntfy.get()) {
        (Some(problem), _) => problem,
        (None, true) => {
            "ntfy gets your notices, until the browser that saved this signs out.".into()
        }
        (None, false) => {
            "Or use the ntfy app, which needs no HTTPS. Anyone who guesses the topic can read it."
                .into()
        }
    };
    view! {
        <form class="ntfy" on:submit=save>
            <div class="inline-form">
                <input aria-label="ntfy address" aria-describedby="ntfy-hint" placeholder="https://ntfy.sh/a-long-secret-topic" inputmode="url" autocapitalize="off" autocomplete="off" spellcheck="false" bind:value=typed />
                <Show when=move || typed.read().trim() != *saved.read()><button class="button">"Save"</button></Show>
            </div>
            <small id="ntfy-hint" aria-live="polite" class:is-problem=move || problem.read().is_some()>{hint}</small>
        </form>
    }
}
