//! Swiping. xterm.js has gestures of its own, but they swallow the taps that raise the keyboard
//! and open links, and they cannot pan a grid that is too large.

use std::time::Duration;

use leptos::ev;
use leptos::prelude::*;
use leptos_use_event_listener::{UseEventListenerOptions, use_event_listener_with_options};
use protocol::keys::{Key, Modifiers};
use web_sys::{TouchEvent, WheelEvent, WheelEventInit};

use super::Pane;
use crate::ui::task::{now, sleep};

/// A finger must travel this many pixels before it is a swipe and not a tap.
const THRESHOLD: f64 = 8.0;
const FRAME_MS: f64 = 16.0;
/// The share of a fling's speed that is left after each frame.
const FRICTION: f64 = 0.95;
/// In pixels a millisecond.
const SLOWEST_FLING: f64 = 0.2;

#[derive(Clone, Copy, Default)]
struct Swipe {
    /// Changes with each touch, which ends the fling of the one before.
    started: f64,
    at: (f64, f64),
    moved_at: f64,
    is_moving: bool,
    speed: f64,
    /// Pixels that do not yet add up to a line.
    leftover: f64,
}

fn finger(event: &TouchEvent) -> Option<(f64, f64)> {
    let touch = event
        .touches()
        .get(0)
        .filter(|_| event.touches().length() == 1)?;
    Some((touch.client_x().into(), touch.client_y().into()))
}

impl Pane {
    pub(super) fn listen_to_swipes(self) {
        let swipe = StoredValue::new(Swipe::default());
        let options = UseEventListenerOptions::default()
            .capture(true)
            .passive(false);
        let start = move |event: TouchEvent| {
            event.stop_propagation();
            let at = finger(&event).unwrap_or_default();
            swipe.set_value(Swipe {
                started: now(),
                moved_at: now(),
                at,
                ..Swipe::default()
            });
        };
        let follow = move |event: TouchEvent| {
            event.stop_propagation();
            let Some(at) = finger(&event) else { return };
            let mut swipe = swipe.write_value();
            let by = (swipe.at.0 - at.0, swipe.at.1 - at.1);
            if event.cancelable() {
                event.prevent_default();
            }
            if swipe.is_moving || by.0.hypot(by.1) >= THRESHOLD {
                let speed = by.1 / (now() - swipe.moved_at).max(FRAME_MS);
                *swipe = Swipe {
                    at,
                    moved_at: now(),
                    is_moving: true,
                    speed,
                    ..*swipe
                };
                self.swipe_by(by, &mut swipe);
            }
        };
        let end = move |event: TouchEvent| {
            event.stop_propagation();
            let Swipe {
                is_moving,
                moved_at,
                ..
            } = swipe.get_value();
            if is_moving && event.cancelable() {
                // No click follows, so the keyboard stays down.
                event.prevent_default();
            }
            if is_moving && now() - moved_at < 4.0 * FRAME_MS {
                self.tasks.spawn(self.fling(swipe));
            }
        };
        let _ = use_event_listener_with_options(self.viewport, ev::touchstart, start, options);
        let _ = use_event_listener_with_options(self.viewport, ev::touchmove, follow, options);
        let _ = use_event_listener_with_options(self.viewport, ev::touchend, end, options);
    }

    /// Only the scrollback coasts: a program gets no keys that the finger did not make.
    async fn fling(self, swipe: StoredValue<Swipe>) {
        let Swipe {
            started, mut speed, ..
        } = swipe.get_value();
        while speed.abs() > SLOWEST_FLING
            && swipe.get_value().started == started
            && !self.program_scrolls()
        {
            self.swipe_by((0.0, speed * FRAME_MS), &mut swipe.write_value());
            speed *= FRICTION;
            sleep(Duration::from_millis(FRAME_MS as u64)).await;
        }
    }

    pub(super) fn wants_mouse(self) -> bool {
        !matches!(
            self.emulator().modes().mouse_tracking().as_str(),
            "none" | "x10"
        )
    }

    fn program_scrolls(self) -> bool {
        self.wants_mouse() || self.emulator().is_alternate()
    }

    fn swipe_by(self, by: (f64, f64), swipe: &mut Swipe) {
        let (emulator, Some(viewport)) = (self.emulator(), self.viewport.get_untracked()) else {
            return;
        };
        let left = viewport.scroll_left();
        let top = viewport.scroll_top();
        if self.is_following() {
            viewport.scroll_by_with_x_and_y(by.0, by.1);
        }
        if (left, top) != (viewport.scroll_left(), viewport.scroll_top()) {
            self.follows_cursor.set_value(false);
        }
        if viewport.scroll_top() != top || by.0.abs() > by.1.abs() {
            return;
        }
        let height = emulator.cell_size().1.max(1.0);
        let lines = ((swipe.leftover + by.1) / height) as i32;
        swipe.leftover += by.1 - f64::from(lines) * height;

        if self.wants_mouse() {
            // xterm.js encodes the report as the program asked.
            let wheel = WheelEventInit::new();
            wheel.set_delta_mode(WheelEvent::DOM_DELTA_LINE);
            wheel.set_delta_y(lines.signum().into());
            wheel.set_client_x(swipe.at.0 as i32);
            wheel.set_client_y(swipe.at.1 as i32);
            let events = (0..lines.abs())
                .flat_map(|_| WheelEvent::new_with_event_init_dict("wheel", &wheel));
            events.for_each(|event| _ = emulator.terminal.get_element().dispatch_event(&event));
        } else if !emulator.is_alternate() {
            emulator.scroll_lines(lines.into());
        } else if lines != 0 {
            let key = if lines < 0 { Key::UP } else { Key::DOWN };
            let key = key.encode(Modifiers::default(), emulator.key_modes());
            self.send(key.repeat(lines.unsigned_abs() as usize).as_bytes());
        }
    }
}
