//! Keys that belong to an input method.

use web_sys::KeyboardEvent;

/// Safari ends a composition before it reports the Enter that confirmed it, and gives that this code.
const PROCESSED_KEY: u32 = 229;

pub fn is_for_ime(event: &KeyboardEvent) -> bool {
    event.is_composing() || event.key_code() == PROCESSED_KEY
}
