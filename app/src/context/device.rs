//! The screen, pointer and network that the page has.

use leptos::ev;
use leptos::prelude::*;
use leptos_use_event_listener::use_event_listener;
use leptos_use_media_query::use_media_query;
use leptos_use_resize_observer::use_resize_observer;
use protocol::Theme;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::ui::js::get;
use crate::ui::page_size;

/// Below this many pixels of height, secondary bars give their room to the shell.
const SHORT: f64 = 600.0;
/// A browser's own bars come and go by less than this.
const LEAST_KEYBOARD: f64 = 150.0;

#[derive(Clone, Copy)]
pub struct Device {
    /// Too small for windows: one app fills the screen.
    pub is_phone: Signal<bool>,
    /// Fingers and an on-screen keyboard: large targets, touch keys, and no focus unasked.
    pub is_touch: Signal<bool>,
    pub is_short: Signal<bool>,
    /// An on-screen keyboard is up.
    pub has_keyboard: Signal<bool>,
    pub theme: Signal<Theme>,
    pub is_hidden: Signal<bool>,
    /// CSS that keeps the desktop and its dialogs above an on-screen keyboard.
    pub visible_area: Signal<String>,
    /// How many of the stylesheet's fonts have been fetched so far.
    pub fonts_arrived: Signal<usize>,
    /// Fires when a connection is worth trying or testing at once.
    pub wake: Trigger,
}

impl Device {
    /// Whether an app is on a phone, or in a window of fewer than `limit` pixels.
    pub fn is_narrow(self, app: NodeRef<leptos::html::Div>, limit: f64) -> Signal<bool> {
        let width = RwSignal::new(f64::MAX);
        use_resize_observer(app, move |entries, _| {
            // A minimised window has no width, and keeps the layout that it had.
            let widths = entries.iter().map(|entry| entry.content_rect().width());
            widths
                .filter(|width| *width > 0.0)
                .for_each(|now| width.set(now));
        });
        Memo::new(move |_| self.is_phone.get() || width.get() < limit).into()
    }

    pub fn watch() -> Self {
        let is_phone =
            use_media_query("(max-width: 640px), (pointer: coarse) and (max-height: 500px)");
        let is_coarse = use_media_query("(pointer: coarse)");
        let is_light = use_media_query("(prefers-color-scheme: light)");

        let wake = Trigger::new();
        let is_hidden = RwSignal::new(document().hidden());
        window_event_listener(ev::online, move |_| wake.notify());
        window_event_listener(ev::offline, move |_| wake.notify());
        let _ = use_event_listener(document(), ev::visibilitychange, move |_| {
            is_hidden.set(document().hidden());
            if !document().hidden() {
                wake.notify();
            }
        });

        let area = RwSignal::new(visible_area());
        if let Some(viewport) = window().visual_viewport() {
            let _ = use_event_listener(viewport.clone(), ev::resize, move |_| {
                area.set(visible_area())
            });
            let _ = use_event_listener(viewport, ev::scroll, move |_| area.set(visible_area()));
        }
        let css = |(top, height): (f64, f64)| {
            // iOS keeps its inset for the home indicator while the keyboard covers that.
            let is_covered = page_size().1 - height > LEAST_KEYBOARD;
            format!(
                "--visible-top:{top}px;--visible-height:{height}px{}",
                if is_covered { ";padding-bottom:0" } else { "" }
            )
        };
        // No browser says so. The page is just shorter than it has been at this width.
        let tallest = StoredValue::new([(0.0, 0.0); 2]);
        let has_keyboard = Memo::new(move |_| {
            let (width, height) = (page_size().0, area.get().map_or(0.0, |(_, height)| height));
            // One for each way that a phone can be held.
            let mut known = tallest.write_value();
            if known[0].0 != width {
                known.swap(0, 1);
            }
            known[0] = (
                width,
                if known[0].0 == width {
                    height.max(known[0].1)
                } else {
                    height
                },
            );
            let is_typing = matches!(
                document().query_selector(":is(input, textarea):focus"),
                Ok(Some(_))
            );
            is_coarse.get() && is_typing && known[0].1 - height > LEAST_KEYBOARD
        });
        Self {
            has_keyboard: has_keyboard.into(),
            is_phone,
            is_touch: Memo::new(move |_| is_phone.get() || is_coarse.get()).into(),
            is_short: Memo::new(move |_| area.get().is_some_and(|(_, height)| height < SHORT))
                .into(),
            theme: Signal::derive(move || {
                if is_light.get() {
                    Theme::Light
                } else {
                    Theme::Dark
                }
            }),
            is_hidden: is_hidden.into(),
            visible_area: Signal::derive(move || area.get().map(css).unwrap_or_default()),
            fonts_arrived: count_fonts().into(),
            wake,
        }
    }
}

/// Safari has no event for a font that arrives, but each has a promise.
fn count_fonts() -> RwSignal<usize> {
    let count = RwSignal::new(0);
    for font in js_sys::Array::from(&document().fonts()) {
        let loaded = JsFuture::from(js_sys::Promise::from(get(&font, &["loaded"])));
        if get(&font, &["status"]) != "loaded" {
            spawn_local(async move { *count.write() += usize::from(loaded.await.is_ok()) });
        }
    }
    count
}

/// The top and height of what the keyboard leaves. iOS does not resize the page for it.
fn visible_area() -> Option<(f64, f64)> {
    // Pinching also shrinks the visual viewport, and must not change the layout.
    let viewport = window().visual_viewport()?;
    let top = if viewport.scale() > 1.01 {
        0.0
    } else {
        viewport.offset_top()
    };
    Some((top, (viewport.height() * viewport.scale()).round()))
}
