//! Rows of tabs: the app's on a wide window, and one tab's panes on a narrow one.

use icondata_lu::{LuServer, LuUsers, LuX};
use leptos::prelude::*;
use model::arrangement::Tab;
use protocol::TerminalId;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use super::Terminals;
use crate::ui::{Icon, IconButton, MarkView, arrow};

/// One tab in a row: the terminals that it holds, and the one that it shows.
#[derive(Clone, Default, PartialEq)]
struct Item {
    element_id: String,
    terminal_ids: Vec<TerminalId>,
    shown: TerminalId,
}

#[component]
pub fn Tabs() -> impl IntoView {
    let arrangement = expect_context::<Terminals>().arrangement;
    let item = |tab: &Tab| Item {
        element_id: format!("tab-{}", tab.key),
        terminal_ids: tab.root.panes(),
        shown: tab.active_pane.clone(),
    };
    view! { <Row label="Terminals" items=Memo::new(move |_| arrangement.read().tabs().iter().map(item).collect()) closable=true /> }
}

#[component]
pub fn PaneTabs() -> impl IntoView {
    let arrangement = expect_context::<Terminals>().arrangement;
    let item = |id: TerminalId| Item {
        element_id: format!("pane-{id}"),
        terminal_ids: vec![id.clone()],
        shown: id,
    };
    let items = Memo::new(move |_| {
        arrangement
            .read()
            .active_tab()
            .iter()
            .flat_map(|tab| tab.root.panes())
            .map(item)
            .collect()
    });
    view! { <Row label="Panes" items closable=false /> }
}

#[component]
fn Row(label: &'static str, items: Memo<Vec<Item>>, closable: bool) -> impl IntoView {
    let ids = move || {
        items
            .read()
            .iter()
            .map(|item| item.element_id.clone())
            .collect::<Vec<_>>()
    };
    // A tab list may hold nothing but tabs, so it owns them from beside their close buttons.
    view! {
        <div class="tabs">
            <Show when=move || !items.read().is_empty()>
                <div role="tablist" aria-label=label aria-owns=move || ids().join(" ")></div>
            </Show>
            <For each=ids key=Clone::clone let:element_id>
                <TabView element_id items closable />
            </For>
        </div>
    }
}

#[component]
fn TabView(element_id: String, items: Memo<Vec<Item>>, closable: bool) -> impl IntoView {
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
    let first = move || {
        item.read()
            .terminal_ids
            .first()
            .cloned()
            .unwrap_or_default()
    };
    let title = Memo::new(move |_| terminals.title(&first()));
    let is_team = Memo::new(move |_| terminals.is_team(&first()));
    let machine = Memo::new(move |_| terminals.machine_name(&first()));
    let command = Memo::new(move |_| {
        let Item {
            shown,
            terminal_ids,
            ..
        } = item.get();
        [shown]
            .iter()
            .chain(&terminal_ids)
            .find_map(|id| terminals.info(id)?.activity.command)
    });
    let is_selected =
        Memo::new(move |_| terminals.active_id.read().as_ref() == Some(&item.read().shown));
    let close = move || terminals.close(item.get().terminal_ids);

    let tab = NodeRef::<leptos::html::Div>::new();
    Effect::new(move || {
        title.track();
        terminals.page.device.visible_area.track();
        if let Some((tab, row)) = tab
            .get()
            .filter(|_| is_selected.get())
            .and_then(|tab| Some((tab.clone(), tab.parent_element()?)))
        {
            let fits_at = tab.offset_left() + tab.offset_width() - row.client_width();
            row.set_scroll_left(row.scroll_left().max(fits_at).min(tab.offset_left()));
        }
    });
    let on_key = move |event: KeyboardEvent| match (arrow(&event), event.key().as_str()) {
        (Some((step, 0)), _) => {
            let items = items.get();
            let index = (position.get().unwrap_or(0) + items.len())
                .saturating_add_signed(step.into())
                % items.len().max(1);
            if let Some(next) = items.get(index) {
                terminals.activate(&next.shown);
                let _ = document()
                    .get_element_by_id(&next.element_id)
                    .map(|tab| tab.unchecked_into::<HtmlElement>().focus());
            }
        }
        (_, "F2") => terminals.rename(first()),
        (_, "Delete") => close(),
        _ => {}
    };
    view! {
        <div class="tab" class:is-selected=is_selected node_ref=tab>
            <button
                type="button"
                role="tab"
                id=element_id
                aria-selected=move || is_selected.get().to_string()
                tabindex=move || if is_selected.get() { 0 } else { -1 }
                on:click=move |_| terminals.select(&item.get().shown)
                on:dblclick=move |_| terminals.rename(first())
                on:auxclick=move |event| {
                    if event.button() == 1 {
                        close();
                    }
                }
                on:keydown=on_key
            >
                <MarkView mark=Signal::derive(move || terminals.mark(&item.read().terminal_ids)) />
                <Show when=move || is_team.get()><Icon icon=LuUsers /></Show>
                {move || machine.get().map(|name| view! { <span class="tab-machine" role="img" aria-label=format!("On {name}:") title=name.clone()><Icon icon=LuServer /></span> })}
                <span class="tab-title">{title}</span>
                {move || command.get().map(|command| view! { <span class="tab-command">{command}</span> })}
            </button>
            {closable.then(|| view! {
                <IconButton icon=LuX label=Signal::derive(move || format!("Close tab {}", title.get())) attr:tabindex="-1" on:click=move |_| close() />
            })}
        </div>
    }
}
