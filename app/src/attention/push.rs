//! This browser's service worker, and its subscription to a push service.

use std::time::Duration;

use futures::future::{Either, select};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Notification, NotificationPermission};

use crate::context::PageContext;
use crate::net::{promptly, register_worker, workers};
use crate::ui::js::{call, get, listener, object, set};
use crate::ui::task::sleep;
use api::push;

/// A browser that cannot reach its push service may never say so.
const PATIENCE: Duration = Duration::from_secs(15);

#[derive(Clone, PartialEq)]
pub enum Standing {
    Off,
    Subscribing,
    Subscribed,
    /// With the reason why only an open page can notify.
    PageOnly(String),
}

#[derive(Clone, Copy)]
pub struct Push {
    pub standing: RwSignal<Standing>,
}

impl Push {
    /// It follows the preference, and subscribes afresh at each connection: the browser may have
    /// signed in again, or been given a new address.
    pub fn new(page: PageContext) -> Self {
        let standing = RwSignal::new(Standing::Off);
        let is_wanted = Memo::new(move |_| page.preferences.read().notifications);
        let is_current = Memo::new(move |_| page.feed.is_current.get());
        let round = StoredValue::new(0u32);
        Effect::new(move || {
            let is_wanted = is_wanted.get() && is_permitted();
            // Turning it off needs no server.
            let is_due = if is_wanted {
                is_current.get()
            } else {
                standing.get_untracked() != Standing::Off
            };
            if !is_due {
                return;
            }
            *round.write_value() += 1;
            let own_round = round.get_value();
            if is_wanted && standing.get_untracked() == Standing::Off {
                standing.set(Standing::Subscribing);
            }
            spawn_local(async move {
                let outcome = if is_wanted {
                    subscribe().await
                } else {
                    unsubscribe().await
                };
                if round.get_value() == own_round {
                    standing.set(outcome);
                }
            });
        });
        Self { standing }
    }

    pub fn is_subscribed(self) -> bool {
        self.standing.get() == Standing::Subscribed
    }
}

/// What keeps this browser from showing notifications at all, and how to mend that.
pub fn obstacle() -> Option<&'static str> {
    let is_apple_tab = get(&window().navigator(), &["standalone"]) == JsValue::FALSE;
    if !window().is_secure_context() {
        Some("Browsers show them only over HTTPS. Start the server with --expose, or use ntfy.")
    } else if get(&window(), &["Notification"]).is_undefined() {
        Some(match is_apple_tab {
            true => {
                "On an iPhone or iPad, first choose Share, Add to Home Screen, and open it from there."
            }
            false => "This browser has none. Use ntfy.",
        })
    } else {
        (Notification::permission() == NotificationPermission::Denied).then_some("This browser does not allow them here. Allow notifications in its settings for this site.")
    }
}

pub fn is_permitted() -> bool {
    obstacle().is_none() && Notification::permission() == NotificationPermission::Granted
}

async fn registration() -> JsValue {
    call(&workers(), "getRegistration", &[])
        .await
        .unwrap_or_default()
}

async fn subscribe() -> Standing {
    let subscribed = match select(Box::pin(try_to_subscribe()), Box::pin(sleep(PATIENCE))).await {
        Either::Left((outcome, _)) => outcome,
        Either::Right(_) => Err("This browser's push service did not answer.".into()),
    };
    subscribed.map_or_else(Standing::PageOnly, |()| Standing::Subscribed)
}

async fn try_to_subscribe() -> Result<(), String> {
    register_worker().await.map_err(
        |_| "This browser runs no service worker here. It needs a certificate that it trusts.",
    )?;
    let ready = JsFuture::from(js_sys::Promise::resolve(&get(&workers(), &["ready"]))).await;
    let manager = get(&ready.unwrap_or_default(), &["pushManager"]);
    let key = promptly(push::key())
        .await
        .map_err(|error| error.0.message)?
        .key;
    let options = object(json!({ "userVisibleOnly": true, "applicationServerKey": key }));
    let mut subscription = call(&manager, "subscribe", &[&options]).await;
    // It has one under the key of another server that was at this address.
    if subscription
        .as_ref()
        .is_err_and(|error| get(error, &["name"]) == "InvalidStateError")
    {
        unsubscribe().await;
        subscription = call(&manager, "subscribe", &[&options]).await;
    }
    let subscription = subscription.map_err(|_| "This browser has no push service.")?;
    let fields = call(&subscription, "toJSON", &[]).await.unwrap_or_default();
    let field = |path| get(&fields, path).as_string().unwrap_or_default();
    let saved = promptly(push::subscribe(
        field(&["endpoint"]),
        field(&["keys", "p256dh"]),
        field(&["keys", "auth"]),
    ))
    .await;
    saved.map(drop).map_err(|error| error.0.message)
}

/// If the server does not hear of it, the push service tells it.
async fn unsubscribe() -> Standing {
    let manager = get(&registration().await, &["pushManager"]);
    let subscription = call(&manager, "getSubscription", &[])
        .await
        .unwrap_or_default();
    if let Some(endpoint) = get(&subscription, &["endpoint"]).as_string() {
        let _ = call(&subscription, "unsubscribe", &[]).await;
        let _ = promptly(push::unsubscribe(endpoint)).await;
    }
    Standing::Off
}

/// `open` is given the path of a notification that was tapped.
pub fn on_tap(open: impl Fn(String) + 'static) {
    let heard = listener(move |event| {
        get(&event, &["data", "open"])
            .as_string()
            .into_iter()
            .for_each(&open)
    });
    if workers().is_object() {
        set(&workers(), "onmessage", &heard);
    }
}

pub async fn show(title: String, options: js_sys::Object) {
    let _ = call(
        &registration().await,
        "showNotification",
        &[&title.into(), &options],
    )
    .await;
}

/// Takes down the notifications of what has been seen since, on any device. A test's stays.
pub async fn close_all_but(paths: Vec<String>) {
    let shown = call(&registration().await, "getNotifications", &[]).await;
    for notification in shown.iter().flat_map(js_sys::Array::from) {
        let path = get(&notification, &["tag"]).as_string().unwrap_or_default();
        if path != "/" && !paths.contains(&path) {
            notification.unchecked_into::<Notification>().close();
        }
    }
}
