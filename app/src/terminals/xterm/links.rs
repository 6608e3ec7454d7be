//! Web addresses in the output, and opening them.

use js_sys::{Array, Function, Object};
use leptos::prelude::window;
use model::links::{self, FILLER, Link, MOST_CELLS, Row};
use serde_json::json;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Url};
use xterm_js_rs::{BufferLine, Terminal};

use super::Emulator;
use crate::ui::js::{function, get, object, set};

/// Where a web address that was printed really leads.
pub type Route = std::rc::Rc<dyn Fn(&Url) -> String>;

impl Emulator {
    pub(super) fn provide_links(&self, route: Route) {
        let terminal: Terminal = JsValue::clone(&self.terminal).unchecked_into();
        let provide = function(move |line, answer| {
            let row = line.as_f64().unwrap_or(1.0) as usize - 1;
            answer
                .unchecked_into::<Function>()
                .call1(&JsValue::NULL, &links_on(&terminal, row, &route))
                .is_ok()
        });
        let provider = Object::new();
        set(&provider, "provideLinks", &provide);
        self.current().register_link_provider(&provider);
    }
}

fn links_on(terminal: &Terminal, row: usize, route: &Route) -> Array {
    let buffer = terminal.get_buffer().get_active();
    let cols = terminal.get_cols() as usize;
    let reach = MOST_CELLS / cols + 1;
    let top = row.saturating_sub(reach);
    let end = (row + reach).min(buffer.get_length() as usize);
    let rows: Vec<_> = (top..end)
        .map(|index| read(&buffer.get_line(index as u32), cols))
        .collect();
    let found = links::find(&rows).into_iter();
    found
        .filter_map(|link| {
            describe(
                Link {
                    first_row: top + link.first_row,
                    ..link
                },
                row,
                cols,
            )
        })
        .map(|link| with_handlers(link, route))
        .collect()
}

fn read(line: &BufferLine, cols: usize) -> Row {
    let text = |columns: std::ops::Range<usize>| {
        line.translate_to_String(false, Some(columns.start as u32), Some(columns.end as u32))
    };
    let mut cells: Vec<_> = text(0..cols).chars().collect();
    if cells.len() != cols {
        let cell = |column: usize| match line
            .get_cell(column as u32, None)
            .map(|cell| cell.get_width())
        {
            Some(0) => FILLER,
            _ => text(column..column + 1).chars().next().unwrap_or(' '),
        };
        cells = (0..cols).map(cell).collect();
    }
    Row {
        cells,
        is_wrapped: line.is_wrapped(),
    }
}

/// For xterm.js, if it is on this row. A range takes in all cells between its ends, so a link that
/// does not fill its rows gets one for each.
fn describe(link: Link, row: usize, cols: usize) -> Option<Object> {
    let own = link.pieces.get(row.checked_sub(link.first_row)?)?;
    let fills_rows = link
        .pieces
        .windows(2)
        .all(|pair| pair[0].end == cols && pair[1].start == 0);
    let (start, end) = match fills_rows {
        true => (
            (link.pieces.first()?.start, link.first_row),
            (
                link.pieces.last()?.end,
                link.first_row + link.pieces.len() - 1,
            ),
        ),
        false => ((own.start, row), (own.end, row)),
    };
    let range = json!({ "start": { "x": start.0 + 1, "y": start.1 + 1 }, "end": { "x": end.0, "y": end.1 + 1 } });
    Some(object(json!({ "text": link.url, "range": range })))
}

/// The text of an OSC 8 link can say anything, and joining rows is a guess, so a tooltip says where it goes.
pub fn with_handlers(link: Object, route: &Route) -> Object {
    let route = route.clone();
    set(
        &link,
        "activate",
        &function(move |_click, url| open(&url, &route)),
    );
    set(
        &link,
        "hover",
        &function(|event, url| set_tooltip(&event, &url)),
    );
    set(
        &link,
        "leave",
        &function(|event, _| set_tooltip(&event, &"".into())),
    );
    link
}

fn set_tooltip(event: &JsValue, text: &JsValue) -> JsValue {
    let target = get(event, &["target"]).dyn_into::<Element>().ok();
    target
        .and_then(|target| target.closest(".xterm").ok()?)
        .inspect(|terminal| set(terminal, "title", text));
    JsValue::UNDEFINED
}

/// Opens http and https links, and no others, in a tab that cannot reach this one.
fn open(link: &JsValue, route: &Route) -> bool {
    let url = link.as_string().and_then(|link| Url::new(&link).ok());
    let url = url.filter(|url| matches!(url.protocol().as_str(), "http:" | "https:"));
    url.is_some_and(|url| {
        window()
            .open_with_url_and_target_and_features(&route(&url), "_blank", "noopener,noreferrer")
            .is_ok()
    })
}
