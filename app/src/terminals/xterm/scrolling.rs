//! The reader's place in the scrollback.

use protocol::GridSize;
use wasm_bindgen::{JsCast, JsValue};

use super::Emulator;
use super::bindings::{BufferService, Viewport};
use crate::ui::js::{get, set};

impl Emulator {
    fn buffer_number(&self, name: &str) -> f64 {
        get(&self.terminal, &["buffer", "active", name])
            .as_f64()
            .unwrap_or(0.0)
    }

    /// The first row in view, counted from the top of the scrollback.
    pub(super) fn top_row(&self) -> f64 {
        self.buffer_number("viewportY")
    }

    /// How far the view is scrolled back, in lines.
    pub fn lines_from_end(&self) -> f64 {
        self.buffer_number("baseY") - self.top_row()
    }

    pub fn scroll_to_end(&self) {
        self.scroll_lines(self.lines_from_end());
    }

    pub fn scroll_back_to(&self, lines_from_end: f64) {
        self.scroll_lines(self.lines_from_end() - lines_from_end);
    }

    /// Towards the end, or back if negative.
    pub fn scroll_lines(&self, lines: f64) {
        self.renew_scrollbar();
        let service: BufferService =
            get(&self.terminal, &["_core", "_bufferService"]).unchecked_into();
        service.scroll_by(lines);
        // The private call moves the view, and draws nothing.
        if lines != 0.0 {
            self.current().redraw(0, self.terminal.get_rows() - 1);
        }
    }

    /// The scrollbar skips moving to a row that it thinks it is on, though the row's pixels may have changed.
    pub(super) fn renew_scrollbar(&self) {
        let viewport = get(&self.terminal, &["_core", "_viewport"]);
        if viewport.is_object() {
            set(&viewport, "_latestYDisp", &JsValue::UNDEFINED);
            viewport.unchecked_into::<Viewport>().queue_sync();
        }
    }

    /// Someone who has scrolled back keeps the same text at the top, however it is rewrapped.
    pub fn resize(&self, size: GridSize) {
        let buffer = self.terminal.get_buffer().get_active();
        let top = self.top_row() as u32;
        let start = (0..=top)
            .rfind(|row| !buffer.get_line(*row).is_wrapped())
            .unwrap_or(0);
        let cells_in = (top - start) * self.terminal.get_cols();
        let cursor_row = self.buffer_number("baseY") + self.buffer_number("cursorY");
        let marker = (self.lines_from_end() > 0.0)
            .then(|| self.current().mark_line(f64::from(start) - cursor_row));

        self.renew_scrollbar();
        self.terminal.resize(size.cols().into(), size.rows().into());
        if let Some(marker) = marker.flatten() {
            let row = marker.line().max(0.0) + f64::from(cells_in / u32::from(size.cols()));
            marker.dispose();
            self.scroll_lines(row - self.top_row());
        }
    }
}
