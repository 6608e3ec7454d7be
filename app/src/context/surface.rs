//! The area that windows lie on.

use leptos::html;
use leptos::prelude::*;
use leptos_use_resize_observer::use_resize_observer;
use model::Rect;
use model::desk::App;
use model::fit::Size;
use model::window::Snap;

use super::Windows;

/// Provided as context.
#[derive(Clone, Copy)]
pub struct Surface {
    pub element: NodeRef<html::Main>,
    pub size: RwSignal<Size>,
    /// Where the window being dragged would snap if it were dropped.
    pub snap_preview: RwSignal<Option<Snap>>,
    windows: Windows,
}

impl Surface {
    pub fn new(windows: Windows) -> Self {
        let element = NodeRef::new();
        let size = RwSignal::new(crate::ui::page_size());
        use_resize_observer(element, move |entries, _| {
            if let Some(area) = entries.last().map(|entry| entry.content_rect()) {
                size.set((area.width().max(1.0), area.height().max(1.0)));
            }
        });
        Self {
            element,
            size,
            snap_preview: RwSignal::default(),
            windows,
        }
    }

    pub fn panel_share(self) -> f64 {
        self.windows.desk.read().panel_share(self.size.get())
    }

    pub fn rect(self, app: App) -> Rect {
        self.windows
            .get(app)
            .rect(self.panel_share(), self.size.get())
    }
}
