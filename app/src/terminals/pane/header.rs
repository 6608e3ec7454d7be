//! The row above a pane: what it is, and what can be done with it.

use icondata_lu::{
    LuClipboardPaste, LuCopy, LuDownload, LuEllipsis, LuEraser, LuLink, LuPencil, LuPower, LuScan,
    LuServer, LuTextSelect, LuUpload, LuX,
};
use leptos::prelude::*;
use model::shortcuts::Shortcut;
use protocol::ClientMessage;

use super::Pane;
use crate::rooms::Presence;
use crate::terminals::alshival::PauseButton;
use crate::ui::{Icon, IconButton, Menu, MenuItem, Question, keep_focus};

impl Pane {
    /// Nothing brings the lines back, so it asks if they are other people's too, or a finger may have strayed.
    async fn clear(self) {
        let whose = if self.room.is_some() {
            "for everyone in it"
        } else {
            "on all of your devices"
        };
        let question = Question {
            title: format!("Clear {}?", self.title()),
            detail: format!("Its screen and scrollback are erased {whose}."),
            action: "Clear",
            is_destructive: true,
            ..Question::default()
        };
        let asks = self.room.is_some() || self.page.device.is_touch.get_untracked();
        if !asks || self.page.questions.confirm(question).await {
            match self.connection.link() {
                Some(link) => link.send(&ClientMessage::Clear),
                None => self
                    .page
                    .toasts
                    .warn("The terminal cannot be cleared while it is disconnected."),
            }
        }
    }
}

#[component]
pub fn Header(pane: Pane) -> impl IntoView {
    let terminals = pane.terminals;
    let folder = move || {
        pane.info
            .read()
            .as_ref()
            .and_then(|info| info.activity.cwd.clone())
    };
    let machine = Memo::new(move |_| terminals.machine_name(&pane.id()));
    let close_label = if pane.room.is_some() {
        "Leave"
    } else {
        "Close pane"
    };
    let can_end = move || {
        pane.room.is_some()
            && pane.can_manage()
            && pane
                .info
                .read()
                .as_ref()
                .is_some_and(|info| info.exit_code.is_none())
    };
    view! {
        <div class="pane-header">
            <span class="pane-title">{move || pane.title()}</span>
            {move || machine.get().map(|name| view! { <span class="pane-machine" title="The machine that it runs on"><Icon icon=LuServer /><span>{name}</span></span> })}
            <span class="pane-folder"><bdi>{folder}</bdi></span>
            {pane.room.map(|room| view! { <Presence room /> })}
            <span class="edit-mode" class:is-overwriting=pane.is_overwriting title="The Insert key switches between inserting and overwriting">
                {move || if pane.is_overwriting.get() { "OVR" } else { "INS" }}
            </span>
            <div class="pane-tools" on:mousedown=keep_focus>
                {pane.is_embedded.then(|| view! { <PauseButton of=pane.info /> })}
                <IconButton icon=LuCopy label="Copy" hint=Shortcut::Copy.keys() on:click=move |_| pane.copy_selection() />
                <IconButton icon=LuClipboardPaste label="Paste" hint=Shortcut::Paste.keys() on:click=move |_| pane.paste_from_clipboard() />
                <IconButton icon=LuEraser label="Clear" on:click=move |_| pane.tasks.spawn(pane.clear()) />
                <Menu icon=LuEllipsis label="More actions">
                    <Show when=move || pane.can_manage()>
                        <MenuItem icon=LuPencil label="Rename" on:click=move |_| terminals.rename(pane.id()) />
                    </Show>
                    <MenuItem icon=LuLink label="Copy link" on:click=move |_| pane.copy_link() />
                    <MenuItem icon=LuTextSelect label="Select text" on:click=move |_| pane.shows_text.set(true) />
                    <MenuItem icon=LuDownload label="Save output" on:click=move |_| pane.save_output() />
                    <MenuItem icon=LuUpload label="Upload files" on:click=move |_| pane.pick_files() />
                    <Show when=can_end>
                        <MenuItem icon=LuPower label="End for everyone" on:click=move |_| terminals.end_for_everyone(pane.id()) />
                    </Show>
                </Menu>
                <Show when=move || !pane.is_embedded>
                    <IconButton icon=LuX label=close_label hint=Shortcut::ClosePane.keys() on:click=move |_| terminals.close(vec![pane.id()]) />
                </Show>
            </div>
        </div>
    }
}

#[component]
pub fn FitButton(pane: Pane) -> impl IntoView {
    view! {
        <Show when=move || pane.is_following() && !pane.is_watching()>
            <button type="button" class="button" on:mousedown=keep_focus on:click=move |_| pane.take_layout()>
                <Icon icon=LuScan />
                "Fit to my screen"
            </button>
        </Show>
    }
}
