//! The terminal's text as ordinary text, which a finger or a screen reader can select.

use leptos::html;
use leptos::prelude::*;

use crate::context::PageContext;
use crate::terminals::pane::Pane;
use crate::ui::task::spawn_owned;
use crate::ui::{clipboard, keep_focus};

/// How far down the page a character is, given how many UTF-16 units from the end it starts.
fn top_of(page: &web_sys::Element, from_end: usize) -> Option<i32> {
    let text = page.first_child()?;
    let start = text
        .text_content()?
        .encode_utf16()
        .count()
        .checked_sub(from_end)? as u32;
    let character = document().create_range().ok()?;
    character.set_start(&text, start).ok()?;
    character.set_end(&text, start + 1).ok()?;
    let below = character.get_bounding_client_rect().top() - page.get_bounding_client_rect().top();
    Some(page.scroll_top() + below as i32 - page.client_top())
}

#[component]
pub fn TextView(pane: Pane) -> impl IntoView {
    let toasts = expect_context::<PageContext>().toasts;
    let text = RwSignal::new(pane.emulator().shown_text());
    let is_loading =
        RwSignal::new(pane.lacks_lines.get_untracked() && !pane.emulator().is_alternate());
    if is_loading.get_untracked() {
        spawn_owned(async move {
            text.set(pane.whole_text().await);
            is_loading.set(false);
        });
    }
    let page = NodeRef::<html::Pre>::new();
    let has_no_selection = RwSignal::new(false);
    let place = pane.emulator().text_from_view_on();
    Effect::new(move || {
        text.track();
        // The dialog has no size until the frame after it opens.
        request_animation_frame(move || {
            if let Some(page) = page.try_get_untracked().flatten() {
                let top = place.and_then(|from_end| top_of(&page, from_end));
                page.set_scroll_top(top.unwrap_or(page.scroll_height()));
            }
        });
    });
    let hint = move || match (is_loading.get(), has_no_selection.get()) {
        (true, _) => "Earlier lines are still loading…",
        (_, true) => "Select some text first.",
        _ => "A wrapped line is copied as one line.",
    };
    let copy = move |text: String| {
        clipboard::copy(text, "Copied", toasts);
        pane.shows_text.set(false);
    };
    let copy_selection = move |_| {
        let selection = window()
            .get_selection()
            .ok()
            .flatten()
            .map(|selection| String::from(selection.to_string()));
        selection
            .filter(|text| !text.is_empty())
            .map_or_else(|| has_no_selection.set(true), copy);
    };
    view! {
        <pre class="text-view" tabindex="0" node_ref=page>{text}</pre>
        <p class="hint" class:is-problem=has_no_selection aria-live="polite">{hint}</p>
        <div class="actions" on:mousedown=keep_focus>
            <button type="button" class="button" disabled=is_loading on:click=move |_| copy(text.get())>"Copy all"</button>
            <button type="button" class="button primary" data-repeats on:click=copy_selection>"Copy selection"</button>
        </div>
    }
}
