//! The sheet that shows a terminal to teammates and guests.

mod guests;
mod teammates;

use icondata_lu::LuShare2;
use leptos::prelude::*;
use protocol::{SuggestionId, TerminalId, TerminalInfo};

use super::Terminals;
use crate::context::App;
use crate::ui::{Action, Sheet};
use guests::Guests;
use teammates::Teammates;

pub fn may_be_shared(info: &TerminalInfo) -> bool {
    info.can_manage && info.exit_code.is_none()
}

impl Terminals {
    /// Its card is in its pane, which may be out of sight.
    pub(super) fn announce_suggestions(self) {
        Effect::new(move |known: Option<Vec<SuggestionId>>| {
            let list = self.page.feed.terminals.read();
            let mut waiting = Vec::new();
            for info in list.iter().flat_map(|list| &list.terminals) {
                let is_new =
                    |id: &SuggestionId| known.as_ref().is_some_and(|known| !known.contains(id));
                let is_in_sight = || {
                    self.active_id.read().as_ref() == Some(&info.id)
                        && self.page.windows.is_shown(App::Terminal)
                };
                if info
                    .suggestions
                    .iter()
                    .any(|suggestion| is_new(&suggestion.id))
                    && !untrack(is_in_sight)
                {
                    self.page
                        .toasts
                        .tell(format!("A command was suggested in {}.", info.title));
                }
                waiting.extend(
                    info.suggestions
                        .iter()
                        .map(|suggestion| suggestion.id.clone()),
                );
            }
            waiting
        });
    }

    pub(super) fn share_action(
        self,
        id: impl Fn() -> Option<TerminalId> + Send + Sync + 'static,
    ) -> Action {
        let open = move || {
            if let Some(id) = id() {
                self.shows.sharing_id.set_value(id);
                self.shows.sharing.set(true);
            }
        };
        Action::new(LuShare2, "Share", open).with_detail("With teammates, or by a guest link")
    }
}

#[component]
pub fn ShareSheet(children: ChildrenFn) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let open = terminals.shows.sharing;
    // Sharing gives the pane a new emulator, so the dialog cannot return the focus itself.
    Effect::watch(
        move || open.get(),
        move |is_open, _, _: Option<()>| _ = (!is_open).then(|| terminals.focus_active()),
        false,
    );
    view! { <Sheet title="Share" open class="sheet sharing">{children()}</Sheet> }
}

#[component]
pub fn Sharing(open: RwSignal<bool>) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let id = terminals.shows.sharing_id.get_value();
    let first = untrack(|| terminals.info(&id))?;
    let is_own = first.is_own();
    let current = Memo::new(move |_| terminals.info(&id));
    Effect::new(move || {
        if current.read().is_none() {
            open.set(false);
        }
    });
    let info = Signal::derive(move || current.get().unwrap_or_else(|| first.clone()));
    Some(view! {
        {is_own.then(|| view! { <Teammates info /> })}
        <Guests info />
    })
}
