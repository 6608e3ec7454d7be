//! Opening what a terminal names: its files, its web apps, and what a program offers.

use icondata_lu::{LuFolder, LuGlobe, LuX};
use leptos::prelude::*;
use protocol::{TerminalInfo, is_own_machine};
use wasm_bindgen::JsValue;
use web_sys::{MouseEvent, Url};

use super::Pane;
use crate::terminals::files::Opened;
use crate::ui::js::{call, function, load_module};
use crate::ui::{Action, Icon, IconButton, keep_focus};

/// More are in the menu.
const MOST_CHIPS: usize = 3;

#[derive(Clone, Copy, Default)]
pub struct Opening {
    /// From `neural-terminal open`, until the person has chosen.
    offered: RwSignal<Option<String>>,
    /// What takes a click for `public/path-links.mjs`, once that has loaded.
    on_click: StoredValue<Option<js_sys::Promise>, LocalStorage>,
}

/// `localhost` means the terminal's machine, which only the server can reach.
pub fn route(info: Option<TerminalInfo>, url: &Url) -> String {
    let is_web_app = url.protocol() == "http:"
        && is_own_machine(&url.hostname())
        && Ok(url.origin()) != window().location().origin();
    match info.filter(|info| is_web_app && !info.view_only) {
        Some(info) => format!(
            "/preview/{}?url={}",
            info.id,
            js_sys::encode_uri_component(&url.href())
        ),
        None => url.href(),
    }
}

impl Pane {
    fn open_file(self, path: String, line: Option<u32>, takes_focus: bool) {
        self.terminals.open_file(Opened {
            terminal_id: self.id(),
            path,
            line,
            takes_focus,
        });
    }

    pub(super) fn take_open_offer(self, target: String) {
        let is_in_use = self.is_in_view.get_untracked()
            && self.terminals.active_id.get_untracked() == Some(self.id());
        match target.starts_with('/') && is_in_use {
            true => self.open_file(target, None, false),
            false => self.opening.offered.set(Some(target)),
        }
    }

    fn ports(self) -> Vec<u16> {
        self.info
            .read()
            .as_ref()
            .map(|info| info.ports.clone())
            .unwrap_or_default()
    }

    fn address_of(self, port: u16) -> String {
        format!("/preview/{}?url=http://localhost:{port}/", self.id())
    }

    pub(super) fn opening_actions(self) -> Vec<Action> {
        let open_port = |port| {
            Action::new(LuGlobe, format!("Open port {port}"), move || {
                _ = window().open_with_url_and_target_and_features(
                    &self.address_of(port),
                    "_blank",
                    "noopener,noreferrer",
                )
            })
        };
        let browse = Action::new(LuFolder, "Files", move || {
            self.open_file(".".into(), None, true)
        })
        .with_detail("Browse, view, upload and download");
        let browse = (!self.is_embedded && !self.is_view_only()).then_some(browse);
        browse
            .into_iter()
            .chain(self.ports().into_iter().skip(MOST_CHIPS).map(open_port))
            .collect()
    }

    /// Loads the links to paths, the first time that a pointer comes.
    pub(super) fn expect_pointer(self) -> js_sys::Promise {
        let load = || {
            let emulator = self.emulator();
            let has_files = move || {
                self.is_mounted()
                    && !self.is_embedded
                    && !untrack(|| self.is_view_only())
                    && !self.wants_mouse()
            };
            let id = function(move |_, _| has_files().then(|| self.id().to_string()));
            let open = function(move |path, line| {
                let line = line.as_f64().map(|line| line as u32);
                path.as_string()
                    .filter(|_| self.is_mounted())
                    .map(|path| self.open_file(path, line, false))
                    .is_some()
            });
            wasm_bindgen_futures::future_to_promise(async move {
                match load_module("./path-links.mjs").await {
                    Ok(module) => {
                        call(
                            &module,
                            "providePaths",
                            &[&emulator.terminal, &emulator.marks, &id, &open],
                        )
                        .await
                    }
                    Err(_) => {
                        self.opening.on_click.try_set_value(None);
                        Ok(JsValue::UNDEFINED)
                    }
                }
            })
        };
        self.opening
            .on_click
            .write_value()
            .get_or_insert_with(load)
            .clone()
    }

    pub(super) fn follow_path(self, click: MouseEvent) {
        let loading = wasm_bindgen_futures::JsFuture::from(self.expect_pointer());
        self.tasks.spawn(async move {
            if let Ok(on_click) = loading.await {
                let _ = call(&on_click, "call", &[&JsValue::NULL, &click]).await;
            }
        });
    }
}

#[component]
pub fn PortChips(pane: Pane) -> impl IntoView {
    let ports = Memo::new(move |_| pane.ports());
    let chip = move |port: u16| {
        let label = format!("Open port {port}");
        view! {
            <a class="button" href=pane.address_of(port) target="_blank" rel="noopener noreferrer" title=label.clone() aria-label=label on:mousedown=keep_focus>
                <Icon icon=LuGlobe />{port}
            </a>
        }
    };
    view! {
        <Show when=move || !ports.read().is_empty()>
            <div class="port-chips" class:is-low=pane.is_cursor_high><For each=move || ports.get().into_iter().take(MOST_CHIPS) key=|port| *port children=chip /></div>
        </Show>
    }
}

/// A page may open a tab only on a press, and the person should see where it leads.
#[component]
pub fn OpenBanner(pane: Pane) -> impl IntoView {
    let dismiss = move || {
        pane.opening.offered.try_set(None);
    };
    move || {
        let target = pane.opening.offered.get()?;
        let (what, choice) = if target.starts_with('/') {
            let path = target.clone();
            let open = move |_| {
                pane.open_file(path.clone(), None, false);
                dismiss();
            };
            ("a file".into(), view! { <button type="button" class="button primary" on:mousedown=keep_focus on:click=open>"Open"</button> }.into_any())
        } else {
            let url = Url::new(&target)
                .ok()
                .filter(|url| matches!(url.protocol().as_str(), "http:" | "https:"))?;
            let href = route(pane.info.get_untracked(), &url);
            // A link that has left the page leads nowhere.
            let after_opening = move |_| set_timeout(dismiss, Default::default());
            let link = view! { <a class="button primary" href=href target="_blank" rel="noopener noreferrer" on:mousedown=keep_focus on:click=after_opening>"Open"</a> };
            (format!("a page at {}", url.host()), link.into_any())
        };
        Some(view! {
            <div class="banner is-copy" role="group" aria-label="Link">
                <div><p>"A program offers "{what}</p><pre tabindex="0">{model::text::harmless_line(&target)}</pre></div>
                {choice}
                <IconButton icon=LuX label="Dismiss" on:click=move |_| { dismiss(); pane.refocus(); } />
            </div>
        })
    }
}
