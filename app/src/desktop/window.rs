//! The frames around apps.

use leptos::html;
use leptos::prelude::*;
use model::fit::Size;
use model::window::{Presence, Snap, Window};

use super::{App, Desktop};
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

/// The area that windows lie on, provided as context.
#[derive(Clone, Copy)]
pub struct Surface {
    element: NodeRef<html::Main>,
    /// Where the window being dragged would snap if it were dropped.
    pub snap_preview: RwSignal<Option<Snap>>,
}

impl Surface {
    pub fn size(self) -> Size {
        let size = |element: web_sys::HtmlElement| {
            (element.client_width().into(), element.client_height().into())
        };
        self.element.get_untracked().map_or((1.0, 1.0), size)
    }
}

#[component]
pub fn Windows() -> impl IntoView {
    let windows = expect_context::<Desktop>().windows;
    let surface = Surface { element: NodeRef::new(), snap_preview: RwSignal::new(None) };
    provide_context(surface);
    let frame = move |app| {
        view! { <Show when=move || windows.get(app).presence != Presence::Closed><Frame app /></Show> }
    };
    let preview = |snap: Snap| view! { <div class="snap-preview" style=snap.rect().css()></div> };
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
    let Desktop { windows, device, .. } = expect_context();
    let is_hidden = move || match device.is_phone.get() {
        true => windows.front() != Some(app),
        false => windows.get(app).presence != Presence::Open,
    };
    let snap =
        move || if device.is_phone.get() { Some(Snap::Maximised) } else { windows.get(app).snap };
    let style = move || {
        let rect = Window { snap: snap(), ..windows.get(app) }.rect();
        format!("{};z-index:{}", rect.css(), windows.depth(app) + 1)
    };
    view! {
        <section
            class="window"
            class:is-snapped=move || snap().is_some()
            class:is-front=move || windows.front() == Some(app)
            aria-label=app.name()
            hidden=is_hidden
            style=style
            on:pointerdown=move |_| windows.show(app)
            on:focusin=move |_| windows.show(app)
        >
            <div class="window-content">{app.view()}</div>
            <Show when=move || snap() != Some(Snap::Maximised)>
                {EDGES.map(|(name, edges)| view! { <Edge app name edges /> })}
            </Show>
        </section>
    }
}

#[component]
fn Edge(app: App, name: &'static str, edges: (i8, i8)) -> impl IntoView {
    let (windows, surface) = (expect_context::<Desktop>().windows, expect_context::<Surface>());
    let drag = Drag::<Window>::new();
    view! {
        <div
            class=format!("window-edge {name}")
            on:mousedown=keep_focus
            on:pointerdown=move |event| drag.begin(&event, windows.get(app))
            on:pointermove=move |event| {
                if let Some((start, by)) = drag.follow(&event) {
                    windows.update(app, |window| *window = start.resized(edges, by, surface.size()));
                }
            }
            on:lostpointercapture=move |_| drag.end()
        ></div>
    }
}
