//! The frames around apps.

use leptos::prelude::*;
use model::Rect;
use model::window::{Presence, Snap, Window};

use super::later::Part;
use crate::context::{App, PageContext, Surface};
use crate::terminals::TerminalApp;
use crate::ui::{Drag, keep_focus};

const EDGES: [(&str, (i8, i8)); 8] = [
    ("n", (0, -1)),
    ("s", (0, 1)),
    ("w", (-1, 0)),
    ("e", (1, 0)),
    ("n w", (-1, -1)),
    ("n e", (1, -1)),
    ("s w", (-1, 1)),
    ("s e", (1, 1)),
];

fn content(app: App) -> AnyView {
    match app {
        App::Terminal => view! { <TerminalApp /> }.into_any(),
        App::TeamChat => Part::TeamChat.view(),
        App::Alshival => Part::Alshival.view(),
    }
}

#[component]
pub fn Frames() -> impl IntoView {
    let windows = expect_context::<PageContext>().windows;
    let surface = Surface::new(windows);
    provide_context(surface);
    let frame = move |app| {
        view! { <Show when=move || windows.get(app).presence != Presence::Closed><Frame app /></Show> }
    };
    let preview = move |snap: Snap| view! { <div class="snap-preview" style=snap.rect(surface.panel_share()).css()></div> };
    view! {
        <main class="surface" node_ref=surface.element>
            <div class="wallpaper">
                <div class="logo"></div>
                <h1>"Neural Terminal"</h1>
                <Show when=move || windows.front().is_none()>
                    <p>"Open an app from the dock. Closing Terminal never ends a shell."</p>
                </Show>
            </div>
            {App::ALL.map(frame)}
            {move || surface.snap_preview.get().map(preview)}
        </main>
    }
}

#[component]
fn Frame(app: App) -> impl IntoView {
    let PageContext {
        windows, device, ..
    } = expect_context();
    let surface = expect_context::<Surface>();
    let snap = Memo::new(move |_| match device.is_phone.get() {
        true => Some(Snap::Maximised),
        false => windows.get(app).snap,
    });
    let style = move || {
        let rect = if device.is_phone.get() {
            Rect::WHOLE
        } else {
            surface.rect(app)
        };
        format!(
            "{};z-index:{}",
            rect.css(),
            windows.desk.read().depth(app) + 1
        )
    };
    let edges = move || {
        let is_free = |name| match snap.get() {
            Some(Snap::Maximised) => false,
            Some(Snap::Docked) => name == "w",
            _ => true,
        };
        EDGES
            .into_iter()
            .filter(|(name, _)| is_free(*name))
            .collect::<Vec<_>>()
    };
    view! {
        <section
            class="window"
            class:is-snapped=move || snap.get().is_some()
            class:is-docked=move || snap.get() == Some(Snap::Docked)
            class:is-front=move || windows.front() == Some(app)
            aria-label=app.name()
            hidden=move || !windows.is_shown(app)
            style=style
            on:pointerdown=move |_| windows.show(app)
            on:focusin=move |_| windows.show(app)
        >
            <div class="window-content">{content(app)}</div>
            <For each=edges key=|(name, _)| *name children=move |(name, edges)| view! { <Edge app name edges /> } />
        </section>
    }
}

#[component]
fn Edge(app: App, name: &'static str, edges: (i8, i8)) -> impl IntoView {
    let windows = expect_context::<PageContext>().windows;
    let surface = expect_context::<Surface>();
    let drag = Drag::<(Window, Rect)>::new();
    view! {
        <div
            class=format!("window-edge {name}")
            on:mousedown=keep_focus
            on:pointerdown=move |event| drag.begin(&event, (windows.get(app), surface.rect(app)))
            on:pointermove=move |event| {
                if let Some(((start, rect), by)) = drag.follow(&event) {
                    windows.update(app, |window| *window = start.resized(rect, edges, by, surface.size.get()));
                }
            }
            on:lostpointercapture=move |_| drag.end()
        ></div>
    }
}
