//! Moving with the arrow keys.

use leptos::prelude::event_target;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

/// An arrow key as a step across and a step down.
pub fn arrow(event: &KeyboardEvent) -> Option<(i8, i8)> {
    match event.key().as_str() {
        "ArrowLeft" => Some((-1, 0)),
        "ArrowRight" => Some((1, 0)),
        "ArrowUp" => Some((0, -1)),
        "ArrowDown" => Some((0, 1)),
        _ => None,
    }
}

/// For `on:keydown` on a grid of buttons: the arrows move through it.
pub fn move_in_grid(event: KeyboardEvent) {
    let (Some((across, down)), item) = (arrow(&event), event_target::<HtmlElement>(&event)) else {
        return;
    };
    event.prevent_default();
    let step = |from: &HtmlElement| {
        let sibling = if across + down > 0 {
            from.next_element_sibling()
        } else {
            from.previous_element_sibling()
        };
        sibling.map(JsCast::unchecked_into::<HtmlElement>)
    };
    let next = std::iter::successors(step(&item), step)
        .find(|other| down == 0 || other.offset_left() == item.offset_left());
    let _ = next.map(|next| next.focus());
}
