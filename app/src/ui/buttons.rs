//! Icons, from Lucide, and the buttons that carry them.

use icondata_core::Icon as IconData;
use leptos::prelude::*;
use web_sys::MouseEvent;

#[component]
pub fn Icon(icon: IconData) -> impl IntoView {
    view! { <svg class="icon" viewBox=icon.view_box aria-hidden="true" inner_html=icon.data></svg> }
}

/// A button named `label`. Add `on:click` where it is used.
#[component]
pub fn IconButton(
    icon: IconData,
    #[prop(into)] label: Signal<String>,
    /// Shows the label beside the icon where there is room.
    #[prop(optional)]
    labelled: bool,
    /// More for the tooltip, such as a shortcut.
    #[prop(optional, into)]
    hint: Option<String>,
) -> impl IntoView {
    let tooltip = move || match hint.as_ref().filter(|hint| !hint.is_empty()) {
        Some(hint) => format!("{} ({hint})", label.get()),
        None => label.get(),
    };
    view! {
        <button type="button" class="icon-button" aria-label=label title=tooltip>
            <Icon icon />
            {labelled.then(|| view! { <span class="icon-label">{label}</span> })}
        </button>
    }
}

/// For `on:mousedown`: a press leaves the focus, and so a phone's keyboard, as it is.
pub fn keep_focus(event: MouseEvent) {
    event.prevent_default();
}
