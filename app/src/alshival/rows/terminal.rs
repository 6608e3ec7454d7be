//! A terminal that the agent opened, which can be used without leaving the chat.

use icondata_lu::LuSquareTerminal;
use leptos::prelude::*;
use protocol::TerminalId;

use crate::terminals::{PaneView, Terminals};
use crate::ui::Icon;

pub fn view(id: TerminalId, title: String) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let id = StoredValue::new(id);
    let is_shown = RwSignal::new(false);
    let is_there = Memo::new(move |_| terminals.info(&id.read_value()).is_some());
    let toggle = move |event: web_sys::MouseEvent| {
        *is_shown.write() ^= true;
        super::keep_in_view(&event);
    };
    view! {
        <div class="card">
            <div class="card-heading">
                <Icon icon=LuSquareTerminal />
                <span>"Opened "<strong>{title}</strong></span>
                <Show when=move || is_there.get() fallback=|| view! { <small>"Closed"</small> }>
                    <div class="actions">
                        <button type="button" class="button" on:click=toggle>{move || if is_shown.get() { "Hide" } else { "Show here" }}</button>
                        <button type="button" class="button" on:click=move |_| terminals.open(&id.get_value())>"Open in Terminal"</button>
                    </div>
                </Show>
            </div>
            <Show when=move || is_shown.get() && is_there.get()>
                <div class="embedded-terminal"><PaneView id=id.get_value() is_shown=true has_header=true is_embedded=true /></div>
            </Show>
        </div>
    }
}
