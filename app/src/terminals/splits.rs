//! The panes of every tab, placed by their splits, and the dividers between them.

use leptos::html;
use leptos::prelude::*;
use model::Rect;
use model::layout::Edit;
use model::split::{Direction, Divider, Placement};
use protocol::TerminalId;
use web_sys::{KeyboardEvent, PointerEvent};

use super::Terminals;
use super::pane::PaneView;
use crate::ui::{Drag, arrow};

/// How far an arrow key moves a divider, as a share of what it divides.
const STEP: f64 = 0.05;

/// With `is_narrow`, only the active pane shows. The others stay mounted and connected.
#[component]
pub fn Splits(is_narrow: Signal<bool>, is_window_shown: Signal<bool>) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let area = NodeRef::<html::Div>::new();
    let placement = Memo::new(move |_| {
        terminals
            .arrangement
            .read()
            .active_tab()
            .map(|tab| tab.place(is_narrow.get()))
            .unwrap_or_default()
    });
    let has_headers = Memo::new(move |_| terminals.is_split() && !is_narrow.get());
    // A pane connects when its tab is first shown, and then stays.
    let mounted = Memo::new(move |before: Option<&Vec<TerminalId>>| {
        let arrangement = terminals.arrangement.read();
        let open = arrangement.panes();
        let mut mounted: Vec<_> = before
            .into_iter()
            .flatten()
            .filter(|id| open.contains(id))
            .cloned()
            .collect();
        let in_tab = arrangement
            .active_tab()
            .map(|tab| tab.root.panes())
            .unwrap_or_default();
        for id in in_tab.iter().chain(&*terminals.in_background.read()) {
            if open.contains(id) && !mounted.contains(id) {
                mounted.push(id.clone());
            }
        }
        mounted
    });
    let slot = move |id: TerminalId| {
        let own = id.clone();
        let rect = Memo::new(move |_| {
            let placement = placement.read();
            placement
                .panes
                .iter()
                .find(|(id, _)| *id == own)
                .map(|(_, rect)| *rect)
        });
        let is_shown = Memo::new(move |_| rect.read().is_some() && is_window_shown.get());
        view! {
            <div class="pane-slot" hidden=move || rect.read().is_none() style=move || rect.get().map(|rect| rect.css()).unwrap_or_default()>
                <PaneView id is_shown has_header=Signal::derive(move || has_headers.get() && rect.read().is_some()) />
            </div>
        }
    };
    let dividers = move || placement.get().dividers;
    view! {
        <div class="splits" class:has-headers=has_headers node_ref=area>
            <For each=move || mounted.get() key=Clone::clone children=slot />
            <For each=dividers key=|divider| (divider.before.clone(), divider.direction) let:initial>
                <DividerView initial placement area />
            </For>
        </div>
    }
}

#[component]
fn DividerView(
    initial: Divider,
    placement: Memo<Placement>,
    area: NodeRef<html::Div>,
) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let is_upright = initial.direction == Direction::Beside;
    let divider = Memo::new(move |_| {
        placement
            .read()
            .dividers
            .iter()
            .find(|divider| divider.before == initial.before)
            .unwrap_or(&initial)
            .clone()
    });
    let move_to = move |ratio| {
        terminals.layout.edit(Edit::MoveDivider {
            before: divider.get().before,
            ratio,
        });
    };
    let style = move || {
        let after = divider.read().sides()[1];
        if is_upright {
            Rect {
                width: 0.0,
                ..after
            }
        } else {
            Rect {
                height: 0.0,
                ..after
            }
        }
        .css()
    };
    let drag = Drag::new();
    let follow = move |event: PointerEvent| {
        if let Some((_, area)) = drag.follow(&event).zip(area.get()) {
            let area = area.get_bounding_client_rect();
            let x = (f64::from(event.client_x()) - area.left()) / area.width();
            move_to(divider.get().ratio_at(
                x,
                (f64::from(event.client_y()) - area.top()) / area.height(),
            ));
        }
    };
    let steer = move |event: KeyboardEvent| {
        if let Some((across, down)) = arrow(&event) {
            move_to(divider.get().ratio + STEP * f64::from(if is_upright { across } else { down }));
        }
    };
    view! {
        <div
            class="divider"
            role="separator"
            tabindex="0"
            aria-label="Resize panes"
            aria-orientation=if is_upright { "vertical" } else { "horizontal" }
            aria-valuenow=move || (divider.read().ratio * 100.0).round()
            style=style
            on:pointerdown=move |event| {
                event.prevent_default();
                drag.begin(&event, ());
            }
            on:pointermove=follow
            on:lostpointercapture=move |_| drag.end()
            on:dblclick=move |_| move_to(0.5)
            on:keydown=steer
        ></div>
    }
}
