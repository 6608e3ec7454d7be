//! Sending one file.

use futures::channel::oneshot;
use protocol::limits::UPLOAD_BYTES;
use protocol::{ApiError, TerminalId, UPLOAD_PATH, Uploaded};
use wasm_bindgen::prelude::*;
use web_sys::{File, ProgressEvent, XmlHttpRequest};

use crate::ui::js::listener;

/// Only XMLHttpRequest reports an upload's progress. Dropping this abandons the upload.
struct Request(XmlHttpRequest);

impl Drop for Request {
    fn drop(&mut self) {
        let _ = self.0.abort();
    }
}

/// Returns the path that the server gave the file, or why it has none.
pub async fn send(
    file: &File,
    terminal_id: &TerminalId,
    on_progress: impl Fn(f64) + 'static,
) -> Result<String, String> {
    if file.size() > UPLOAD_BYTES as f64 {
        return Err("A file can have at most 100 MiB.".into());
    }
    let (done, finished) = oneshot::channel();
    let on_progress = listener(move |event| {
        let event: ProgressEvent = event.unchecked_into();
        on_progress(event.loaded() / event.total().max(1.0));
    });
    let start = || -> Result<_, JsValue> {
        let request = XmlHttpRequest::new()?;
        request.open(
            "POST",
            &format!(
                "{UPLOAD_PATH}?terminal_id={terminal_id}&name={}",
                js_sys::encode_uri_component(&file.name())
            ),
        )?;
        request.upload()?.set_onprogress(Some(&on_progress));
        request.set_onloadend(Some(
            Closure::once_into_js(move || _ = done.send(())).unchecked_ref(),
        ));
        request.send_with_opt_blob(Some(file))?;
        Ok(Request(request))
    };
    let failed = || "The connection failed, or it is a folder.".to_owned();
    let request = start().map_err(|_| failed())?;
    let _ = finished.await;
    let reply = request.0.response_text().ok().flatten().unwrap_or_default();
    match serde_json::from_str::<Uploaded>(&reply) {
        Ok(uploaded) => Ok(uploaded.path),
        Err(_) => Err(serde_json::from_str::<ApiError>(&reply)
            .map_or_else(|_| failed(), |error| error.message)),
    }
}
