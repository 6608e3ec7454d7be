//! The command palette: one box that finds every action, terminal, channel and chat.

use icondata_lu::LuX;
use leptos::prelude::*;
use leptos::{ev, html};
use model::shortcuts::Shortcut;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlElement, KeyboardEvent};

use super::offers;
use crate::context::PageContext;
use crate::terminals::shortcut_of;
use crate::ui::{
    Action, Dialog, Icon, IconButton, arrow, close_around, has_open_dialog, is_for_ime, keep_focus,
};

const NAME: &str = "Command palette";
/// A few more letters find the rest.
const MOST_SHOWN: usize = 100;

#[component]
pub fn Palette() -> impl IntoView {
    let is_open = expect_context::<PageContext>().shows_palette;
    let keys = window_event_listener(ev::keydown, move |event| {
        if shortcut_of(&event) == Some(Shortcut::Palette) {
            event.prevent_default();
            if !has_open_dialog() {
                is_open.set(true);
            }
        }
    });
    on_cleanup(move || keys.remove());
    view! {
        <Show when=move || is_open.get()>
            <Dialog label=NAME class="palette" on_close=move || is_open.set(false)><Finder is_open /></Dialog>
        </Show>
    }
}

#[component]
fn Finder(is_open: RwSignal<bool>) -> impl IntoView {
    // Gathered once, so that no row moves between the look and the press.
    let all = untrack(offers::all);
    let found = RwSignal::new(Vec::new());
    let chosen = RwSignal::new(0);
    let search = move |query: &str| {
        let mut matches =
            model::palette::find(query, all.clone(), |action| (&action.label, &action.detail));
        matches.truncate(MOST_SHOWN);
        found.set(matches);
        chosen.set(0);
    };
    search("");

    let run = move |event: &Event, index: usize| {
        let action: Option<Action> = found.read().get(index).cloned();
        if let Some(action) = action {
            close_around(event);
            is_open.set(false);
            action.run();
        }
    };
    let on_key = move |event: KeyboardEvent| {
        let count = found.read().len().max(1);
        match (arrow(&event), event.key().as_str()) {
            _ if is_for_ime(&event) => return,
            (Some((0, step)), _) => {
                chosen.set((chosen.get() + count).saturating_add_signed(step.into()) % count)
            }
            (_, "Enter") => run(&event, chosen.get()),
            _ => return,
        }
        event.prevent_default();
    };
    let list = NodeRef::<html::Div>::new();
    Effect::new(move || {
        let row = document().get_element_by_id(&row_id(chosen.get()));
        if let Some((row, list)) = row
            .map(JsCast::unchecked_into::<HtmlElement>)
            .zip(list.get())
        {
            let fits_at = row.offset_top() + row.offset_height() - list.client_height();
            list.set_scroll_top(list.scroll_top().max(fits_at).min(row.offset_top()));
        }
    });
    let row = move |index: usize| {
        let content = move || {
            let Action {
                icon,
                label,
                detail,
                keys,
                ..
            } = found.read().get(index)?.clone();
            Some(
                view! { <Icon icon /><span>{label}</span><small>{detail}</small>{keys.map(|keys| view! { <kbd>{keys}</kbd> })} },
            )
        };
        view! {
            <div id=row_id(index) class="list-item" role="option" aria-selected=move || (chosen.get() == index).to_string() on:click=move |event| run(&event, index)>
                {content}
            </div>
        }
    };
    let is_empty = move || found.read().is_empty();
    view! {
        <div class="palette-query">
            <input
                role="combobox"
                aria-label="Find an action, terminal, channel or chat"
                aria-expanded=move || (!is_empty()).to_string()
                aria-controls="palette-list"
                aria-activedescendant=move || (!is_empty()).then(|| row_id(chosen.get()))
                placeholder="Action, terminal, channel or chat"
                autocapitalize="off"
                autocomplete="off"
                spellcheck="false"
                enterkeyhint="go"
                on:input=move |event| search(&event_target_value(&event))
                on:keydown=on_key
            />
            <IconButton icon=LuX label="Close" on:click=move |_| is_open.set(false) />
        </div>
        <div id="palette-list" class="palette-list" role="listbox" aria-label="Matches" hidden=is_empty node_ref=list on:mousedown=keep_focus>
            <For each=move || 0..found.read().len() key=|index| *index children=row />
        </div>
        <Show when=is_empty><p class="hint" role="status">"Nothing matches."</p></Show>
    }
}

fn row_id(index: usize) -> String {
    format!("palette-{index}")
}
