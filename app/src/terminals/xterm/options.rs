//! How xterm.js is set up.

use js_sys::{Function, Object, Proxy, Reflect};
use leptos::prelude::{document, window};
use protocol::limits::SCROLLBACK_LINES;
use protocol::{GridSize, Rgb, Theme};
use serde_json::json;
use wasm_bindgen::prelude::*;
use web_sys::Url;

use crate::ui::js::{function, get, object, set};

pub const FONT: &str = "'JetBrains Mono Variable'";
/// Room for the scrollbar, in pixels.
pub const SCROLLBAR: f64 = 10.0;
const ANSI_NAMES: [&str; 8] = [
    "Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White",
];

pub fn css(color: Rgb) -> String {
    format!("#{color:06x}")
}

pub fn initial(size: GridSize) -> Object {
    let options = object(json!({
        "cols": size.cols(),
        "rows": size.rows(),
        "scrollback": SCROLLBACK_LINES,
        // For Unicode 11 widths and search highlights.
        "allowProposedApi": true,
        "fontFamily": format!("{FONT}, ui-monospace, Menlo, Consolas, monospace"),
        "cursorStyle": "bar",
        "cursorInactiveStyle": "bar",
        "cursorWidth": 2,
        "cursorBlink": true,
        "showCursorImmediately": true,
        "macOptionClickForcesSelection": true,
        "scrollbar": { "width": SCROLLBAR },
        // The server tells programs about the theme.
        "vtExtensions": { "colorSchemeQuery": false },
        // Its parse errors quote terminal output.
        "logLevel": "off",
        "linkHandler": {},
    }));
    let links = get(&options, &["linkHandler"]);
    set(&links, "activate", &link_opener());
    // The text of an OSC 8 link can say anything, so its tooltip says where it goes.
    set(
        &links,
        "hover",
        &function(|event, url| set_tooltip(&event, &url)),
    );
    set(
        &links,
        "leave",
        &function(|event, _| set_tooltip(&event, &"".into())),
    );
    set(&options, "documentOverride", &document_with_nonce());
    options
}

pub fn colors(theme: Theme) -> Object {
    let palette = theme.palette();
    let mut colors = json!({
        "foreground": css(palette.foreground),
        "background": css(palette.background),
        "cursor": css(palette.cursor),
        "cursorAccent": css(palette.background),
        "selectionBackground": css(palette.selection),
        "overviewRulerBorder": css(palette.background),
    });
    for (index, name) in ANSI_NAMES.iter().enumerate() {
        colors[name.to_lowercase()] = css(palette.ansi[index]).into();
        colors[format!("bright{name}")] = css(palette.ansi[index + 8]).into();
    }
    // Most programs choose their colours for a dark background.
    object(
        json!({ "theme": colors, "minimumContrastRatio": if theme == Theme::Light { 4.5 } else { 1.0 } }),
    )
}

fn set_tooltip(event: &JsValue, text: &JsValue) -> JsValue {
    let target = get(event, &["target"]).dyn_into::<web_sys::Element>().ok();
    target
        .and_then(|target| target.closest(".xterm").ok()?)
        .inspect(|terminal| set(terminal, "title", text));
    JsValue::UNDEFINED
}

/// Opens http and https links, and no others, in a tab that cannot reach this one.
pub fn link_opener() -> Function {
    function(|_click, link| {
        let url = link.as_string().and_then(|link| Url::new(&link).ok());
        let url = url.filter(|url| matches!(url.protocol().as_str(), "http:" | "https:"));
        url.is_some_and(|url| {
            window()
                .open_with_url_and_target_and_features(&url.href(), "_blank", "noopener,noreferrer")
                .is_ok()
        })
    })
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
