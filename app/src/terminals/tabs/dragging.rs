//! Dragging a tab along its row.

use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, PointerEvent};

use crate::ui::Drag;

/// How many pixels the row scrolls each time that the pointer moves beyond its end.
const EDGE_SCROLL: f64 = 12.0;

#[derive(Clone, Copy)]
pub struct TabDrag {
    row: NodeRef<html::Div>,
    /// Remembers how far the row was scrolled at the press.
    drag: Drag<i32>,
    /// How far the tab is from its place, while it is dragged.
    pub offset: RwSignal<Option<f64>>,
}

impl TabDrag {
    pub fn new(row: NodeRef<html::Div>) -> Self {
        Self {
            row,
            drag: Drag::new(),
            offset: RwSignal::new(None),
        }
    }

    pub fn begin(self, event: &PointerEvent) {
        if let Some(row) = self.row.get() {
            self.drag.begin(event, row.scroll_left());
        }
    }

    pub fn follow(self, event: &PointerEvent, position: usize) {
        let Some(((first_scroll, by), row)) = self.drag.follow(event).zip(self.row.get()) else {
            return;
        };
        let area = row.get_bounding_client_rect();
        let x = f64::from(event.client_x());
        if x < area.left() || x > area.right() {
            row.scroll_by_with_x_and_y(EDGE_SCROLL.copysign(x - area.left()), 0.0);
        }
        let lefts = self.lefts();
        let (Some(own), Some(last)) = (lefts.get(position), lefts.last()) else {
            return;
        };
        let offset = by.0 + f64::from(row.scroll_left() - first_scroll);
        self.offset.set(Some(offset.max(-own).min(last - own)));
    }

    /// The position that the tab was dropped nearest to, if it was dragged.
    pub fn end(self, position: usize) -> Option<usize> {
        self.drag.end();
        let offset = self.offset.try_write()?.take()?;
        let lefts = self.lefts();
        let dropped = lefts.get(position)? + offset;
        (0..lefts.len()).min_by_key(|place| (lefts[*place] - dropped).abs() as u32)
    }

    /// Where each tab starts, as if none were dragged.
    fn lefts(self) -> Vec<f64> {
        let tabs = self
            .row
            .get()
            .and_then(|row| row.query_selector_all(".tab").ok());
        let tabs = tabs
            .iter()
            .flat_map(|tabs| (0..tabs.length()).filter_map(|index| tabs.get(index)));
        tabs.map(|tab| tab.unchecked_into::<HtmlElement>().offset_left().into())
            .collect()
    }
}
