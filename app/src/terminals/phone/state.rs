//! What the touch keys and the Compose box remember.

use leptos::prelude::*;
use model::compose::Lines;
use model::touch_keys::KeyOrder;
use protocol::TerminalId;
use protocol::keys::Modifiers;

use crate::context::{PageContext, Slot, shared};

const SECRET_DROPPED: &str = "The password prompt has gone, so what you wrote for it was erased.";

const NOW_SECRET: &str =
    "A password is being asked for. What you had written is still in the box, hidden.";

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
            if !lines.text(&info.id).is_empty() && !lines.is_secret(&info.id) {
                page.toasts.tell(NOW_SECRET);
            }
            lines.write(&info.id, lines.text(&info.id).to_owned(), true);
        }
        self.lines.set(lines);
    }

    pub fn pass_on(self, old: &TerminalId, new: &TerminalId) {
        self.lines.write().pass_on(old, new);
    }

    pub fn give_back(self, id: &TerminalId, text: &str) {
        self.lines.write().give_back(id, text);
    }

    /// A modifier is for the terminal that it was pressed in. What is written while a new one opens
    /// is kept under no id, and goes to whichever is in front once the wait is over.
    pub fn follow(self, active_id: Memo<Option<TerminalId>>, is_awaiting: RwSignal<bool>) {
        Effect::new(move || {
            let (id, is_awaiting) = (active_id.get(), is_awaiting.get());
            self.modifiers.set(Modifiers::default());
            let early = self
                .lines
                .read_untracked()
                .text(&TerminalId::default())
                .to_owned();
            if let Some(id) = id.filter(|_| !is_awaiting && !early.is_empty()) {
                self.lines
                    .write()
                    .write(&TerminalId::default(), String::new(), false);
                self.give_back(&id, &early);
            }
        });
    }
}
