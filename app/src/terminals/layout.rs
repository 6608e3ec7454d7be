//! This tab's arrangement of terminals, and the one that the browser stores.

use protocol::{TerminalId, UserId};
use std::time::Duration;

use leptos::prelude::*;
use model::arrangement::Arrangement;
use model::layout::Edit;

use crate::context::Slot;

/// The tab that made a terminal stores its place first. Tabs see each other's writes a moment late.
const ADOPTION_DELAY: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct Layout {
    view: RwSignal<Arrangement>,
    stored: StoredValue<Slot<Arrangement>>,
}

impl Layout {
    pub fn restore(user_id: &UserId) -> Self {
        let stored = Slot::<Arrangement>::new(&format!("tabs.{user_id}"));
        let active = Slot::<Option<TerminalId>>::for_this_tab(&format!("active-pane.{user_id}"));
        let mut view = stored.read().unwrap_or_default();
        // After a reload, keys go where they went before, whatever another tab has selected since.
        if let Some(id) = active.read().flatten().filter(|id| view.has(id)) {
            view.select(&id);
        }
        let view = RwSignal::new(view);
        Effect::new(move || active.write(&view.read().active_pane().cloned()));
        Self {
            view,
            stored: StoredValue::new(stored),
        }
    }

    pub fn view(self) -> ReadSignal<Arrangement> {
        self.view.read_only()
    }

    pub fn edit(self, edit: Edit) {
        self.view.write().apply(&edit);
        match edit.clone() {
            Edit::Adopt(id) => {
                let store = move || {
                    _ = self
                        .view
                        .read_untracked()
                        .has(&id)
                        .then(|| self.store(&edit))
                };
                set_timeout(store, ADOPTION_DELAY);
            }
            _ => self.store(&edit),
        }
    }

    fn store(self, edit: &Edit) {
        let slot = self.stored.read_value();
        let view = self.view.read_untracked();
        let edited = slot.read().map(|mut stored| {
            stored.apply_from(&view, edit);
            stored
        });
        slot.write(edited.as_ref().unwrap_or(&view));
    }
}
