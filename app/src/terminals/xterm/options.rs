//! How xterm.js is set up.

use js_sys::Object;
use protocol::GridSize;
use protocol::limits::SCROLLBACK_LINES;
use serde_json::json;

use super::bindings::document_with_nonce;
use super::links::{Route, with_handlers};
use crate::ui::js::{object, set};

/// Room for the scrollbar, in pixels.
pub const SCROLLBAR: f64 = 10.0;

pub fn initial(size: GridSize, route: &Route) -> Object {
    let options = object(json!({
    "cols": size.cols(),
    "rows": size.rows(),
    "scrollback": SCROLLBACK_LINES,
    // For widths and search highlights.
    "allowProposedApi": true,
    // Programs pair their colours for some other palette, as in white on blue.
    "minimumContrastRatio": 4.5,
    "cursorWidth": 2,
    "cursorBlink": true,
    "showCursorImmediately": true,
    "macOptionClickForcesSelection": true,
    "scrollbar": { "width": SCROLLBAR },
    // The server tells programs about the theme.
    "vtExtensions": { "colorSchemeQuery": false, "kittyKeyboard": true },
    // Its parse errors quote terminal output.
    "logLevel": "off",
    }));
    set(
        &options,
        "linkHandler",
        &with_handlers(Object::new(), route),
    );
    set(&options, "documentOverride", &document_with_nonce());
    options
}
