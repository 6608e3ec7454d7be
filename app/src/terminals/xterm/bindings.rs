//! The parts of xterm.js that xterm-js-rs lacks, or binds as an older version had them.

use js_sys::{Function, Object, Uint8Array};
use wasm_bindgen::prelude::*;

// `public/emulator.mjs`.
#[wasm_bindgen(module = "emulator")]
extern "C" {
    #[wasm_bindgen(js_name = matchHost)]
    pub fn match_host(terminal: &Current);
}

// `public/marks.mjs`.
#[wasm_bindgen(module = "marks")]
extern "C" {
    pub type Marks;
    #[wasm_bindgen(constructor)]
    pub fn new(terminal: &Current) -> Marks;
    #[wasm_bindgen(method, js_name = catchUp)]
    pub fn catch_up(this: &Marks);
    #[wasm_bindgen(method, js_name = setDuration)]
    pub fn set_duration(this: &Marks, number: u32, duration_ms: f64);
    #[wasm_bindgen(method, js_name = inView)]
    pub fn in_view(this: &Marks, covered_rows: f64) -> String;
    #[wasm_bindgen(method, js_name = rowsToNext)]
    pub fn rows_to_next(this: &Marks, is_back: bool, covered_rows: f64) -> f64;
}

// `public/dom-renderer.mjs`.
#[wasm_bindgen(module = "dom-renderer")]
extern "C" {
    #[wasm_bindgen(js_name = mendDomRenderer)]
    pub fn mend_dom_renderer(terminal: &Current);
    #[wasm_bindgen(js_name = documentWithNonce)]
    pub fn document_with_nonce() -> JsValue;
}

#[wasm_bindgen]
extern "C" {
    /// The same object as [`xterm_js_rs::Terminal`].
    pub type Current;
    #[wasm_bindgen(method)]
    pub fn write(this: &Current, bytes: Uint8Array);
    #[wasm_bindgen(method)]
    pub fn input(this: &Current, text: &str);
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
    #[wasm_bindgen(method, js_name = refresh)]
    pub fn redraw(this: &Current, first_row: u32, last_row: u32);
    #[wasm_bindgen(method, js_name = onRender)]
    pub fn on_draw(this: &Current, listener: &Function);
    #[wasm_bindgen(method, js_name = registerLinkProvider)]
    pub fn register_link_provider(this: &Current, provider: &Object);
    #[wasm_bindgen(method, js_name = registerMarker)]
    pub fn mark_line(this: &Current, rows_below_cursor: f64) -> Option<Marker>;
    #[wasm_bindgen(method, js_name = getSelectionPosition)]
    pub fn selection_position(this: &Current) -> JsValue;
    #[wasm_bindgen(method, js_name = select)]
    pub fn select_cells(this: &Current, column: f64, row: f64, count: f64);
    #[wasm_bindgen(method, js_name = loadAddon, catch)]
    pub fn try_load_addon(this: &Current, addon: &JsValue) -> Result<(), JsValue>;

    /// Follows its line through rewrapping. The line is -1 once it has left the scrollback.
    pub type Marker;
    #[wasm_bindgen(method, getter)]
    pub fn line(this: &Marker) -> f64;
    #[wasm_bindgen(method)]
    pub fn dispose(this: &Marker);

    pub type Modes;
    #[wasm_bindgen(method, getter, js_name = applicationCursorKeysMode)]
    pub fn application_cursor(this: &Modes) -> bool;
    #[wasm_bindgen(method, getter, js_name = bracketedPasteMode)]
    pub fn bracketed_paste(this: &Modes) -> bool;
    #[wasm_bindgen(method, getter, js_name = mouseTrackingMode)]
    pub fn mouse_tracking(this: &Modes) -> String;
    #[wasm_bindgen(method, getter, js_name = synchronizedOutputMode)]
    pub fn holds_drawing(this: &Modes) -> bool;
    #[wasm_bindgen(method, getter, js_name = sendFocusMode)]
    pub fn reports_focus(this: &Modes) -> bool;

    pub type Parser;
    #[wasm_bindgen(method, js_name = registerCsiHandler)]
    pub fn on_csi(this: &Parser, sequence: &Object, handler: &Function);

    /// Private to xterm.js, whose version is pinned.
    pub type WriteBuffer;
    #[wasm_bindgen(method, js_name = flushSync)]
    pub fn flush(this: &WriteBuffer);

    /// Private too. It scrolls by lines, where the public calls go by pixels that may be out of date.
    pub type BufferService;
    #[wasm_bindgen(method, js_name = scrollLines)]
    pub fn scroll_by(this: &BufferService, lines: f64);

    /// Private too: the scrollbar.
    pub type Viewport;
    #[wasm_bindgen(method, js_name = queueSync)]
    pub fn queue_sync(this: &Viewport);

    /// Private too.
    pub type CompositionHelper;
    #[wasm_bindgen(method, js_name = _finalizeComposition)]
    pub fn finish(this: &CompositionHelper, after_events: bool);

    pub type Search;
    #[wasm_bindgen(method, js_name = findNext)]
    pub fn find_next(this: &Search, text: &str, options: &Object);
    #[wasm_bindgen(method, js_name = findPrevious)]
    pub fn find_previous(this: &Search, text: &str, options: &Object);
    // These three are private to the addon, whose version is pinned.
    #[wasm_bindgen(method, js_name = findPrevious)]
    pub fn find_previous_with(this: &Search, text: &str, options: &JsValue, internal: &Object);
    #[wasm_bindgen(method, js_name = _highlightAllMatches)]
    pub fn highlight_all(this: &Search, text: &str, options: &JsValue);
    #[wasm_bindgen(method, js_name = _fireResults)]
    pub fn report_results(this: &Search, options: &JsValue);
    #[wasm_bindgen(method, js_name = clearDecorations)]
    pub fn clear(this: &Search);
    #[wasm_bindgen(method, js_name = onDidChangeResults)]
    pub fn on_results(this: &Search, listener: &Function);

    pub type Webgl;
    #[wasm_bindgen(method)]
    pub fn dispose(this: &Webgl);
    #[wasm_bindgen(method, js_name = onContextLoss)]
    pub fn on_context_loss(this: &Webgl, listener: &Function);
}
