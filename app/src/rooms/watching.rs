//! Watch only stays on through a reload, since a person who set it trusts their keys to go nowhere.

use leptos::prelude::*;
use protocol::TerminalId;

use crate::context::{PageContext, Slot};

/// Terminals, most recently watched first.
const REMEMBERED: usize = 100;

pub fn remembered(terminal_id: TerminalId) -> RwSignal<bool> {
    let user_id = expect_context::<PageContext>()
        .signed_in
        .get_value()
        .user
        .id;
    let slot = Slot::<Vec<TerminalId>>::new(&format!("watching.{user_id}"));
    let is_on = RwSignal::new(slot.read().unwrap_or_default().contains(&terminal_id));
    // Another tab can turn it on here, but never off.
    let own_id = terminal_id.clone();
    slot.on_write_by_another_tab(move |ids| {
        if ids.contains(&own_id) && !is_on.get_untracked() {
            is_on.set(true);
        }
    });
    let save = move |is_on: &bool, _: Option<&bool>, _: Option<()>| {
        let others = slot
            .read()
            .into_iter()
            .flatten()
            .filter(|id| *id != terminal_id);
        slot.write(
            &is_on
                .then(|| terminal_id.clone())
                .into_iter()
                .chain(others)
                .take(REMEMBERED)
                .collect(),
        );
    };
    Effect::watch(move || is_on.get(), save, false);
    is_on
}
