//! Compressed frames, which the browser itself inflates.

use js_sys::{Array, Function, Reflect, Uint8Array};
use leptos::prelude::window;
use protocol::Frame;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Response;

use crate::ui::js::{call, get};

fn construct(class: &str, argument: &JsValue) -> Result<JsValue, JsValue> {
    let class: Function = get(&window(), &[class]).unchecked_into();
    Reflect::construct(&class, &Array::of1(argument))
}

fn new_stream() -> Result<JsValue, JsValue> {
    construct("DecompressionStream", &"deflate-raw".into())
}

pub fn can_inflate() -> bool {
    new_stream().is_ok()
}

/// The frame as it would have been without compression.
pub async fn inflated(mut frame: Vec<u8>) -> Result<Vec<u8>, JsValue> {
    let Some(mut deflated) = Frame::take_deflated(&mut frame) else {
        return Ok(frame);
    };
    let source = Response::new_with_opt_u8_array(Some(&mut deflated))?;
    let piped = call(&get(&source, &["body"]), "pipeThrough", &[&new_stream()?]).await?;
    let whole = construct("Response", &piped)?;
    frame.append(&mut Uint8Array::new(&call(&whole, "arrayBuffer", &[]).await?).to_vec());
    Ok(frame)
}
