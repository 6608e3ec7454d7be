//! What a pane's menus offer.

use icondata_lu::{
    LuClipboardPaste, LuCopy, LuDownload, LuEraser, LuLink, LuLogOut, LuPencil, LuPower,
    LuRotateCcw, LuTextSelect, LuUpload, LuX,
};
use leptos::prelude::*;
use model::shortcuts::Shortcut;
use protocol::ClientMessage;

use super::Pane;
use crate::terminals::sharing::may_be_shared;
use crate::ui::{Action, Question};

impl Pane {
    /// In groups, for a right click and the palette.
    pub fn actions(self) -> Vec<Vec<Action>> {
        let clipboard = vec![
            Action::new(LuCopy, "Copy", move || self.copy_selection())
                .with_keys(Shortcut::Copy.keys()),
            Action::new(LuClipboardPaste, "Paste", move || {
                self.paste_from_clipboard()
            })
            .with_keys(Shortcut::Paste.keys()),
        ];
        [
            vec![self.while_mounted(clipboard)],
            self.other_actions(Vec::new()),
        ]
        .concat()
    }

    /// For the menu beside the buttons that copy and paste.
    pub fn more_actions(self) -> Vec<Vec<Action>> {
        self.other_actions(Vec::from_iter(
            (!self.is_embedded).then(|| self.terminals.palette_action()),
        ))
    }

    fn other_actions(self, mut of_app: Vec<Action>) -> Vec<Vec<Action>> {
        let terminals = self.terminals;
        let mut output = vec![
            Action::new(LuTextSelect, "Select text", move || {
                self.shows_text.set(true)
            }),
            Action::new(LuDownload, "Save output", move || self.save_output()),
        ];
        let mut terminal = vec![Action::new(LuLink, "Copy link", move || self.copy_link())];
        if !self.is_view_only() {
            output.push(Action::new(LuEraser, "Clear", move || self.clear()));
            output.push(Action::new(LuRotateCcw, "Reset terminal", move || {
                self.reset()
            }));
            terminal.insert(
                0,
                Action::new(LuUpload, "Upload files", move || self.pick_files()),
            );
        }
        terminal.splice(..0, self.opening_actions());
        output.extend(self.mark_actions());
        terminal.extend(self.share_action());
        let mut ending = Vec::new();
        if self.can_manage() {
            terminal.push(Action::new(LuPencil, "Rename", move || {
                terminals.rename(self.id())
            }));
            let is_running = self.info.get().is_some_and(|info| info.exit_code.is_none());
            if !self.is_own() && is_running {
                ending.push(Action::new(LuPower, "End for everyone", move || {
                    terminals.end_for_everyone(self.id())
                }));
            }
        }
        if !self.is_embedded {
            output.insert(0, terminals.search_action());
            ending.push(self.close_action());
            // A phone shows one pane at a time, and its drawer adds them.
            if !self.page.device.is_phone.get() {
                of_app.splice(
                    ..0,
                    terminals
                        .split_actions()
                        .into_iter()
                        .chain(terminals.zoom_action()),
                );
            }
        }
        let own = |group: Vec<Action>| {
            group
                .into_iter()
                .map(|action| action.after(move || self.activate()))
                .collect()
        };
        [own(output), terminal, own(of_app), ending]
            .map(|group| self.while_mounted(group))
            .into()
    }

    /// The sheet is the Terminal app's.
    pub(super) fn share_action(self) -> Option<Action> {
        let id = self.id();
        let is_offered = !self.is_embedded && self.info.read().as_ref().is_some_and(may_be_shared);
        is_offered.then(|| self.terminals.share_action(move || Some(id.clone())))
    }

    /// A menu can outlast its pane, which another device may close.
    pub(super) fn while_mounted(self, actions: Vec<Action>) -> Vec<Action> {
        let toasts = self.page.toasts;
        let is_there = move || {
            if !self.is_mounted() {
                toasts.warn("That terminal has gone.");
            }
            self.is_mounted()
        };
        actions
            .into_iter()
            .map(|action| action.only_if(is_there))
            .collect()
    }

    pub(super) fn close_action(self) -> Action {
        let (icon, label) = match self.is_own() {
            false => (LuLogOut, "Leave"),
            true => (LuX, "Close pane"),
        };
        let (terminals, id) = (self.terminals, self.id());
        Action::new(icon, label, move || terminals.close(vec![id.clone()]))
            .with_keys(Shortcut::ClosePane.keys())
    }

    /// For when a program has left the mouse, the keys or the screen in a state of its own.
    fn reset(self) {
        match self.connection.link() {
            Some(link) => link.send(&ClientMessage::Reset),
            None => self
                .page
                .toasts
                .warn("The terminal cannot be reset while it is disconnected."),
        }
    }

    pub fn clear(self) {
        match untrack(|| self.is_view_only()) {
            true => self
                .page
                .toasts
                .tell("Only those who can type in a terminal can clear it."),
            false => self.tasks.spawn(self.ask_and_clear()),
        }
    }

    /// Nothing brings the lines back, so it asks if they are other people's too, or a finger may have strayed.
    async fn ask_and_clear(self) {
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
            self.finish_line();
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
