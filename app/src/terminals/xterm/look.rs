//! Colours, font and cursor.

use model::colors::theme_of;
use protocol::{Cursor, Palette};
use serde_json::json;
use wasm_bindgen::JsValue;

use super::Emulator;
use crate::ui::js::{function, get, object, set};

/// DECSCUSR's steady bar, by which the shell says that it is inserting.
const STEADY_BAR: f64 = 6.0;

impl Emulator {
    pub fn set_palette(&self, palette: &Palette) {
        self.set_options(json!({ "theme": theme_of(palette) }));
    }

    /// xterm.js measures and draws its characters again only when the list changes, so that gains a
    /// space for each font that has arrived.
    pub fn set_fonts(&self, stack: &str, fonts_arrived: usize) {
        self.set_options(json!({ "fontFamily": format!("{stack}{:fonts_arrived$}", "") }));
    }

    pub fn set_font_size(&self, pixels: f64) {
        self.set_options(json!({ "fontSize": pixels }));
        self.renew_scrollbar();
    }

    pub fn set_cursor(&self, cursor: Cursor) {
        let inactive = if cursor == Cursor::Block {
            json!("outline")
        } else {
            json!(cursor)
        };
        self.set_options(json!({ "cursorStyle": cursor, "cursorInactiveStyle": inactive }));
    }

    /// On the main screen, the shell's steady bar is drawn in the person's own shape.
    pub(super) fn keep_own_cursor_at_prompt(&self) {
        let terminal = JsValue::clone(&self.terminal);
        let handler = function(move |parameters, _| {
            let is_own = get(&parameters, &["0"]) == STEADY_BAR
                && get(&terminal, &["buffer", "active", "type"]) == "normal";
            if is_own {
                let modes = get(&terminal, &["_core", "coreService", "decPrivateModes"]);
                set(&modes, "cursorStyle", &JsValue::UNDEFINED);
                set(&modes, "cursorBlink", &false.into());
            }
            is_own
        });
        self.current().parser().on_csi(
            &object(json!({ "intermediates": " ", "final": "q" })),
            &handler,
        );
    }
}
