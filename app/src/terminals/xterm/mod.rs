//! xterm.js, as a pane needs it.

mod bindings;
mod composition;
mod guesses;
mod links;
mod look;
mod options;
mod renderer;
mod scrolling;
mod search;

use std::cell::Cell;
use std::rc::Rc;

use js_sys::Uint8Array;
use model::fit::Size;
use protocol::GridSize;
use protocol::keys::KeyModes;
use serde_json::json;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};
use xterm_js_rs::addons::search::SearchAddon;
use xterm_js_rs::{Buffer, Terminal};

use crate::ui::js::{function, get, listener, object, set};
use bindings::{Current, Marks, Modes, Search, Webgl, WriteBuffer};
pub use links::Route;

pub use options::SCROLLBAR;
pub use renderer::await_renderer;
pub use search::{MOST_MATCHES, Matches, Seek};

/// Disposes of the terminal when it is dropped.
pub struct Emulator {
    pub terminal: Terminal,
    pub marks: Marks,
    guesses: guesses::Guesses,
    search: Search,
    is_search_stale: Rc<Cell<bool>>,
    webgl: Rc<Cell<Option<Webgl>>>,
    write_buffer: WriteBuffer,
    is_parsing: Rc<Cell<bool>>,
}

impl Emulator {
    pub fn new(size: GridSize, route: Route) -> Self {
        let terminal = Terminal::construct(Some(options::initial(size, &route).unchecked_ref()));
        bindings::match_host(terminal.unchecked_ref());
        let search: Search = SearchAddon::new().unchecked_into();
        terminal.load_addon(wasm_bindgen::JsValue::clone(&search).unchecked_into());
        let write_buffer = get(&terminal, &["_core", "_writeBuffer"]).unchecked_into();
        let webgl = Default::default();
        let is_parsing = Default::default();
        let is_search_stale = Default::default();
        let marks = Marks::new(terminal.unchecked_ref());
        let emulator = Self {
            guesses: guesses::Guesses::new(terminal.unchecked_ref(), &marks),
            marks,
            terminal,
            search,
            is_search_stale,
            webgl,
            write_buffer,
            is_parsing,
        };
        emulator.take_over_search_updates();
        emulator.provide_links(route);
        emulator.keep_own_cursor_at_prompt();
        emulator
    }

    fn current(&self) -> &Current {
        self.terminal.unchecked_ref()
    }

    pub fn open(&self, host: &HtmlElement) {
        self.terminal.open(host.clone());
        bindings::mend_dom_renderer(self.current());
        let textarea = self.terminal.get_textarea();
        // It takes Tab for the shell, so landing on it would trap someone tabbing through controls.
        textarea.set_tab_index(-1);
        self.accept_text_without_keys(&textarea);
        // Browser tests and the benchmark read the buffer through this.
        set(host, "xterm", &self.terminal);
    }

    /// Dictation and emoji pickers insert text with no key event. xterm.js drops it in screen-reader
    /// mode, and after a key whose release it missed because the focus moved.
    fn accept_text_without_keys(&self, textarea: &HtmlElement) {
        let core = get(&self.terminal, &["_core"]);
        let blurred = core.clone();
        textarea.set_onblur(Some(&listener(move |_| {
            set(&blurred, "_keyDownSeen", &false.into())
        })));
        let terminal: Current = wasm_bindgen::JsValue::clone(&self.terminal).unchecked_into();
        textarea.set_oninput(Some(&listener(move |event| {
            let was_dropped = get(&terminal, &["options", "screenReaderMode"]).is_truthy()
                && get(&core, &["_keyDownSeen"]).is_falsy()
                && get(&event, &["inputType"]) == "insertText";
            get(&event, &["data"])
                .as_string()
                .filter(|_| was_dropped)
                .inspect(|text| terminal.input(text));
        })));
    }

    /// Parses at once. xterm.js would wait for a timer, which a hidden page gets once a second,
    /// and the server would take that for a slow link.
    pub fn write(&self, bytes: &[u8]) {
        self.is_parsing.set(true);
        self.current().write(Uint8Array::from(bytes));
        self.write_buffer.flush();
        self.is_search_stale.set(true);
        self.is_parsing.set(false);
    }

    /// Writes a snapshot of the same text with more above it, and keeps the reader's place and selection.
    pub fn rewrite(&self, bytes: &[u8]) {
        let number = |value: &wasm_bindgen::JsValue, path: &[&str]| get(value, path).as_f64();
        let rows = || number(&self.terminal, &["buffer", "active", "length"]).unwrap_or(0.0);
        let rows_before = rows();
        let place = self.lines_from_end();
        let selection = self.current().selection_position();
        self.write(bytes);
        self.scroll_back_to(place);
        let corner = |name| number(&selection, &[name, "x"]).zip(number(&selection, &[name, "y"]));
        if let Some((start, end)) = corner("start").zip(corner("end")) {
            let cols = number(&self.terminal, &["cols"]).unwrap_or(0.0);
            let cells = (end.1 - start.1) * cols + end.0 - start.0;
            self.current()
                .select_cells(start.0, start.1 + rows() - rows_before, cells);
        }
    }

    /// Keys, pastes, and mouse and focus reports. What xterm.js sends while parsing is an answer
    /// to a query, and is dropped, because the server has given it.
    pub fn on_input(
        &self,
        on_text: impl Fn(String) + 'static,
        on_bytes: impl Fn(Vec<u8>) + 'static,
    ) {
        let is_parsing = self.is_parsing.clone();
        self.terminal.on_data(&listener(move |text| {
            text.as_string()
                .filter(|_| !is_parsing.get())
                .into_iter()
                .for_each(&on_text);
        }));
        // Old-style mouse reports, one byte to a character.
        self.terminal.on_binary(&listener(move |bytes| {
            on_bytes(
                bytes
                    .as_string()
                    .unwrap_or_default()
                    .chars()
                    .map(|byte| byte as u8)
                    .collect(),
            );
        }));
    }

    /// xterm.js ignores the key events for which `is_taken` returns true.
    pub fn on_key(&self, is_taken: impl Fn(&KeyboardEvent) -> bool + 'static) {
        self.terminal
            .attach_custom_key_event_handler(&function(move |event, _| {
                !is_taken(event.unchecked_ref())
            }));
    }

    /// Reports whether the cursor is a block, each time that a program or a snapshot sets it.
    pub fn on_cursor_shape(&self, report: impl Fn(bool) + Copy + 'static) {
        // DECSCUSR, and the soft reset that undoes it.
        for (intermediate, last) in [(" ", "q"), ("!", "p")] {
            let handler = function(move |parameters, _| {
                report(last == "q" && matches!(get(&parameters, &["0"]).as_f64(), Some(1.0 | 2.0)));
                false
            });
            self.current().parser().on_csi(
                &object(json!({ "intermediates": intermediate, "final": last })),
                &handler,
            );
        }
    }

    pub fn on_cell_size(&self, changed: impl Fn() + 'static) {
        self.current()
            .on_dimensions_change(&listener(move |_| changed()));
    }

    pub fn on_draw(&self, drawn: impl Fn() + 'static) {
        self.current().on_draw(&listener(move |_| drawn()));
    }

    fn set_options(&self, changes: serde_json::Value) {
        self.current().set_options(&object(changes));
    }

    pub fn set_screen_reader(&self, is_on: bool) {
        self.set_options(json!({ "screenReaderMode": is_on }));
    }

    pub fn set_option_is_meta(&self, is_on: bool) {
        self.set_options(json!({ "macOptionIsMeta": is_on }));
    }

    pub fn key_modes(&self) -> KeyModes {
        let flags = get(
            &self.terminal,
            &["_core", "coreService", "kittyKeyboard", "flags"],
        );
        KeyModes::new(
            self.modes().application_cursor(),
            flags.as_f64().unwrap_or(0.0) as u16,
        )
    }

    /// For the key event that is being handled.
    pub fn suspend_kitty(&self) {
        let kitty = get(&self.terminal, &["_core", "coreService", "kittyKeyboard"]);
        let flags = get(&kitty, &["flags"]);
        set(&kitty, "flags", &0.into());
        leptos::prelude::queue_microtask(move || set(&kitty, "flags", &flags));
    }

    pub fn modes(&self) -> Modes {
        self.current().modes()
    }

    pub fn is_alternate(&self) -> bool {
        get(&self.terminal, &["buffer", "active", "type"]) == "alternate"
    }

    /// The cursor's column and row.
    pub fn cursor(&self) -> (u32, u32) {
        let buffer = self.terminal.get_buffer().get_active();
        (buffer.get_cursor_x(), buffer.get_cursor_y())
    }

    pub fn cell_size(&self) -> Size {
        let dimensions = self.current().dimensions();
        let length = |name| {
            get(&dimensions, &["css", "cell", name])
                .as_f64()
                .unwrap_or(0.0)
        };
        (length("width"), length("height"))
    }

    /// The scrollback and the main screen, even under a full-screen program.
    pub fn main_text(&self) -> String {
        text_of(&self.terminal.get_buffer().get_normal(), 0)
    }

    pub fn shown_text(&self) -> String {
        text_of(&self.terminal.get_buffer().get_active(), 0)
    }

    /// How many UTF-16 units of the shown text there are from the first row in view. `None` unless it is scrolled back.
    pub fn text_from_view_on(&self) -> Option<usize> {
        let text = || {
            text_of(
                &self.terminal.get_buffer().get_active(),
                self.top_row() as u32,
            )
        };
        (self.lines_from_end() > 0.0).then(|| text().encode_utf16().count())
    }
}

/// With wrapped rows joined into their lines.
fn text_of(buffer: &Buffer, first_row: u32) -> String {
    let mut text = String::new();
    for row in (first_row..buffer.get_length()).map(|index| buffer.get_line(index)) {
        if !row.is_wrapped() {
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        text.push_str(&row.translate_to_String(true, None, None));
    }
    text.trim_start_matches('\n').trim_end().to_owned() + "\n"
}

impl Drop for Emulator {
    fn drop(&mut self) {
        self.use_webgl(false);
        self.terminal.dispose();
    }
}
