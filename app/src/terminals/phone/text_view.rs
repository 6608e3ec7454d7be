//! The terminal's text as ordinary text, which a finger or a screen reader can select.

use leptos::html;
use leptos::prelude::*;

use crate::context::PageContext;
use crate::terminals::pane::Pane;
use crate::ui::task::spawn_owned;
use crate::ui::{clipboard, keep_focus};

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
    Effect::new(move || {
        text.track();
        // The dialog has no size until the frame after it opens.
        request_animation_frame(move || {
            page.try_get_untracked()
                .flatten()
                .inspect(|page| page.set_scroll_top(page.scroll_height()));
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
