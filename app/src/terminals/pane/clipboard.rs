//! Copying, pasting and saving.

use std::time::Duration;

use leptos::prelude::*;
use model::notices::Topic;
use model::text::pasted_lines;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ClipboardEvent, HtmlAnchorElement, Url};

use super::Pane;
use crate::ui::task::{now, sleep};
use crate::ui::{Question, clipboard};
use api::terminals;

/// How long a chord waits for the browser's own paste event.
const PASTE_EVENT_WAIT: Duration = Duration::from_millis(100);
const QUOTED_CHARS: usize = 2000;

impl Pane {
    pub fn copy_selection(self) {
        let selection = self.emulator().terminal.get_selection();
        match (
            selection.is_empty(),
            self.page.device.is_touch.get_untracked(),
        ) {
            // A finger cannot select in the terminal itself.
            (true, true) => self.shows_text.set(true),
            (true, false) => self.page.toasts.tell("Select some text to copy."),
            (false, _) => clipboard::copy(selection, "Copied", self.page.toasts),
        }
    }

    pub fn copy_link(self) {
        let origin = window().location().origin().unwrap_or_default();
        clipboard::copy(
            format!("{origin}/t/{}", self.id()),
            "Link copied",
            self.page.toasts,
        );
    }

    /// The browser's own paste needs no permission and carries files, so a chord prefers it.
    pub(super) fn expect_paste(self) {
        let pressed = now();
        self.tasks.spawn(async move {
            sleep(PASTE_EVENT_WAIT).await;
            if self.last_paste_event.get_value() < pressed {
                self.paste_from_clipboard();
            }
        });
    }

    pub(super) fn on_paste_event(self, event: &ClipboardEvent) {
        event.prevent_default();
        event.stop_propagation();
        self.last_paste_event.set_value(now());
        let Some(data) = event.clipboard_data() else {
            return;
        };
        let text = data.get_data("text/plain").unwrap_or_default();
        // Office programs add a picture of the text that was copied.
        let is_rich_text = !text.is_empty() && data.types().includes(&"text/html".into(), 0);
        match data
            .files()
            .filter(|files| files.length() > 0 && !is_rich_text)
        {
            Some(files) => self.upload_files(&files),
            None => self.tasks.spawn(async move { _ = self.paste(&text).await }),
        }
    }

    pub fn paste_from_clipboard(self) {
        self.tasks.spawn(async move {
            let read = match clipboard::api() {
                Some(clipboard) => JsFuture::from(clipboard.read_text()).await.ok(),
                None => None,
            };
            match read.and_then(|text| text.as_string()) {
                Some(text) => _ = self.paste(&text).await,
                None if self.page.device.is_touch.get_untracked() => {
                    self.terminals.touch.is_composing.set(true);
                    self.warnings.raise(
                        Topic::Clipboard,
                        "This browser does not let the page read the clipboard. Touch and hold the \
                         box below, or use your keyboard's Paste action.",
                    );
                }
                None => self.warnings.raise(
                    Topic::Clipboard,
                    "This browser does not let the page read the clipboard. Paste with \
                     Ctrl+Shift+V, Shift+Insert or Cmd+V.",
                ),
            }
        });
    }

    /// Returns false if the person thought better of it.
    pub async fn paste(self, text: &str) -> bool {
        let lines = pasted_lines(text);
        if lines > 1 && !self.emulator().modes().bracketed_paste() {
            let question = Question {
                title: format!("Paste {lines} lines?"),
                detail:
                    "This program cannot tell a paste from typing, so each line may run at once."
                        .into(),
                quote: Some(text.chars().take(QUOTED_CHARS).collect()),
                action: "Paste",
                ..Question::default()
            };
            if !self.page.questions.confirm(question).await || !self.is_mounted() {
                return false;
            }
        }
        if !text.is_empty() {
            self.warnings.dismiss(Topic::Clipboard);
            self.emulator().commit_composition();
            self.emulator().terminal.paste(text);
        }
        true
    }

    /// The scrollback and the main screen, from the server if the pane lacks some of it.
    pub async fn whole_text(self) -> String {
        if self.lacks_lines.get_untracked() {
            match terminals::text(self.id()).await {
                Ok(whole) => return whole.text,
                Err(error) => self
                    .page
                    .toasts
                    .warn(format!("Earlier lines are missing. {}", error.0)),
            }
        }
        self.emulator().main_text()
    }

    pub fn save_output(self) {
        if self.lacks_lines.get_untracked() {
            self.page.toasts.tell("Fetching the whole scrollback…");
        }
        self.tasks
            .spawn(async move { self.download(&self.whole_text().await) });
    }

    fn download(self, text: &str) {
        let parts = js_sys::Array::of1(&text.into());
        let download = || {
            let url = Url::create_object_url_with_blob(&Blob::new_with_str_sequence(&parts)?)?;
            let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
            link.set_href(&url);
            link.set_download(&format!("{}.txt", self.title()));
            link.click();
            Url::revoke_object_url(&url)
        };
        if download().is_err() {
            self.page.toasts.warn("The output could not be saved.");
        }
    }
}
