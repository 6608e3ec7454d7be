//! What `public/head-start.js` began while this code was on its way.

use leptos::prelude::window;
use protocol::TerminalId;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::WebSocket;

use crate::ui::js::{get, set};

/// Each can be had once.
fn take(name: &str) -> JsValue {
    let head_start = get(&window(), &["headStart"]);
    let value = get(&head_start, &[name]);
    set(&head_start, name, &JsValue::UNDEFINED);
    value
}

/// With which a first terminal was asked for.
pub fn request_id() -> Option<String> {
    take("requestId").as_string()
}

/// One to this terminal that has said nothing, and is open or opening.
pub fn socket(id: &TerminalId) -> Option<WebSocket> {
    let is_its = get(&window(), &["headStart", "terminalId"]) == id.as_str();
    let socket: WebSocket = is_its.then(|| take("socket"))?.dyn_into().ok()?;
    (socket.ready_state() <= WebSocket::OPEN).then_some(socket)
}
