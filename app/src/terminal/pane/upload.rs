//! Files that are dropped, pasted or picked go to the workspace, and their paths are typed.

use futures::channel::oneshot;
use leptos::prelude::*;
use model::text::shell_quoted;
use protocol::limits::UPLOAD_BYTES;
use protocol::{ApiError, UPLOAD_PATH, Uploaded};
use wasm_bindgen::prelude::*;
use web_sys::{File, FileList, HtmlInputElement, ProgressEvent, XmlHttpRequest};

use super::Pane;

#[derive(Clone, PartialEq)]
pub struct Progress {
    pub name: String,
    /// From 0 to 1.
    pub share: f64,
}

/// Only XMLHttpRequest reports an upload's progress. Dropping this abandons the upload.
struct Request(XmlHttpRequest);

impl Drop for Request {
    fn drop(&mut self) {
        let _ = self.0.abort();
    }
}

impl Pane {
    pub(super) fn pick_files(self) {
        let Ok(input) =
            document().create_element("input").map(JsCast::unchecked_into::<HtmlInputElement>)
        else {
            return;
        };
        input.set_type("file");
        input.set_multiple(true);
        let picked = Closure::once_into_js(move |event: web_sys::Event| {
            event_target::<HtmlInputElement>(&event)
                .files()
                .filter(|_| self.is_mounted())
                .inspect(|files| self.upload_files(files));
        });
        input.set_onchange(Some(picked.unchecked_ref()));
        input.click();
    }

    pub(super) fn upload_files(self, files: &FileList) {
        let files: Vec<_> = (0..files.length()).filter_map(|index| files.get(index)).collect();
        self.tasks.spawn(async move {
            for file in files {
                self.upload.set(Some(Progress { name: file.name(), share: 0.0 }));
                match self.upload_file(&file).await {
                    Ok(path) => _ = self.paste(&format!("{} ", shell_quoted(&path))).await,
                    Err(cause) => {
                        self.warning.set(Some(format!("{} was not uploaded. {cause}", file.name())))
                    }
                }
                self.upload.set(None);
            }
        });
    }

    /// Returns the path that the server gave the file.
    async fn upload_file(self, file: &File) -> Result<String, String> {
        if file.size() > UPLOAD_BYTES as f64 {
            return Err("A file can have at most 100 MiB.".into());
        }
        let (done, finished) = oneshot::channel();
        let name = file.name();
        let on_progress = Closure::<dyn Fn(ProgressEvent)>::new(move |event: ProgressEvent| {
            self.upload.try_set(Some(Progress {
                name: name.clone(),
                share: event.loaded() / event.total().max(1.0),
            }));
        });
        let start = || -> Result<_, JsValue> {
            let request = XmlHttpRequest::new()?;
            request.open(
                "POST",
                &format!("{UPLOAD_PATH}?name={}", js_sys::encode_uri_component(&file.name())),
            )?;
            request.upload()?.set_onprogress(Some(on_progress.into_js_value().unchecked_ref()));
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
}
