//! The terminal's text as ordinary text, which a finger or a screen reader can select.

use leptos::html;
use leptos::prelude::*;

use crate::desktop::Desktop;
use crate::terminal::pane::Pane;
use crate::ui::{clipboard, keep_focus};

#[component]
pub fn TextView(pane: Pane) -> impl IntoView {
    let toasts = expect_context::<Desktop>().toasts;
    let text = StoredValue::new(pane.emulator().shown_text());
    let page = NodeRef::<html::Pre>::new();
    // The dialog has no size until the frame after it opens.
    request_animation_frame(move || {
        page.try_get_untracked()
            .flatten()
            .inspect(|page| page.set_scroll_top(page.scroll_height()));
    });
    let copy = move |text: String| {
        clipboard::copy(text, "Copied", toasts);
        pane.shows_text.set(false);
    };
    let has_no_selection = RwSignal::new(false);
    let copy_selection = move |_| {
        let selection = window()
            .get_selection()
            .ok()
            .flatten()
            .map(|selection| String::from(selection.to_string()));
        selection.filter(|text| !text.is_empty()).map_or_else(|| has_no_selection.set(true), copy);
    };
    view! {
        <pre class="text-view" tabindex="0" node_ref=page>{text.get_value()}</pre>
        <p class="hint" class:is-problem=has_no_selection aria-live="polite">
            {move || if has_no_selection.get() { "Select some text first." } else { "A wrapped line is copied as one line." }}
        </p>
        <div class="actions" on:mousedown=keep_focus>
            <button type="button" class="button" on:click=move |_| copy(text.get_value())>"Copy all"</button>
            <button type="button" class="button primary" on:click=copy_selection>"Copy selection"</button>
        </div>
    }
}
