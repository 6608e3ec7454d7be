//! Measuring and moving the list of messages. It is reversed, so that it starts at its end and
//! stays there: its offset is 0 at the end, and negative above.

use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::Element;

const MESSAGES: &str = "[data-number]";
/// Pixels from the end within which the newest message counts as seen.
const NEAR_END: i32 = 48;
/// Pixels left above a message that is brought to the top, for the line that says New.
const HEADROOM: f64 = 72.0;

#[derive(Clone, Copy, Default)]
pub struct Scroller(pub NodeRef<html::Div>);

/// A message, and how far its top is below the list's.
#[derive(Clone, Copy)]
pub struct Place {
    number: u32,
    offset: f64,
}

impl Place {
    pub fn at_top(number: u32) -> Self {
        Self {
            number,
            offset: HEADROOM,
        }
    }
}

fn top(element: &Element) -> f64 {
    element.get_bounding_client_rect().top()
}

fn number(message: &Element) -> Option<u32> {
    message.get_attribute("data-number")?.parse().ok()
}

fn last_starting_above(list: &Element, line: f64) -> Option<Element> {
    let messages = list.query_selector_all(MESSAGES).ok()?;
    let message = |index: &u32| messages.get(*index).map(JsCast::unchecked_into::<Element>);
    let indexes: Vec<_> = (0..messages.length()).collect();
    let above =
        indexes.partition_point(|index| message(index).is_some_and(|message| top(&message) < line));
    message(indexes[..above].last()?)
}

impl Scroller {
    /// `None` while its window is hidden, when it can be neither measured nor moved.
    fn shown(self) -> Option<web_sys::HtmlDivElement> {
        self.0
            .get_untracked()
            .filter(|list| list.client_height() > 0)
    }

    pub fn is_at_end(self) -> Option<bool> {
        Some(self.shown()?.scroll_top() > -NEAR_END)
    }

    /// Its width and height, which are 0 while it is hidden.
    pub fn size(self) -> (i32, i32) {
        self.shown()
            .map_or((0, 0), |list| (list.client_width(), list.client_height()))
    }

    /// The place of the oldest message that is in view.
    pub fn place(self) -> Option<Place> {
        let list = self.shown()?;
        let first = last_starting_above(&list, top(&list))
            .or_else(|| list.query_selector(MESSAGES).ok()?)?;
        Some(Place {
            number: number(&first)?,
            offset: top(&first) - top(&list),
        })
    }

    /// The number of the newest message that is in view.
    pub fn last_in_view(self) -> Option<u32> {
        let list = self.shown()?;
        number(&last_starting_above(
            &list,
            list.get_bounding_client_rect().bottom(),
        )?)
    }

    /// As near as the list's ends allow.
    pub fn go_to(self, place: Place) {
        let Some(list) = self.shown() else { return };
        if let Ok(Some(message)) = list.query_selector(&format!("[data-number='{}']", place.number))
        {
            let off_by = top(&message) - top(&list) - place.offset;
            if off_by.abs() >= 1.0 {
                list.scroll_by_with_x_and_y(0.0, off_by);
            }
        }
    }

    pub fn go_to_end(self) {
        if let Some(list) = self.shown() {
            list.set_scroll_top(0);
        }
    }
}
