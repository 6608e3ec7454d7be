//! One press, one action, for every control on the page. A control or a group of them that is
//! meant to be pressed again and again has `data-repeats`.

use leptos::ev;
use leptos::prelude::*;
use leptos_use_event_listener::{UseEventListenerOptions, use_event_listener_with_options};
use model::presses::{Press, Presses, Verdict};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent, MouseEvent};

use super::task::now;

const CONTROLS: &str = "button, a, label, summary, dialog";
const REPEATING: &str = "[data-repeats]";

fn around(event: &Event, selector: &str) -> Option<Element> {
    event
        .target()?
        .dyn_into::<Element>()
        .ok()?
        .closest(selector)
        .ok()?
}

fn swallow(event: &Event) {
    event.prevent_default();
    event.stop_propagation();
}

pub fn ignore_second_presses() {
    let presses = StoredValue::new_local(Presses::default());
    let is_touch = StoredValue::new(false);
    let verdict = StoredValue::new(Verdict::Act);
    let first = UseEventListenerOptions::default().capture(true);

    let note_pointer =
        move |event: web_sys::PointerEvent| is_touch.set_value(event.pointer_type() == "touch");
    let judge = move |event: MouseEvent| {
        let group = around(&event, REPEATING);
        verdict.set_value(presses.write_value().judge(Press {
            repeats: group.is_some(),
            control: group.or_else(|| around(&event, CONTROLS)),
            count: event.detail(),
            is_touch: is_touch.get_value(),
            at: (event.client_x().into(), event.client_y().into()),
            time: now(),
        }));
        if verdict.get_value() == Verdict::IgnoreAll {
            swallow(&event);
        }
    };
    // A click with no count comes from the keyboard.
    let click = move |event: MouseEvent| {
        if event.detail() > 0 && verdict.get_value() != Verdict::Act {
            swallow(&event);
        }
    };
    let double_click = move |event: MouseEvent| {
        if verdict.get_value() == Verdict::IgnoreAll {
            swallow(&event);
        }
    };
    let held_key = move |event: KeyboardEvent| {
        let presses_again = event.repeat() && matches!(event.key().as_str(), "Enter" | "Delete");
        if presses_again
            && around(&event, "button").is_some()
            && around(&event, REPEATING).is_none()
        {
            swallow(&event);
        }
    };
    let _ = use_event_listener_with_options(window(), ev::pointerdown, note_pointer, first);
    let _ = use_event_listener_with_options(window(), ev::mousedown, judge, first);
    let _ = use_event_listener_with_options(window(), ev::click, click, first);
    let _ = use_event_listener_with_options(window(), ev::auxclick, click, first);
    let _ = use_event_listener_with_options(window(), ev::dblclick, double_click, first);
    let _ = use_event_listener_with_options(window(), ev::keydown, held_key, first);
    let _ = use_event_listener_with_options(
        window(),
        ev::beforeinput,
        move |_| presses.write_value().note_typing(),
        first,
    );
}
