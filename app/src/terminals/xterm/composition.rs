//! A word that an input method has not yet finished. Android's keyboards hold each word so.

use wasm_bindgen::JsCast;

use super::Emulator;
use super::bindings::CompositionHelper;
use crate::ui::js::{get, listener, set};

impl Emulator {
    /// Types the word as it stands, so that what is sent next does not overtake it.
    pub fn commit_composition(&self) {
        let helper = get(&self.terminal, &["_core", "_compositionHelper"]);
        if ["_isComposing", "_isSendingComposition"]
            .iter()
            .all(|flag| get(&helper, &[flag]).is_falsy())
        {
            return;
        }
        let textarea = self.terminal.get_textarea();
        // xterm.js learns where the word ends only a moment after each change.
        set(
            &get(&helper, &["_compositionPosition"]),
            "end",
            &get(&textarea, &["value", "length"]),
        );
        helper.unchecked_into::<CompositionHelper>().finish(false);
        // The input method then drops the word, and cannot type it again.
        textarea.set_value("");
    }

    /// After each change to the word.
    pub fn on_composing(&self, changed: impl Fn() + 'static) {
        let on_input = listener(move |event| {
            if get(&event, &["isComposing"]).is_truthy() {
                changed();
            }
        });
        let _ = self
            .terminal
            .get_textarea()
            .add_event_listener_with_callback("input", &on_input);
    }
}
