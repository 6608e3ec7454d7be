//! The area that windows lie on.

use leptos::html;
use leptos::prelude::*;
use model::fit::Size;
use model::window::Snap;

/// Provided as context.
#[derive(Clone, Copy, Default)]
pub struct Surface {
    pub element: NodeRef<html::Main>,
    /// Where the window being dragged would snap if it were dropped.
    pub snap_preview: RwSignal<Option<Snap>>,
}

impl Surface {
    pub fn size(self) -> Size {
        let size = |element: web_sys::HtmlElement| {
            (
                element.client_width().into(),
                element.client_height().into(),
            )
        };
        self.element.get_untracked().map_or((1.0, 1.0), size)
    }
}
