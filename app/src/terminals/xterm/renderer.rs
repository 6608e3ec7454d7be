//! WebGL while a pane is in view, and xterm.js's DOM renderer whenever that is not to be had.

use std::cell::LazyCell;

use leptos::prelude::document;
use serde_json::json;
use wasm_bindgen::JsCast;
use web_sys::HtmlCanvasElement;
use xterm_js_rs::addons::webgl::WebglAddon;

use super::Emulator;
use super::bindings::Webgl;
use crate::ui::js::{get, listener, object};

/// WebGL drawn by the CPU is slower than the DOM.
const SOFTWARE_RENDERERS: [&str; 3] = ["SwiftShader", "llvmpipe", "Basic Render"];
const UNMASKED_RENDERER: u32 = 0x9246;

thread_local! {
    static HAS_GPU: LazyCell<bool> = LazyCell::new(|| has_gpu().unwrap_or(false));
}

fn has_gpu() -> Option<bool> {
    let canvas: HtmlCanvasElement = document().create_element("canvas").ok()?.unchecked_into();
    let options = object(json!({ "failIfMajorPerformanceCaveat": true }));
    let context = canvas
        .get_context_with_context_options("webgl2", &options)
        .ok()??;
    let call = |method, argument| {
        get(&context, &[method])
            .unchecked_into::<js_sys::Function>()
            .call1(&context, &argument)
    };
    call("getExtension", "WEBGL_debug_renderer_info".into()).ok()?;
    let name = call("getParameter", UNMASKED_RENDERER.into())
        .ok()?
        .as_string()
        .unwrap_or_default();
    Some(
        !SOFTWARE_RENDERERS
            .iter()
            .any(|software| name.contains(software)),
    )
}

impl Emulator {
    /// Browsers allow about 16 contexts, so a pane out of view gives its own back. Turning it on
    /// again also replaces a context that was lost.
    pub fn use_webgl(&self, is_wanted: bool) {
        if let Some(addon) = self.webgl.take() {
            addon.dispose();
        }
        if !is_wanted || !HAS_GPU.with(|has_gpu| **has_gpu) {
            return;
        }
        let addon = WebglAddon::new(None);
        let slot = self.webgl.clone();
        addon
            .unchecked_ref::<Webgl>()
            .on_context_loss(&listener(move |_| {
                slot.take().iter().for_each(WebglAddon::dispose)
            }));
        match self.current().try_load_addon(&addon) {
            Ok(()) => self.webgl.set(Some(addon)),
            Err(_) => addon.dispose(),
        }
    }
}
