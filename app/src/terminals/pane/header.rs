//! The row above a pane that shares its tab, or that is shown in a chat.

use icondata_lu::{LuClipboardPaste, LuCopy, LuEllipsis, LuExpand, LuShrink, LuX};
use leptos::prelude::*;
use model::shortcuts::Shortcut;

use super::Pane;
use crate::terminals::alshival::PauseButton;
use crate::terminals::label::{MachineName, TerminalLabel};
use crate::ui::{ActionItems, IconButton, Menu, keep_focus};

#[component]
pub fn Header(pane: Pane) -> impl IntoView {
    let terminals = pane.terminals;
    let in_chat = move || {
        view! {
            <PauseButton of=pane.info />
            <IconButton icon=LuCopy label="Copy" hint=Shortcut::Copy.keys() on:click=move |_| pane.copy_selection() />
            <IconButton icon=LuClipboardPaste label="Paste" hint=Shortcut::Paste.keys() on:click=move |_| pane.paste_from_clipboard() />
        }
    };
    let zoom = move || {
        let toggle = move |_| terminals.toggle_zoom(&pane.id());
        let zoom = move || view! { <IconButton icon=LuExpand label="Zoom pane" hint=Shortcut::Zoom.keys() class:is-spare=true on:click=toggle /> };
        view! {
            <Show when=move || terminals.is_zoomed() fallback=zoom>
                <IconButton icon=LuShrink label="Unzoom pane" hint=Shortcut::Zoom.keys() labelled=true class:is-on=true on:click=toggle />
            </Show>
        }
    };
    let close = move || {
        let close = pane.close_action();
        view! { <IconButton icon=LuX label=close.label.clone() hint=Shortcut::ClosePane.keys() class:is-spare=true on:click=move |_| close.run() /> }
    };
    view! {
        <div class="pane-header">
            <div class="pane-label"><TerminalLabel id=pane.id() shows=pane.id() /><MachineName id=Some(pane.id()) /></div>
            <div class="pane-tools" on:mousedown=keep_focus>
                {pane.is_embedded.then(in_chat)}
                {(!pane.is_embedded).then(zoom)}
                <Menu icon=LuEllipsis label="More actions"><ActionItems groups=untrack(|| pane.more_actions()) /></Menu>
                {(!pane.is_embedded).then(close)}
            </div>
        </div>
    }
}
