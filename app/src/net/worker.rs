//! The service worker, which shows pushed notices and keeps this build's files for the next visit.

use leptos::prelude::window;
use serde_json::json;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::ui::js::{call, get, object};

/// Its address must outlast a release.
const WORKER: &str = "/assets/current/service-worker.js";

pub fn workers() -> JsValue {
    get(&window().navigator(), &["serviceWorker"])
}

/// It fails without HTTPS and a certificate that the browser trusts.
pub async fn register_worker() -> Result<JsValue, JsValue> {
    let options = object(json!({ "scope": "/" }));
    call(&workers(), "register", &[&WORKER.into(), &options]).await
}

/// Without a worker, the browser's own cache keeps them for as long as it has room.
pub fn keep_assets() {
    spawn_local(async { _ = register_worker().await });
}
