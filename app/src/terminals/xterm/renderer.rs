//! WebGL while a pane is in view, and xterm.js's DOM renderer whenever that is not to be had.

use std::cell::LazyCell;
use std::time::Duration;

use futures::future::select;
use js_sys::{Array, Function, Reflect};
use leptos::prelude::*;
use serde_json::json;
use wasm_bindgen::JsCast;
use web_sys::HtmlCanvasElement;

use super::Emulator;
use super::bindings::Webgl;
use crate::ui::js::{get, listener, load_module, object};
use crate::ui::task::sleep;

/// WebGL drawn by the CPU is slower than the DOM.
const SOFTWARE_RENDERERS: [&str; 3] = ["SwiftShader", "llvmpipe", "Basic Render"];
const UNMASKED_RENDERER: u32 = 0x9246;
/// Enough for a cache. The two renderers' cells differ a little, so a switch can resize the shell.
const PATIENCE: Duration = Duration::from_millis(60);

thread_local! {
    static HAS_GPU: LazyCell<bool> = LazyCell::new(|| has_gpu().unwrap_or(false));
    /// The addon's class, once it has come.
    static WEBGL: ArcRwSignal<Option<Function>> = ArcRwSignal::new(None);
}

/// Fetches the WebGL addon if there is a GPU, and waits only a moment for it.
pub async fn await_renderer() {
    if !HAS_GPU.with(|has_gpu| **has_gpu) {
        return;
    }
    let (done, loaded) = futures::channel::oneshot::channel();
    wasm_bindgen_futures::spawn_local(async {
        let module = load_module("./addon-webgl.js").await.unwrap_or_default();
        WEBGL.with(|class| class.set(get(&module, &["WebglAddon"]).dyn_into().ok()));
        let _ = done.send(());
    });
    select(loaded, Box::pin(sleep(PATIENCE))).await;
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
    /// again also replaces a context that was lost. An effect that calls this runs again when the addon comes.
    pub fn use_webgl(&self, is_wanted: bool) {
        if let Some(addon) = self.webgl.take() {
            addon.dispose();
        }
        let class = is_wanted.then(|| WEBGL.with(|class| class.get())).flatten();
        let Some(Ok(addon)) = class.map(|class| Reflect::construct(&class, &Array::new())) else {
            return;
        };
        let addon: Webgl = addon.unchecked_into();
        let slot = self.webgl.clone();
        addon.on_context_loss(&listener(move |_| {
            slot.take().iter().for_each(Webgl::dispose)
        }));
        match self.current().try_load_addon(&addon) {
            Ok(()) => self.webgl.set(Some(addon)),
            Err(_) => addon.dispose(),
        }
    }
}
