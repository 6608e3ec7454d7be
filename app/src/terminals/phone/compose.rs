//! An ordinary text box whose line is typed once it is whole. Autocorrect, dictation and IMEs
//! rewrite what they have typed, which a terminal cannot take back.

use icondata_lu::{LuCornerDownLeft, LuSendHorizontal};
use leptos::html;
use leptos::prelude::*;
use model::compose::{Edit, Route, added_character, route};
use protocol::TerminalId;
use protocol::keys::{Key, Modifiers};
use web_sys::{Event, HtmlElement, KeyboardEvent};

use crate::terminals::Terminals;
use crate::ui::js::{get, set};
use crate::ui::task::Tasks;
use crate::ui::{IconButton, is_for_ime, keep_focus};

const ENTER: Key = Key::Text("\r");

/// The active terminal's line, in one of two fields. Only a password field keeps a keyboard from
/// learning and suggesting what is typed in it.
#[derive(Clone, Copy)]
pub struct ComposeBox {
    terminals: Terminals,
    tasks: Tasks,
    plain: NodeRef<html::Textarea>,
    masked: NodeRef<html::Input>,
    /// Whose line it is. The empty id stands for a terminal that is opening.
    id: Memo<TerminalId>,
    text: Memo<String>,
    is_masked: Memo<bool>,
}

impl ComposeBox {
    pub fn new(terminals: Terminals) -> Self {
        let lines = terminals.touch.lines;
        let info = terminals.active_info();
        let id = Memo::new(move |_| {
            terminals
                .active_id
                .get()
                .filter(|_| !terminals.keyboard.is_awaiting.get())
                .unwrap_or_default()
        });
        let asks_secret = move || {
            info.read()
                .as_ref()
                .is_some_and(|info| info.asks_secret && info.id == *id.read())
        };
        Self {
            terminals,
            tasks: Tasks::new(),
            plain: NodeRef::new(),
            masked: NodeRef::new(),
            id,
            text: Memo::new(move |_| lines.read().text(&id.read()).to_owned()),
            is_masked: Memo::new(move |_| lines.read().is_secret(&id.read()) || asks_secret()),
        }
    }

    /// The field in use, and the other.
    fn fields(self) -> Option<[HtmlElement; 2]> {
        let (plain, masked) = (self.plain.get()?.into(), self.masked.get()?.into());
        Some(if self.is_masked.get() {
            [masked, plain]
        } else {
            [plain, masked]
        })
    }

    fn write(self, text: String) {
        let (id, is_secret) = (self.id.get(), self.is_masked.get());
        self.terminals
            .touch
            .lines
            .write()
            .write(&id, text, is_secret);
    }

    /// Whether the person is writing here, and not in the terminal itself.
    fn is_in_use(self) -> bool {
        self.terminals.touch.is_composing.get()
            && self
                .terminals
                .active()
                .is_some_and(|pane| !pane.has_focus())
    }

    fn is_modified(self) -> bool {
        self.terminals.touch.modifiers.get() != Modifiers::default()
    }

    pub fn has_line(self) -> bool {
        self.is_in_use() && !self.text.read().is_empty()
    }

    /// A touch key, for the box or for the terminal.
    pub fn press(self, key: Key) {
        match route(key, self.has_line()) {
            Route::AfterLine => self.send(Some(key)),
            Route::Edit(edit) if self.is_in_use() && !self.is_modified() => self.edit(edit),
            _ => _ = self.terminals.active().map(|pane| pane.press(key)),
        }
    }

    fn edit(self, edit: Edit) {
        let Some([field, _]) = self.fields() else {
            return;
        };
        let position = |name| get(&field, &[name]).as_f64().unwrap_or(0.0) as usize;
        let (text, caret) = edit.apply(
            &self.text.read(),
            position("selectionStart")..position("selectionEnd"),
        );
        set(&field, "value", &text.as_str().into());
        set(&field, "selectionStart", &caret.into());
        set(&field, "selectionEnd", &caret.into());
        self.write(text);
    }

    fn send(self, then: Option<Key>) {
        let Some(pane) = self.terminals.active() else {
            return;
        };
        let (id, text, is_secret) = (self.id.get(), self.text.get(), self.is_masked.get());
        self.tasks.spawn(async move {
            if pane.send_line(&text, is_secret, then).await {
                self.terminals
                    .touch
                    .lines
                    .write()
                    .write(&id, String::new(), false);
            }
        });
    }

    /// With Ctrl or Alt held, a letter goes at once, and never enters the box.
    fn on_input(self, event: &Event) {
        let (before, after) = (self.text.get(), event_target_value(event));
        match added_character(&before, &after).filter(|_| self.is_modified()) {
            Some(character) => {
                set(&event_target::<HtmlElement>(event), "value", &before.into());
                let _ = self
                    .terminals
                    .active()
                    .map(|pane| pane.press(Key::Character(character)));
            }
            None => self.write(after),
        }
    }

    fn on_key(self, event: &KeyboardEvent) {
        if event.key() == "Enter" && !event.shift_key() && !is_for_ime(event) {
            event.prevent_default();
            // A held key would answer whatever the line asks next.
            if !event.repeat() {
                self.send(Some(ENTER));
            }
        }
    }
}

#[component]
pub fn ComposeView(compose: ComposeBox) -> impl IntoView {
    // The focus passes from one field to the other before that is hidden, so the keyboard stays up.
    Effect::new(move |was_shown: Option<bool>| {
        let Some([field, other]) = compose.fields() else {
            return false;
        };
        let text = compose.text.get();
        if get(&field, &["value"]) != text {
            set(&field, "value", &text.into());
        }
        field.set_hidden(false);
        if was_shown != Some(true) || document().active_element().as_ref() == Some(&*other) {
            let _ = field.focus();
        }
        other.set_hidden(true);
        set(&other, "value", &"".into());
        true
    });
    view! {
        <div class="compose" on:input=move |event| compose.on_input(&event)>
            <textarea
                rows="1"
                aria-label="Line to send"
                placeholder="Type, dictate or paste"
                autocapitalize="off"
                enterkeyhint="send"
                node_ref=compose.plain
                on:keydown=move |event| compose.on_key(&event)
            ></textarea>
            <input
                type="password"
                hidden
                aria-label="Line to send, hidden"
                placeholder="Password"
                autocomplete="off"
                enterkeyhint="send"
                node_ref=compose.masked
                on:keydown=move |event| compose.on_key(&event)
            />
            <IconButton icon=LuSendHorizontal label="Send without Enter" class:is-secondary=true on:mousedown=keep_focus on:click=move |_| compose.send(None) />
            <IconButton icon=LuCornerDownLeft label="Send" on:mousedown=keep_focus on:click=move |_| compose.send(Some(ENTER)) />
        </div>
    }
}
