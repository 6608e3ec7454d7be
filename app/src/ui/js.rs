//! Handling JavaScript values that have no bindings.

use js_sys::{Function, Object};
use wasm_bindgen::prelude::*;

/// A JavaScript object with the same contents.
pub fn object(value: serde_json::Value) -> Object {
    js_sys::JSON::parse(&value.to_string())
        .unwrap_or_default()
        .unchecked_into()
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

/// Calls a method that web-sys has no stable binding for, and waits for its promise.
pub async fn call(
    target: &JsValue,
    name: &str,
    arguments: &[&JsValue],
) -> Result<JsValue, JsValue> {
    let method: Function = get(target, &[name]).dyn_into()?;
    let returned = method.apply(target, &arguments.iter().copied().collect())?;
    wasm_bindgen_futures::JsFuture::from(js_sys::Promise::resolve(&returned)).await
}
