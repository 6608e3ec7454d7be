//! The one call that a browser is in, and its microphone's sign in the dock.

use icondata_lu::LuMic;
use leptos::prelude::*;

use super::{Mode, Voice};
use crate::context::{PageContext, Slot};
use crate::net::new_request_id;
use crate::ui::{Icon, Toasts, keep_focus};

#[derive(Clone, Copy)]
pub struct Calls {
    current: RwSignal<Option<Voice>>,
    toasts: Toasts,
}

/// Written at each join, which tells the browser's other tabs.
fn last_join() -> Slot<String> {
    Slot::new("last-call")
}

impl Calls {
    pub fn new(page: PageContext) -> Self {
        let calls = Self {
            current: RwSignal::new(None),
            toasts: page.toasts,
        };
        Effect::new(move || {
            page.feed
                .upgrade
                .is_in_call
                .set_value(calls.current.read().is_some())
        });
        last_join().on_write_by_another_tab(move |_| calls.leave_for_another());
        calls
    }

    pub(super) fn enter(self, voice: Voice) {
        self.leave_for_another();
        self.current.set(Some(voice));
        last_join().write(&new_request_id());
    }

    pub(super) fn forget(self, voice: Voice) {
        self.current.try_maybe_update(|current| {
            (
                current
                    .take_if(|current| current.mode == voice.mode)
                    .is_some(),
                (),
            )
        });
    }

    fn leave_for_another(self) {
        if let Some(voice) = self.current.get_untracked() {
            self.toasts.tell(format!(
                "You left the call in {}, to join another.",
                untrack(|| voice.title())
            ));
            voice.leave();
        }
    }
}

#[component]
pub fn OpenMicrophone() -> impl IntoView {
    let calls = expect_context::<Calls>();
    move || {
        let voice = calls
            .current
            .get()
            .filter(|voice| voice.mode.try_get() == Some(Mode::OpenMic))?;
        let state = format!("Microphone on in {}", voice.title());
        Some(view! {
            <div class="open-microphone" role="status">
                <span class="open-microphone-state">{state.clone()}</span>
                <button type="button" class="dock-item" title=state on:mousedown=keep_focus on:click=move |_| voice.mode.set(Mode::Muted)>
                    <Icon icon=LuMic />
                    <span>"Mute"</span>
                </button>
            </div>
        })
    }
}
