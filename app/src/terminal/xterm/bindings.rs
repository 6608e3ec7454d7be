//! The parts of xterm.js that xterm-js-rs lacks, or binds as an older version had them.

use js_sys::{Function, Object, Uint8Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The same object as [`xterm_js_rs::Terminal`].
    pub type Current;
    #[wasm_bindgen(method)]
    pub fn write(this: &Current, bytes: Uint8Array);
    #[wasm_bindgen(method, setter)]
    pub fn set_options(this: &Current, changes: &Object);
    #[wasm_bindgen(method, getter)]
    pub fn modes(this: &Current) -> Modes;
    #[wasm_bindgen(method, getter)]
    pub fn dimensions(this: &Current) -> JsValue;
    #[wasm_bindgen(method, getter)]
    pub fn parser(this: &Current) -> Parser;
    #[wasm_bindgen(method, js_name = onDimensionsChange)]
    pub fn on_dimensions_change(this: &Current, listener: &Function);
    #[wasm_bindgen(method, js_name = scrollLines)]
    pub fn scroll_lines(this: &Current, lines: i32);
    #[wasm_bindgen(method, js_name = loadAddon, catch)]
    pub fn try_load_addon(this: &Current, addon: &JsValue) -> Result<(), JsValue>;

    pub type Modes;
    #[wasm_bindgen(method, getter, js_name = applicationCursorKeysMode)]
    pub fn application_cursor(this: &Modes) -> bool;
    #[wasm_bindgen(method, getter, js_name = bracketedPasteMode)]
    pub fn bracketed_paste(this: &Modes) -> bool;
    #[wasm_bindgen(method, getter, js_name = mouseTrackingMode)]
    pub fn mouse_tracking(this: &Modes) -> String;

    pub type Parser;
    #[wasm_bindgen(method, js_name = registerCsiHandler)]
    pub fn on_csi(this: &Parser, sequence: &Object, handler: &Function);

    /// Private to xterm.js, whose version is pinned.
    pub type WriteBuffer;
    #[wasm_bindgen(method, js_name = flushSync)]
    pub fn flush(this: &WriteBuffer);

    pub type Search;
    #[wasm_bindgen(method, js_name = findNext)]
    pub fn find_next(this: &Search, text: &str, options: &Object);
    #[wasm_bindgen(method, js_name = findPrevious)]
    pub fn find_previous(this: &Search, text: &str, options: &Object);
    #[wasm_bindgen(method, js_name = clearDecorations)]
    pub fn clear(this: &Search);
    #[wasm_bindgen(method, js_name = onDidChangeResults)]
    pub fn on_results(this: &Search, listener: &Function);

    pub type Webgl;
    #[wasm_bindgen(method, js_name = onContextLoss)]
    pub fn on_context_loss(this: &Webgl, listener: &Function);
}

/// A JavaScript object with the same contents.
pub fn object(value: serde_json::Value) -> Object {
    js_sys::JSON::parse(&value.to_string()).unwrap_or_default().unchecked_into()
}

/// `undefined` if any step of the path is missing.
pub fn get(value: &JsValue, path: &[&str]) -> JsValue {
    let step = |value: JsValue, name: &&str| {
        js_sys::Reflect::get(&value, &(*name).into()).unwrap_or_default()
    };
    path.iter().fold(value.clone(), step)
}

pub fn set(target: &JsValue, name: &str, value: &JsValue) {
    let _ = js_sys::Reflect::set(target, &name.into(), value);
}

/// Hands a closure to JavaScript, which frees it with the object that holds it.
pub fn function<R: Into<JsValue>>(closure: impl Fn(JsValue, JsValue) -> R + 'static) -> Function {
    let closure =
        Closure::<dyn Fn(JsValue, JsValue) -> JsValue>::new(move |a, b| closure(a, b).into());
    closure.into_js_value().unchecked_into()
}

pub fn listener(closure: impl Fn(JsValue) + 'static) -> Function {
    function(move |event, _| {
        closure(event);
        JsValue::UNDEFINED
    })
}
