//! Modal dialogs. The browser traps the focus, and returns it on closing.

use icondata_lu::LuX;
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::{IconButton, is_for_ime};

/// Open for as long as it is mounted. Escape and a press outside call `on_close`.
#[component]
pub fn Dialog(
    #[prop(into)] label: String,
    class: &'static str,
    #[prop(into)] on_close: Callback<()>,
    children: Children,
) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    Effect::new(move || _ = dialog.get().map(|dialog| dialog.show_modal()));
    on_cleanup(move || {
        dialog
            .try_get_untracked()
            .flatten()
            .iter()
            .for_each(|dialog| dialog.close())
    });
    // A selection that is dragged out of the dialog also ends in a click on the backdrop.
    let pressed_outside = StoredValue::new(false);
    view! {
        <dialog
            node_ref=dialog
            class=class
            aria-label=label
            on:cancel=move |event: web_sys::Event| {
                event.prevent_default();
                on_close.run(());
            }
            // In a search box, Escape would only clear the text.
            on:keydown=move |event| {
                if event.key() == "Escape" && !is_for_ime(&event) {
                    event.prevent_default();
                    event.stop_propagation();
                    on_close.run(());
                }
            }
            on:pointerdown=move |event| pressed_outside.set_value(event.target() == event.current_target())
            on:click=move |event| {
                if event.target() == event.current_target() && pressed_outside.get_value() {
                    on_close.run(());
                }
            }
        >
            <div class="dialog-content">{children()}</div>
        </dialog>
    }
}

/// A dialog with a heading and a close button, shown while `open` is true.
#[component]
pub fn Sheet(
    title: &'static str,
    open: RwSignal<bool>,
    #[prop(default = "sheet")] class: &'static str,
    children: ChildrenFn,
) -> impl IntoView {
    let children = StoredValue::new(children);
    view! {
        <Show when=move || open.get()>
            <Dialog label=title class on_close=move || open.set(false)>
                <div class="sheet-heading">
                    <h2>{title}</h2>
                    <IconButton icon=LuX label="Close" on:click=move |_| open.set(false) />
                </div>
                <div class="sheet-body">{children.read_value()()}</div>
            </Dialog>
        </Show>
    }
}

pub fn has_open_dialog() -> bool {
    matches!(document().query_selector("dialog[open]"), Ok(Some(_)))
}

/// Closes the dialog that an event came from, at once, so that the focus is back where it was
/// before a choice in the dialog acts.
pub fn close_around(event: &web_sys::Event) {
    if let Ok(Some(dialog)) = event_target::<web_sys::Element>(event).closest("dialog") {
        dialog
            .unchecked_into::<web_sys::HtmlDialogElement>()
            .close();
    }
}

/// Has each that is open close itself, as Escape would.
pub fn close_dialogs() {
    let Ok(dialogs) = document().query_selector_all("dialog[open]") else {
        return;
    };
    for dialog in (0..dialogs.length()).filter_map(|index| dialogs.get(index)) {
        let _ = web_sys::Event::new("cancel").map(|cancel| dialog.dispatch_event(&cancel));
    }
}
