//! The desktop: what every app shares, the windows and the dock.

mod apps;
mod device;
mod dock;
mod feed;
mod settings;
mod signed_out;
mod storage;
mod title_bar;
mod window;

use std::time::Duration;

use futures::future::select;
use leptos::prelude::*;
use model::drafts::Drafts;
use model::preferences::Preferences;
use protocol::{Session, Theme, User};
use wasm_bindgen_futures::JsFuture;

use crate::terminal::{self, Sessions};
use crate::ui::task::sleep;
use crate::ui::{Questions, Toasts};
pub(crate) use apps::{App, Windows};
pub(crate) use device::Device;
pub(crate) use feed::Feed;
pub(crate) use storage::{Slot, stored};
pub(crate) use title_bar::TitleBar;

/// After this the terminal starts with a fallback font.
const FONT_PATIENCE: Duration = Duration::from_secs(3);

/// Provided as context to every component.
#[derive(Clone, Copy)]
pub(crate) struct Desktop {
    pub session: StoredValue<Session>,
    pub preferences: RwSignal<Preferences>,
    pub drafts: RwSignal<Drafts>,
    pub theme: Memo<Theme>,
    pub device: Device,
    pub feed: Feed,
    pub windows: Windows,
    pub toasts: Toasts,
    pub questions: Questions,
    pub shows_people: RwSignal<bool>,
}

impl Desktop {
    /// The signed-in person, as the directory now has them.
    pub fn me(self) -> User {
        let at_load = self.session.get_value().user;
        self.feed.user(&at_load.id).unwrap_or(at_load)
    }
}

/// Replaces the loading screen that the server rendered.
pub fn start() {
    wasm_bindgen_futures::spawn_local(async {
        let Some(loading) = document().get_element_by_id("loading") else { return };
        let session = loading.get_attribute("data-session").unwrap_or_default();
        let Ok(session) = serde_json::from_str(&session) else {
            return drop(loading.set_attribute("data-failed", ""));
        };
        // xterm.js measures its cells once, with whatever font is there.
        let font = JsFuture::from(document().fonts().load(&format!("1em {}", terminal::FONT)));
        select(font, Box::pin(sleep(FONT_PATIENCE))).await;
        loading.remove();
        let _ = window()
            .local_storage()
            .ok()
            .flatten()
            .map(|storage| storage.remove_item(crate::SIGN_IN_KEY));
        mount_to_body(move || view! { <Root session /> });
    });
}

#[component]
fn Root(session: Session) -> impl IntoView {
    let (preferences, device) = (storage::shared::<Preferences>("preferences"), Device::watch());
    let drafts = storage::shared::<Drafts>(&format!("drafts.{}", session.user.id));
    drafts.write().recover();
    crate::ui::ignore_second_presses();
    let desktop = Desktop {
        windows: Windows::new(),
        feed: Feed::connect(device.wake, session.user.id.clone()),
        session: StoredValue::new(session),
        drafts,
        preferences,
        theme: Memo::new(move |_| preferences.read().theme.unwrap_or(device.theme.get())),
        device,
        toasts: Toasts::new(),
        questions: Questions::new(),
        shows_people: RwSignal::new(false),
    };
    provide_context(desktop);
    provide_context(Sessions::new(desktop));

    // On the root element, so that the page's own background and scrollbars follow.
    Effect::new(move || {
        let theme = if desktop.theme.get() == Theme::Light { "light" } else { "dark" };
        let class = format!("theme-{theme} text-{}", preferences.read().text_size.percent());
        document().document_element().inspect(|root| root.set_class_name(&class));
    });
    view! {
        <div
            class="desktop"
            class:is-touch=device.is_touch
            class:is-phone=device.is_phone
            class:is-short=device.is_short
            style=move || device.visible_area.get()
            on:dragover=ignore_files
            on:drop=ignore_files
        >
            <Show when=move || desktop.feed.refusal.read().is_none() fallback=signed_out::SignedOut>
                <window::Windows />
                <dock::Dock />
            </Show>
            {desktop.toasts.view()}
            {desktop.questions.view()}
        </div>
    }
}

/// A file that misses a pane would otherwise replace the page.
fn ignore_files(event: web_sys::DragEvent) {
    if crate::ui::carries_files(&event) {
        event.prevent_default();
    }
}
