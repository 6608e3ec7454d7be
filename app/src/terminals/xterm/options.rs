//! How xterm.js is set up.

use js_sys::{Function, Object, Proxy, Reflect};
use leptos::prelude::document;
use protocol::GridSize;
use protocol::limits::SCROLLBACK_LINES;
use serde_json::json;
use wasm_bindgen::prelude::*;

use super::links::{Route, with_handlers};
use crate::ui::js::{function, get, object, set};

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

/// The document, except that its `<style>` elements carry the page's CSP nonce.
fn document_with_nonce() -> JsValue {
    let script = document().query_selector("script[nonce]").ok().flatten();
    let nonce = get(&script.into(), &["nonce"]);
    let create_element = function(move |tag, _| {
        let tag = tag.as_string().unwrap_or_default();
        let element: JsValue = document().create_element(&tag).ok().into();
        if tag == "style" {
            set(&element, "nonce", &nonce);
        }
        element
    });
    let read =
        function(
            move |document, name| match Reflect::get(&document, &name).unwrap_or_default() {
                _ if name == "createElement" => JsValue::from(&create_element),
                value if value.is_function() => {
                    value.unchecked_into::<Function>().bind0(&document).into()
                }
                value => value,
            },
        );
    let traps = Object::new();
    set(&traps, "get", &read);
    Proxy::new(&document(), &traps).into()
}
