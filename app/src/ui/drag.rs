//! Dragging by pointer, and its keyboard twin.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, PointerEvent};

/// A press must travel this many pixels to be a drag and not a click.
const THRESHOLD: f64 = 4.0;

#[derive(Clone)]
struct Press<T> {
    start: (f64, f64),
    subject: T,
    has_moved: bool,
}

/// Follows one press, remembering what was being dragged as it was at the start.
pub struct Drag<T>(StoredValue<Option<Press<T>>>);

impl<T> Clone for Drag<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Drag<T> {}

impl<T: Clone + Send + Sync + 'static> Drag<T> {
    pub fn new() -> Self {
        Self(StoredValue::new(None))
    }

    pub fn begin(self, event: &PointerEvent, subject: T) {
        if let (0, Some(target)) = (event.button(), event.current_target()) {
            let _ = target
                .unchecked_into::<Element>()
                .set_pointer_capture(event.pointer_id());
            let start = (event.client_x().into(), event.client_y().into());
            self.0.set_value(Some(Press {
                start,
                subject,
                has_moved: false,
            }));
        }
    }

    /// The subject, and how far the pointer is from where it was pressed.
    pub fn follow(self, event: &PointerEvent) -> Option<(T, (f64, f64))> {
        let mut press = self.0.write_value();
        let press = press.as_mut()?;
        let by = (
            f64::from(event.client_x()) - press.start.0,
            f64::from(event.client_y()) - press.start.1,
        );
        press.has_moved |= by.0.hypot(by.1) >= THRESHOLD;
        press.has_moved.then(|| (press.subject.clone(), by))
    }

    pub fn end(self) {
        self.0.try_set_value(None);
    }
}

pub fn carries_files(event: &web_sys::DragEvent) -> bool {
    event
        .data_transfer()
        .is_some_and(|data| data.types().includes(&"Files".into(), 0))
}
