//! The Terminal app's state: which terminals this browser shows where, and which is active.

use std::collections::{HashMap, HashSet};

use leptos::prelude::*;
use model::arrangement::Arrangement;
use model::layout::Edit;
use protocol::{Scope, TerminalId, TerminalInfo};

use super::alerts::Alerts;
use super::alshival::Pausing;
use super::keyboard::Keyboard;
use super::layout::Layout;
use super::pane::{Pane, was_led_here};
use super::phone::Touch;
use super::uploads::Uploads;
use crate::context::{App, PageContext};
use api::terminals;

/// Which of the app's boxes and sheets are open.
#[derive(Clone, Copy, Default)]
pub struct Overlays {
    pub search: RwSignal<bool>,
    pub shortcuts: RwSignal<bool>,
    pub team: RwSignal<bool>,
    pub drawer: RwSignal<bool>,
    pub key_order: RwSignal<bool>,
    pub files: RwSignal<Option<super::files::Opened>>,
    pub sharing: RwSignal<bool>,
    /// The terminal that the sharing sheet is about, whichever is active meanwhile.
    pub sharing_id: StoredValue<TerminalId>,
}

/// Provided as context. It outlives the app's window, so closing that only detaches.
#[derive(Clone, Copy)]
pub struct Terminals {
    pub(super) page: PageContext,
    pub(super) layout: Layout,
    pub arrangement: ReadSignal<Arrangement>,
    pub active_id: Memo<Option<TerminalId>>,
    /// Created here, and not yet in a list from the server.
    pub(super) unlisted: RwSignal<Vec<TerminalInfo>>,
    /// Closed here, and maybe still in a list from the server.
    pub(super) closing: RwSignal<HashSet<TerminalId>>,
    /// Calls in flight that will place a terminal themselves.
    pub(super) creating: RwSignal<usize>,
    /// Fresh shells that stand in for ones lost in a restart.
    pub(super) replacements: RwSignal<HashSet<TerminalId>>,
    pub(super) alerts: Alerts,
    pub(super) shows: Overlays,
    pub(super) touch: Touch,
    /// An on-screen keyboard raised by a picker's search must not resize a shell.
    pub(super) is_picking: RwSignal<bool>,
    /// Those that connect without being shown: launches that came while the keyboard was in use,
    /// and Team Terminals whose lead is kept through a reload.
    pub(super) in_background: RwSignal<HashSet<TerminalId>>,
    /// Pauses that are on their way, and the outcomes of the latest.
    pub(super) pauses: RwSignal<HashMap<TerminalId, Pausing>>,
    pub(super) keyboard: Keyboard,
    pub(super) uploads: Uploads,
    panes: RwSignal<HashMap<TerminalId, Pane>>,
    focus_request: RwSignal<Option<TerminalId>>,
}

impl Terminals {
    pub fn new(page: PageContext) -> Self {
        let layout = Layout::restore(&page.signed_in.read_value().user.id);
        let arrangement = layout.view();
        let terminals = Self {
            page,
            layout,
            arrangement,
            active_id: Memo::new(move |_| arrangement.read().active_pane().cloned()),
            unlisted: RwSignal::default(),
            closing: RwSignal::default(),
            creating: RwSignal::new(0),
            replacements: RwSignal::default(),
            alerts: Alerts::watch(page, layout),
            shows: Overlays::default(),
            touch: Touch::new(page),
            is_picking: RwSignal::new(false),
            in_background: RwSignal::new(
                arrangement
                    .get_untracked()
                    .team_ids
                    .into_iter()
                    .filter(was_led_here)
                    .collect(),
            ),
            pauses: RwSignal::default(),
            keyboard: Keyboard::new(page.toasts),
            uploads: Uploads::new(page.toasts, arrangement),
            panes: RwSignal::default(),
            focus_request: RwSignal::new(None),
        };
        terminals
            .touch
            .follow(terminals.active_id, terminals.keyboard.is_awaiting);
        terminals.follow_link();
        terminals.claim_launches();
        terminals.announce_suggestions();
        terminals
    }

    pub fn info(self, id: &TerminalId) -> Option<TerminalInfo> {
        let list = self.page.feed.terminals.read();
        let unlisted = self.unlisted.read();
        list.iter()
            .flat_map(|list| &list.terminals)
            .chain(&*unlisted)
            .find(|info| info.id == *id)
            .cloned()
    }

    pub fn title(self, id: &TerminalId) -> String {
        self.info(id)
            .map_or_else(|| "Terminal".into(), |info| info.title)
    }

    pub(super) fn active_info(self) -> Memo<Option<TerminalInfo>> {
        Memo::new(move |_| self.info(&self.active_id.get()?))
    }

    /// `None` on the server's own machine.
    pub fn machine_name(self, id: &TerminalId) -> Option<String> {
        Some(self.info(id)?.machine?.name)
    }

    pub fn is_team(self, id: &TerminalId) -> bool {
        self.info(id).is_some_and(|info| info.scope == Scope::Team)
    }

    /// A private terminal stays this person's own while they share it.
    pub fn is_own(self, id: &TerminalId) -> bool {
        self.info(id).is_none_or(|info| info.is_own())
    }

    pub fn active(self) -> Option<Pane> {
        let id = self.active_id.get()?;
        self.panes
            .read()
            .get(&id)
            .copied()
            .filter(|pane| pane.is_mounted())
    }

    pub(super) fn register(self, pane: Pane) {
        self.panes.write().insert(pane.id(), pane);
        // Another may have taken its place already.
        on_cleanup(move || {
            _ = self
                .panes
                .try_update(|panes| panes.retain(|_, other| !other.is(pane)))
        });
    }

    /// Makes a terminal the active one, and leaves the focus where it is.
    pub fn activate(self, id: &TerminalId) {
        if self.active_id.read_untracked().as_ref() != Some(id) {
            self.layout.edit(Edit::Select(id.clone()));
            let id = id.clone();
            leptos::task::spawn_local(async move { _ = terminals::focus(id, None).await });
        }
    }

    pub fn select(self, id: &TerminalId) {
        self.keyboard.note_choice(id);
        self.activate(id);
        self.focus_active();
    }

    /// On a touch screen focus raises the keyboard, so there it only comes from a tap.
    pub fn focus_active(self) {
        let is_front = untrack(|| self.page.windows.front()) == Some(App::Terminal);
        if is_front && !self.page.device.is_touch.get_untracked() {
            self.focus_request.set(self.active_id.get_untracked());
        }
    }

    pub(super) fn take_focus_request(self, id: &TerminalId) -> bool {
        let is_requested = self.focus_request.read().as_ref() == Some(id);
        if is_requested {
            self.focus_request.write_untracked().take();
        }
        is_requested
    }
}
