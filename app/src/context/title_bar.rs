//! The top row of a window. An app puts its own controls in it, which saves a row of height.

use icondata_lu::{LuMaximize2, LuMinimize2, LuMinus, LuX};
use leptos::prelude::*;
use model::window::{Presence, Snap, Window};
use web_sys::{Element, Event, KeyboardEvent, PointerEvent};

use super::{App, PageContext, Surface, app_icon};
use crate::ui::{ActionItems, Drag, Icon, IconButton, Menu, arrow, keep_focus};

/// Pixels for each press of an arrow key.
const STEP: f64 = 32.0;

#[component]
pub fn TitleBar(app: App, children: Children) -> impl IntoView {
    let PageContext {
        windows, device, ..
    } = expect_context();
    let surface = expect_context::<Surface>();
    let snap_to = move |snap| windows.snap(app, snap);
    let is_maximised = Memo::new(move |_| windows.get(app).snap == Some(Snap::Maximised));
    let toggle_maximised = move || snap_to((!is_maximised.get()).then_some(Snap::Maximised));
    let put_away = move |presence| windows.put_away(app, presence);

    let drag = Drag::<Window>::new();
    let is_handle = move |event: &Event| {
        let control = event_target::<Element>(event).closest("button, input, dialog, .tab");
        !device.is_phone.get() && matches!(control, Ok(None))
    };
    let press = move |event: PointerEvent| {
        if is_handle(&event) {
            event.prevent_default();
            drag.begin(
                &event,
                windows.get(app).unsnapped_at(
                    surface.rect(app),
                    f64::from(event.client_x()) / surface.size.get().0,
                ),
            );
        }
    };
    let follow = move |event: PointerEvent| {
        if let Some((start, by)) = drag.follow(&event) {
            windows.update(app, |window| *window = start.moved(by, surface.size.get()));
            surface.snap_preview.set(Snap::at(
                event.client_x().into(),
                event.client_y().into(),
                surface.size.get(),
            ));
        }
    };
    let release = move |_| {
        drag.end();
        if let Some(snap) = surface.snap_preview.write().take() {
            snap_to(Some(snap));
        }
    };
    let steer = move |event: KeyboardEvent| {
        let is_in_menu = matches!(
            event_target::<Element>(&event).closest("dialog"),
            Ok(Some(_))
        );
        let Some((across, down)) = arrow(&event).filter(|_| !is_in_menu) else {
            return;
        };
        event.prevent_default();
        let by = (f64::from(across) * STEP, f64::from(down) * STEP);
        let rect = surface.rect(app);
        windows.update(app, |window| {
            *window = match event.shift_key() {
                true => window.resized(rect, (1, 1), by, surface.size.get()),
                false => window.moved(by, surface.size.get()),
            }
        });
    };
    view! {
        <div
            class="title-bar"
            on:pointerdown=press
            on:pointermove=follow
            on:lostpointercapture=release
            on:dblclick=move |event| {
                if is_handle(&event) {
                    toggle_maximised();
                }
            }
        >
            <Show when=move || !device.is_phone.get()>
                <div class="window-menu" on:keydown=steer>
                    <Menu icon=app_icon(app) label="Window: arrows move it, Shift+arrows resize it">
                        <ActionItems groups=vec![untrack(|| windows.actions(app))] />
                    </Menu>
                </div>
            </Show>
            {children()}
            <Show when=move || !device.is_phone.get()>
                <div class="window-controls" on:mousedown=keep_focus>
                    <IconButton icon=LuMinus label="Minimise" class:folds=true on:click=move |_| put_away(Presence::Minimised) />
                    <button
                        type="button"
                        class="icon-button folds"
                        aria-label=move || if is_maximised.get() { "Restore" } else { "Maximise" }
                        title=move || if is_maximised.get() { "Restore" } else { "Maximise" }
                        on:click=move |_| toggle_maximised()
                    >
                        {move || view! { <Icon icon=if is_maximised.get() { LuMinimize2 } else { LuMaximize2 } /> }}
                    </button>
                    <IconButton icon=LuX label="Close window" on:click=move |_| put_away(Presence::Closed) />
                </div>
            </Show>
        </div>
    }
}
