//! Handling JavaScript values that have no bindings.

use std::cell::RefCell;
use std::collections::BTreeMap;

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

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = import, catch)]
    async fn import_module(path: &str) -> Result<JsValue, JsValue>;
}

/// Loads a module of `public/`, by a path such as `./files.mjs`.
pub async fn load_module(path: &'static str) -> Result<JsValue, JsValue> {
    thread_local!(static FAILURES: RefCell<BTreeMap<&'static str, u32>> = RefCell::default());
    // A browser remembers an address that failed, so each try has its own.
    let failures = FAILURES.with_borrow(|all| all.get(path).copied().unwrap_or(0));
    let loaded = import_module(&format!("{path}?{failures}")).await;
    loaded.inspect_err(|_| _ = FAILURES.with_borrow_mut(|all| all.insert(path, failures + 1)))
}
