//! The place of the files panel, whose contents are `public/files.mjs`.

use icondata_lu::{LuArrowUp, LuDownload, LuFile, LuFolder, LuUpload, LuX};
use leptos::html;
use leptos::prelude::*;
use protocol::TerminalId;
use serde_json::json;

use super::Terminals;
use crate::context::App;
use crate::ui::js::{call, listener, load_module, object, set};
use crate::ui::task::spawn_owned;

/// What the panel was last asked to show.
#[derive(Clone)]
pub struct Opened {
    pub terminal_id: TerminalId,
    pub path: String,
    pub line: Option<u32>,
    pub takes_focus: bool,
}

impl Terminals {
    pub(super) fn open_file(self, opened: Opened) {
        self.page.windows.show(App::Terminal);
        self.shows.files.set(Some(opened));
    }

    pub(super) fn close_files(self) {
        self.shows.files.set(None);
        self.focus_active();
    }
}

#[component]
pub fn FilesPanel(is_narrow: Signal<bool>) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let opened = terminals.shows.files;
    let toasts = terminals.page.toasts;
    let holder = NodeRef::<html::Aside>::new();
    Effect::new(move || {
        let Some((place, holder)) = opened.get().zip(holder.get()) else {
            return;
        };
        let Opened {
            terminal_id,
            path,
            line,
            takes_focus,
        } = place;
        let machine = untrack(|| terminals.machine_name(&terminal_id));
        let takes_focus = takes_focus || is_narrow.get_untracked();
        let place = json!({ "terminal_id": terminal_id, "machine": machine, "path": path, "line": line, "takes_focus": takes_focus });
        let page = object(json!({ "icons": {
            "up": LuArrowUp.data, "close": LuX.data, "download": LuDownload.data, "upload": LuUpload.data, "file": LuFile.data, "folder": LuFolder.data,
        } }));
        set(&page, "close", &listener(move |_| terminals.close_files()));
        set(
            &page,
            "tell",
            &listener(move |text| toasts.tell(text.as_string().unwrap_or_default())),
        );
        spawn_owned(async move {
            let show = async {
                call(
                    &load_module("./files.mjs").await?,
                    "show",
                    &[&holder, &page, &object(place)],
                )
                .await
            };
            if show.await.is_err() {
                toasts.warn("The file viewer did not load. Check your connection, and try again.");
                terminals.close_files();
            }
        });
    });
    // It goes with its terminal, and where it covers all of them, when another is chosen.
    Effect::new(move || {
        let is_stale = |id: &TerminalId| {
            terminals.info(id).is_none_or(|info| info.view_only)
                || is_narrow.get() && terminals.active_id.read().as_ref() != Some(id)
        };
        if opened
            .get()
            .is_some_and(|opened| is_stale(&opened.terminal_id))
        {
            opened.set(None);
        }
    });
    let close_on_escape = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Escape" {
            terminals.close_files();
        }
    };
    view! {
        <aside class="files-panel" aria-label="Files" node_ref=holder on:keydown=close_on_escape>
            <p class="pane-loading">"Opening…"</p>
        </aside>
    }
}
