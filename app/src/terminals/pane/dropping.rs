//! What is dragged onto a pane: files are uploaded, and text is pasted.

use web_sys::DragEvent;

use super::Pane;
use crate::ui::carries_files;

const TEXT: &str = "text/plain";

pub fn is_droppable(event: &DragEvent) -> bool {
    carries_files(event)
        || event
            .data_transfer()
            .is_some_and(|data| data.types().includes(&TEXT.into(), 0))
}

impl Pane {
    pub(super) fn take_drop(self, event: &DragEvent) {
        let Some(data) = event.data_transfer() else {
            return;
        };
        self.activate();
        self.refocus();
        match data.files().filter(|files| files.length() > 0) {
            Some(files) => self.upload_files(&files),
            None => {
                let text = data.get_data(TEXT).unwrap_or_default();
                self.tasks.spawn(async move { _ = self.paste(&text).await });
            }
        }
    }
}
