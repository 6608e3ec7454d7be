//! What the touch keys and the Compose box remember.

use leptos::prelude::*;
use model::compose::Lines;
use model::touch_keys::KeyOrder;
use protocol::TerminalId;
use protocol::keys::Modifiers;

use crate::context::{PageContext, Slot, shared};

const SECRET_DROPPED: &str = "The password prompt has gone, so what you wrote for it was erased.";

#[derive(Clone, Copy)]
pub struct Touch {
    /// Held for the next key.
    pub modifiers: RwSignal<Modifiers>,
    pub is_composing: RwSignal<bool>,
    pub(super) lines: RwSignal<Lines>,
    pub(super) key_order: RwSignal<KeyOrder>,
}

impl Touch {
    pub fn new(page: PageContext) -> Self {
        // A line can be a secret even if nothing says so, and is stored only across the page's own reload.
        let slot = Slot::<Lines>::for_this_tab("compose");
        let kept = slot.take().unwrap_or_default();
        let touch = Self {
            modifiers: RwSignal::default(),
            is_composing: RwSignal::new(kept != Lines::default()),
            lines: RwSignal::new(kept),
            key_order: shared("touch-keys"),
        };
        Effect::new(move || {
            if page.feed.upgrade.is_reloading.get() {
                let mut lines = touch.lines.get();
                lines.retain(|_, is_secret| !is_secret);
                slot.write(&lines);
            } else {
                slot.take();
            }
        });
        Effect::new(move || touch.drop_stale_lines(page));
        touch
    }

    /// A password that outlived its prompt would be typed at a shell, for all to read.
    fn drop_stale_lines(self, page: PageContext) {
        let Some(list) = &*page.feed.terminals.read() else {
            return;
        };
        let asks_secret = |id: &TerminalId| {
            list.terminals
                .iter()
                .any(|info| info.id == *id && info.asks_secret)
        };
        let mut lines = self.lines.get_untracked();
        lines.retain(|id, is_secret| !is_secret || asks_secret(id));
        if lines != *self.lines.read_untracked() {
            page.toasts.tell(SECRET_DROPPED);
        }
        // The word of a prompt can come after its password has been pasted.
        for info in list.terminals.iter().filter(|info| info.asks_secret) {
            lines.write(&info.id, lines.text(&info.id).to_owned(), true);
        }
        self.lines.set(lines);
    }

    pub fn pass_on(self, old: &TerminalId, new: &TerminalId) {
        self.lines.write().pass_on(old, new);
    }

    /// Unless something else has been written since.
    pub fn give_back(self, id: &TerminalId, text: String) {
        if self.lines.read_untracked().text(id).is_empty() {
            self.lines.write().write(id, text, false);
        }
    }
}
