//! The window manager: the frames around the apps, and the dock. No feature imports it.

mod appearance;
mod dock;
mod frames;
mod later;
mod offers;
mod palette;
mod settings;
mod sheets;
mod signed_out;

use std::time::Duration;

use futures::future::{join, select};
use leptos::prelude::*;
use model::fonts;
use protocol::{SignedIn, TerminalList};
use wasm_bindgen_futures::JsFuture;

use crate::attention::Needs;
use crate::context::PageContext;
use crate::rooms::Calls;
use crate::terminals::{StatusBar, Terminals};
use crate::ui::js::{call, object};
use crate::ui::task::{next_frame, sleep, spawn_owned};

/// After this the terminal starts with a fallback font.
const FONT_PATIENCE: Duration = Duration::from_secs(3);

/// Replaces the loading screen that the server rendered.
pub fn start() {
    wasm_bindgen_futures::spawn_local(async {
        let Some(loading) = document().get_element_by_id("loading") else {
            return;
        };
        let signed_in = loading.get_attribute("data-session").unwrap_or_default();
        let Ok(signed_in) = serde_json::from_str::<SignedIn>(&signed_in) else {
            return drop(loading.set_attribute("data-failed", ""));
        };
        let first_list = loading.get_attribute("data-terminals").unwrap_or_default();
        let first_list = serde_json::from_str(&first_list).ok();
        let renderer = crate::terminals::await_renderer();
        // Cells that were measured in another font would give the shell a wrong size first.
        let family = fonts::family(&signed_in.appearance.font);
        let font = JsFuture::from(
            document()
                .fonts()
                .load(&format!("1em {family}, {}", fonts::family(""))),
        );
        join(select(font, Box::pin(sleep(FONT_PATIENCE))), renderer).await;
        loading.remove();
        let _ = window()
            .local_storage()
            .ok()
            .flatten()
            .map(|storage| storage.remove_item(crate::SIGN_IN_KEY));
        mount_to_body(move || view! { <Root signed_in first_list /> });
    });
}

#[component]
fn Root(signed_in: SignedIn, first_list: Option<TerminalList>) -> impl IntoView {
    crate::ui::ignore_second_presses();
    let page = PageContext::new(signed_in);
    let device = page.device;
    provide_context(page);
    provide_context(Calls::new(page));
    let terminals = Terminals::new(page);
    provide_context(terminals);
    first_list
        .into_iter()
        .for_each(|list| terminals.start_from(list));
    later::load_after_prompt(terminals);
    provide_context(Needs::new(page, terminals));
    provide_context(sheets::Sheets::default());
    Effect::new(move || {
        device.visible_area.track();
        spawn_owned(keep_field_in_view());
    });

    Effect::new(move || appearance::apply_to_page(page));
    view! {
        <div
            class="desktop"
            class:is-touch=device.is_touch
            class:is-phone=device.is_phone
            class:is-short=device.is_short
            class:has-keyboard=device.has_keyboard
            style=move || device.visible_area.get()
            on:dragover=ignore_files
            on:drop=ignore_files
        >
            <Show when=move || page.feed.refusal.read().is_none() fallback=signed_out::SignedOut>
                <frames::Frames />
                <div class="bottom-bar">
                    <dock::Dock />
                    <Show when=move || !device.is_phone.get()><StatusBar /></Show>
                </div>
                <sheets::SheetViews />
                <palette::Palette />
            </Show>
            {page.toasts.view()}
            {page.questions.view()}
        </div>
    }
}

/// A dialog shrinks as a keyboard comes up, which can scroll away the field that raised it.
async fn keep_field_in_view() {
    next_frame().await;
    if let Ok(Some(field)) = document().query_selector("dialog[open] :is(input, textarea):focus") {
        let options = object(serde_json::json!({ "block": "nearest" }));
        let _ = call(&field, "scrollIntoView", &[&options]).await;
    }
}

/// A file that misses a pane would otherwise replace the page.
fn ignore_files(event: web_sys::DragEvent) {
    if crate::ui::carries_files(&event) {
        event.prevent_default();
    }
}
