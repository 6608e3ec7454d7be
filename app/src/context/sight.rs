//! What the person has in sight, and what they have asked to be shown.

use leptos::prelude::*;
use protocol::Subject;

use super::{App, Device, Windows};

#[derive(Clone, Copy)]
pub struct Sight {
    /// What the app in front and the one beside it show, unless the page is hidden.
    pub subjects: Memo<Vec<Subject>>,
    /// The app that it belongs to takes it, and opens it. An empty id asks for a new one.
    pub wanted: RwSignal<Option<Subject>>,
    by_app: [RwSignal<Vec<Subject>>; App::ALL.len()],
}

impl Sight {
    pub(super) fn new(device: Device, windows: Windows) -> Self {
        let by_app = App::ALL.map(|_| RwSignal::new(Vec::new()));
        let subjects = Memo::new(move |_| {
            let apps = windows
                .in_sight()
                .into_iter()
                .filter(|_| !device.is_hidden.get());
            apps.flat_map(|app| by_app[app as usize].get()).collect()
        });
        Self {
            subjects,
            wanted: RwSignal::default(),
            by_app,
        }
    }

    /// For as long as the calling component lives.
    pub fn follow(self, app: App, shown: impl Fn() -> Vec<Subject> + 'static) {
        let own = self.by_app[app as usize];
        Effect::new(move || own.set(shown()));
        on_cleanup(move || _ = own.try_set(Vec::new()));
    }

    /// `open` returns whether the subject was its own to open.
    pub fn serve(self, open: impl Fn(Subject) -> bool + 'static) {
        Effect::new(move || {
            if self
                .wanted
                .get()
                .is_some_and(|subject| untrack(|| open(subject)))
            {
                self.wanted.set(None);
            }
        });
    }
}
