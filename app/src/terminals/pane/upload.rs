//! Files that are dropped, pasted or picked go to the workspace, and their paths are typed.

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};
use icondata_lu::LuX;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::text::shell_quoted;
use model::uploads::{Stage, Upload, is_same_program};
use protocol::{Inspection, TerminalId};
use wasm_bindgen::prelude::*;
use web_sys::{FileList, HtmlInputElement};

use super::Pane;
use crate::net::promptly;
use crate::terminals::uploads::Destination;
use crate::ui::{IconButton, clipboard, keep_focus};
use api::terminals;

/// A pane as it was when it was given some files.
#[derive(Clone)]
struct DropSite {
    pane: Pane,
    terminal_id: TerminalId,
    lines_entered: u32,
    inspection: Shared<LocalBoxFuture<'static, Option<Inspection>>>,
}

async fn inspect(terminal_id: TerminalId) -> Option<Inspection> {
    promptly(terminals::inspect(terminal_id)).await.ok()
}

impl Destination for DropSite {
    fn terminal_id(&self) -> TerminalId {
        self.terminal_id.clone()
    }

    async fn try_to_type(&self, path: &str) -> bool {
        let pane = self.pane;
        let at_start = self.inspection.clone().await;
        let now = inspect(self.terminal_id()).await;
        // Inside tmux or ssh the server cannot see the program change, but an Enter may have changed it.
        at_start
            .zip(now)
            .is_some_and(|(at_start, now)| is_same_program(&at_start, &now))
            && pane.lines_entered.try_get_value() == Some(self.lines_entered)
            && pane.type_paths(&[path.into()])
    }

    fn is_in_sight(&self) -> bool {
        self.pane
            .viewport
            .try_get_untracked()
            .flatten()
            .is_some_and(|viewport| viewport.offset_width() > 0)
    }
}

impl Pane {
    pub(super) fn pick_files(self) {
        let Ok(input) = document()
            .create_element("input")
            .map(JsCast::unchecked_into::<HtmlInputElement>)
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
        let inspection = inspect(self.id()).boxed_local().shared();
        spawn_local(inspection.clone().map(drop));
        let site = DropSite {
            pane: self,
            terminal_id: self.id(),
            lines_entered: self.lines_entered.get_value(),
            inspection,
        };
        self.terminals.uploads.start(
            (0..files.length())
                .filter_map(|index| files.get(index))
                .collect(),
            site,
        );
    }

    /// Returns false if keys would not reach this terminal now.
    fn type_paths(self, paths: &[String]) -> bool {
        let can_type = self.connection.link().is_some()
            && !untrack(|| self.is_watching() || self.terminals.keyboard.is_awaiting.get());
        if can_type {
            self.emulator().terminal.paste(&(quoted(paths) + " "));
        }
        can_type
    }
}

fn quoted(paths: &[String]) -> String {
    paths
        .iter()
        .map(|path| shell_quoted(path))
        .collect::<Vec<_>>()
        .join(" ")
}

#[component]
pub fn UploadBanners(pane: Pane) -> impl IntoView {
    let uploads = pane.terminals.uploads;
    let toasts = pane.page.toasts;
    let all = Memo::new(move |_| uploads.of(&pane.id()));
    let select = move |pick: fn(Upload) -> Option<String>| {
        Memo::new(move |_| {
            let picked = all
                .get()
                .into_iter()
                .filter_map(|upload| Some((upload.key, pick(upload)?)));
            picked.unzip::<_, _, Vec<_>, Vec<_>>()
        })
    };
    let underway = select(|upload| upload.is_underway().then_some(upload.name));
    let failed = select(|upload| match upload.stage {
        Stage::Failed(cause) => Some(format!("{} was not uploaded. {cause}", upload.name)),
        _ => None,
    });
    let offered = select(|upload| match upload.stage {
        Stage::Offered(path) => Some(path),
        _ => None,
    });
    let heading = move || match &underway.read().1[..] {
        [] => String::new(),
        [only] => format!("Uploading {only}"),
        [first, rest @ ..] => format!("Uploading {first}, and {} more", rest.len()),
    };
    let share = move || {
        all.read().iter().find_map(|upload| {
            if let Stage::Sending(share) = upload.stage {
                Some(share)
            } else {
                None
            }
        })
    };
    let type_offered = move |_| {
        let (keys, paths) = offered.get();
        match pane.type_paths(&paths) {
            true => uploads.remove(&keys),
            false => toasts.warn("You cannot type in this terminal just now."),
        }
        pane.refocus();
    };
    let lines = |lines: Vec<String>| {
        lines
            .into_iter()
            .map(|line| view! { <p>{line}</p> })
            .collect_view()
    };
    view! {
        <Show when=move || !underway.read().0.is_empty()>
            <div class="banner" on:mousedown=keep_focus>
                <p>{heading}</p>
                <progress aria-label="Upload" value=share></progress>
                <button type="button" class="button" on:click=move |_| uploads.remove(&underway.get().0)>"Cancel"</button>
            </div>
        </Show>
        <Show when=move || !failed.read().0.is_empty()>
            <div class="banner is-warning">
                <div class="banner-list" tabindex="0">{move || lines(failed.get().1)}</div>
                <IconButton icon=LuX label="Dismiss" on:mousedown=keep_focus on:click=move |_| uploads.remove(&failed.get().0) />
            </div>
        </Show>
        <Show when=move || !offered.read().0.is_empty()>
            <div class="banner is-offer">
                <div class="banner-list" tabindex="0">{move || lines(offered.get().1.iter().map(|path| format!("Uploaded {path}")).collect())}</div>
                <div class="actions" on:mousedown=keep_focus>
                    <button type="button" class="button" on:click=type_offered>"Type path"</button>
                    <button type="button" class="button" on:click=move |_| clipboard::copy(quoted(&offered.get().1), "Copied", toasts)>"Copy path"</button>
                    <IconButton icon=LuX label="Dismiss" on:click=move |_| uploads.remove(&offered.get().0) />
                </div>
            </div>
        </Show>
    }
}
