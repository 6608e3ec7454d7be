//! One tab.

use icondata_lu::{LuPencil, LuX};
use leptos::html;
use leptos::prelude::*;
use model::layout::Edit;
use model::naming;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use super::Item;
use super::dragging::TabDrag;
use crate::terminals::Terminals;
use crate::terminals::label::TerminalLabel;
use crate::ui::{Action, ActionItems, IconButton, MarkView, Popup, arrow, keep_focus, position_at};

fn focus(element_id: &str) {
    let _ = document()
        .get_element_by_id(element_id)
        .map(|tab| tab.unchecked_into::<HtmlElement>().focus());
}

#[component]
pub fn TabView(
    element_id: String,
    items: Memo<Vec<Item>>,
    row: NodeRef<html::Div>,
    holds_tabs: bool,
) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let own_id = element_id.clone();
    let position = Memo::new(move |_| {
        items
            .read()
            .iter()
            .position(|item| item.element_id == own_id)
    });
    let item = Memo::new(move |_| {
        position
            .get()
            .and_then(|position| items.read().get(position).cloned())
            .unwrap_or_default()
    });
    let first = Memo::new(move |_| {
        item.read()
            .terminal_ids
            .first()
            .cloned()
            .unwrap_or_default()
    });
    let shown = Memo::new(move |_| item.get().shown);
    let is_selected = Memo::new(move |_| terminals.active_id.get() == Some(shown.get()));
    let tooltip = move || {
        let info = terminals.info(&shown.get())?;
        Some(format!(
            "{}\n{}",
            naming::name(&info),
            naming::detail(&info)
        ))
    };
    let close = move || terminals.close(item.get().terminal_ids);

    let on_key = move |event: KeyboardEvent| match (arrow(&event), event.key().as_str()) {
        (Some((step, 0)), _) if event.shift_key() && holds_tabs => {
            let element_id = item.get().element_id;
            terminals.shift_tab(first.get(), step.into());
            // An element that moves loses the focus.
            request_animation_frame(move || focus(&element_id));
        }
        (Some((step, 0)), _) => {
            let items = items.get();
            let index = (position.get().unwrap_or(0) + items.len())
                .saturating_add_signed(step.into())
                % items.len().max(1);
            if let Some(next) = items.get(index) {
                terminals.activate(&next.shown);
                focus(&next.element_id);
            }
        }
        (_, "F2") => terminals.rename(first.get()),
        (_, "Delete") => close(),
        _ => {}
    };
    let drag = TabDrag::new(row);
    let drop = move |_| {
        if let Some(position) = position.try_get().flatten().and_then(|from| drag.end(from)) {
            terminals.layout.edit(Edit::MoveTab {
                id: first.get(),
                position,
            });
            terminals.focus_active();
        }
    };
    let menu = RwSignal::new(None);
    let actions = move || {
        let Item { terminal_ids, .. } = item.get();
        let id = first.get();
        let moves = if holds_tabs {
            terminals.move_actions(&id)
        } else {
            Vec::new()
        };
        let may_rename = terminals.info(&id).is_some_and(|info| info.can_manage);
        let rename = may_rename
            .then(|| Action::new(LuPencil, "Rename", move || terminals.rename(id.clone())));
        let close = Action::new(LuX, "Close tab", move || {
            terminals.close(terminal_ids.clone())
        });
        vec![Vec::from_iter(rename), moves, vec![close]]
    };
    view! {
        <div
            class="tab"
            class:is-selected=is_selected
            class:is-dragged=move || drag.offset.read().is_some()
            style:translate=move || drag.offset.get().map(|offset| format!("{offset}px"))
        >
            <button
                type="button"
                role="tab"
                id=element_id
                title=tooltip
                aria-selected=move || is_selected.get().to_string()
                tabindex=move || if is_selected.get() { 0 } else { -1 }
                on:click=move |_| terminals.select(&shown.get())
                on:dblclick=move |_| terminals.rename(first.get())
                on:mousedown=move |event| {
                    if event.button() != 0 {
                        keep_focus(event);
                    }
                }
                on:auxclick=move |event| {
                    if event.button() == 1 {
                        close();
                    }
                }
                on:contextmenu=move |event| menu.set(Some(position_at(&event)))
                on:pointerdown=move |event| {
                    if holds_tabs {
                        drag.begin(&event);
                    }
                }
                on:pointermove=move |event| drag.follow(&event, position.get().unwrap_or(0))
                on:lostpointercapture=drop
                on:keydown=on_key
            >
                <MarkView mark=Signal::derive(move || terminals.mark(&item.read().terminal_ids)) />
                <TerminalLabel id=first shows=shown />
            </button>
            {holds_tabs.then(|| view! {
                <IconButton icon=LuX label=Signal::derive(move || format!("Close tab {}", terminals.title(&first.get()))) attr:tabindex="-1" on:click=move |_| close() />
            })}
            <Popup label="Tab" position=menu><ActionItems groups=untrack(actions) /></Popup>
        </div>
    }
}
