//! Taking the new page after the server has been upgraded.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Slot;
use crate::ui::has_open_dialog;
use crate::ui::later::is_awaited;
use crate::ui::task::sleep;

const RECHECK: Duration = Duration::from_millis(500);
/// For components to put away what a reload would lose.
const PACKING: Duration = Duration::from_millis(50);
/// A page that is still here after this has had its reload refused.
const RELOAD_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Default)]
pub struct Upgrade {
    /// True just before the page reloads itself.
    pub is_reloading: RwSignal<bool>,
    /// A reload would end the call, so it waits.
    pub is_in_call: StoredValue<bool>,
    /// The build that the server last named.
    served: StoredValue<String>,
}

impl Upgrade {
    /// What a dialog holds is stored nowhere, and the old page works with the new server meanwhile.
    /// But code that has not come by now never will.
    fn must_wait(self) -> bool {
        self.is_in_call.get_value() || has_open_dialog() && !is_awaited()
    }

    /// Holds its caller up if the page reloads now, so that what the restart did is told by the
    /// new page and not lost with this one.
    pub(super) async fn follow(self, own: &str, served: String) {
        let is_news = *self.served.read_value() != served;
        self.served.set_value(served.clone());
        if served == own {
            last_tried().write(&String::new());
        } else if is_news && self.must_wait() {
            spawn_local(self.reload_for(served));
        } else if is_news {
            self.reload_for(served).await;
        }
    }

    async fn reload_for(self, build: String) {
        while self.must_wait() {
            sleep(RECHECK).await;
        }
        // Once for each build, or a cache that keeps serving the old page would make it loop.
        if last_tried().read().as_ref() == Some(&build) {
            return;
        }
        last_tried().write(&build);
        if last_tried().read() != Some(build) {
            return;
        }
        self.is_reloading.set(true);
        sleep(PACKING).await;
        let _ = window().location().reload();
        sleep(RELOAD_PATIENCE).await;
        self.is_reloading.set(false);
    }
}

/// Until the server has named its build.
pub(super) fn caused_this_load() -> bool {
    last_tried().read().is_some_and(|build| !build.is_empty())
}

fn last_tried() -> Slot<String> {
    Slot::for_this_tab("reloaded-for")
}
