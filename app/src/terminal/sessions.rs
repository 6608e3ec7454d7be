//! The Terminal app's state: which terminals this browser shows where, and which is active.

use std::collections::{HashMap, HashSet};

use leptos::prelude::*;
use model::arrangement::Arrangement;
use model::layout::Edit;
use protocol::keys::Modifiers;
use protocol::{Scope, TerminalInfo};

use super::alerts::Alerts;
use super::alshival::Pausing;
use super::keyboard::Keyboard;
use super::layout::Layout;
use super::pane::{Calls, Pane};
use super::uploads::Uploads;
use crate::api::terminals;
use crate::desktop::{App, Desktop};

/// Provided as context. It outlives the app's window, so closing that only detaches.
#[derive(Clone, Copy)]
pub struct Sessions {
    pub(super) desktop: Desktop,
    pub(super) layout: Layout,
    pub arrangement: ReadSignal<Arrangement>,
    pub active_id: Memo<Option<String>>,
    /// Created here, and not yet in a list from the server.
    pub(super) unlisted: RwSignal<Vec<TerminalInfo>>,
    /// Closed here, and maybe still in a list from the server.
    pub(super) closing: RwSignal<HashSet<String>>,
    /// Calls in flight that will place a terminal themselves.
    pub(super) creating: RwSignal<usize>,
    /// Fresh shells that stand in for ones lost in a restart.
    pub(super) replacements: RwSignal<HashSet<String>>,
    pub(super) alerts: Alerts,
    pub(super) modifiers: RwSignal<Modifiers>,
    pub(super) is_composing: RwSignal<bool>,
    /// An on-screen keyboard raised by a picker's search must not resize a shell.
    pub(super) is_picking: RwSignal<bool>,
    /// Launches that connect without being shown, because the keyboard was in use.
    pub(super) in_background: RwSignal<HashSet<String>>,
    /// With its terminal's id.
    pub(super) last_pause: RwSignal<Option<(String, Pausing)>>,
    pub(super) keyboard: Keyboard,
    pub(super) uploads: Uploads,
    pub(super) calls: Calls,
    panes: RwSignal<HashMap<String, Pane>>,
    focus_request: RwSignal<Option<String>>,
}

impl Sessions {
    pub fn new(desktop: Desktop) -> Self {
        let layout = Layout::restore(&desktop.session.read_value().user.id);
        let arrangement = layout.view();
        let sessions = Self {
            desktop,
            layout,
            arrangement,
            active_id: Memo::new(move |_| arrangement.read().active_pane().map(Into::into)),
            unlisted: RwSignal::default(),
            closing: RwSignal::default(),
            creating: RwSignal::new(0),
            replacements: RwSignal::default(),
            alerts: Alerts::watch(desktop, layout),
            modifiers: RwSignal::default(),
            is_composing: RwSignal::new(false),
            is_picking: RwSignal::new(false),
            in_background: RwSignal::default(),
            last_pause: RwSignal::default(),
            keyboard: Keyboard::new(desktop.toasts),
            uploads: Uploads::new(desktop.toasts, arrangement),
            calls: Calls::new(desktop.toasts),
            panes: RwSignal::default(),
            focus_request: RwSignal::new(None),
        };
        sessions.follow_link();
        sessions.claim_launches();
        sessions
    }

    pub fn info(self, id: &str) -> Option<TerminalInfo> {
        let (list, unlisted) = (self.desktop.feed.terminals.read(), self.unlisted.read());
        list.iter()
            .flat_map(|list| &list.terminals)
            .chain(&*unlisted)
            .find(|info| info.id == id)
            .cloned()
    }

    pub fn title(self, id: &str) -> String {
        self.info(id).map_or_else(|| "Terminal".into(), |info| info.title)
    }

    pub fn is_team(self, id: &str) -> bool {
        self.info(id).is_some_and(|info| info.scope == Scope::Team)
    }

    pub fn active(self) -> Option<Pane> {
        let id = self.active_id.get()?;
        self.panes.read().get(&id).copied().filter(|pane| pane.is_mounted())
    }

    pub(super) fn register(self, pane: Pane) {
        let id = pane.id();
        self.panes.write().insert(id.clone(), pane);
        on_cleanup(move || self.panes.try_update(|panes| panes.remove(&id)).map_or((), drop));
    }

    /// Makes a terminal the active one, and leaves the focus where it is.
    pub fn activate(self, id: &str) {
        if self.active_id.read_untracked().as_deref() != Some(id) {
            self.layout.edit(Edit::Select(id.into()));
            let id = id.to_owned();
            leptos::task::spawn_local(async move { _ = terminals::focus(id).await });
        }
    }

    pub fn select(self, id: &str) {
        self.keyboard.note_choice(id);
        self.activate(id);
        self.focus_active();
    }

    /// On a touch screen focus raises the keyboard, so there it only comes from a tap.
    pub fn focus_active(self) {
        let is_front = untrack(|| self.desktop.windows.front()) == Some(App::Terminal);
        if is_front && !self.desktop.device.is_touch.get_untracked() {
            self.focus_request.set(self.active_id.get_untracked());
        }
    }

    pub(super) fn take_focus_request(self, id: &str) -> bool {
        let is_requested = self.focus_request.read().as_deref() == Some(id);
        if is_requested {
            self.focus_request.write_untracked().take();
        }
        is_requested
    }
}
