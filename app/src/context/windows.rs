//! The state of the apps' windows, and what can be done with one.

use icondata_core::Icon;
use icondata_lu::{
    LuAppWindow, LuBot, LuMaximize2, LuMessagesSquare, LuMinus, LuPanelLeft, LuPanelRight,
    LuPanelRightOpen, LuSquareTerminal,
};
use leptos::prelude::*;
use model::desk::{App, Desk};
use model::window::{Presence, Snap, Window};
use wasm_bindgen::JsCast;

use super::{Device, stored};
use crate::ui::Action;

pub fn app_icon(app: App) -> Icon {
    match app {
        App::Terminal => LuSquareTerminal,
        App::TeamChat => LuMessagesSquare,
        App::Alshival => LuBot,
    }
}

pub fn dock_button_id(app: App) -> String {
    format!("dock-{app:?}")
}

#[derive(Clone, Copy)]
pub struct Windows {
    pub desk: RwSignal<Desk>,
    /// Fires when the app in front should take the keyboard, even if it was in front already.
    pub summoned: Trigger,
    is_phone: Signal<bool>,
}

impl Windows {
    pub(super) fn new(device: Device) -> Self {
        Self {
            desk: stored("windows"),
            summoned: Trigger::new(),
            is_phone: device.is_phone,
        }
    }

    pub fn get(self, app: App) -> Window {
        self.desk.read().get(app)
    }

    pub fn front(self) -> Option<App> {
        self.desk.read().front()
    }

    pub fn is_shown(self, app: App) -> bool {
        match self.is_phone.get() {
            true => self.front() == Some(app),
            false => self.desk.read().is_shown(app),
        }
    }

    pub fn in_sight(self) -> Vec<App> {
        match self.is_phone.get() {
            true => Vec::from_iter(self.front()),
            false => self.desk.read().in_sight(),
        }
    }

    pub fn update(self, app: App, change: impl FnOnce(&mut Window)) {
        change(self.desk.write().get_mut(app));
    }

    /// Opens or restores an app, in front.
    pub fn show(self, app: App) {
        if untrack(|| self.front()) != Some(app) {
            self.desk.write().show(app);
        }
    }

    /// Shows an app, and gives it the keyboard.
    pub fn summon(self, app: App) {
        // Even if the app has no box that wants them, keys must not go on to the last one's.
        if let Ok(Some(field)) = document().query_selector(".window textarea:focus")
            && untrack(|| self.front()) != Some(app)
        {
            let _ = field.unchecked_into::<web_sys::HtmlElement>().blur();
        }
        self.show(app);
        self.summoned.notify();
    }

    pub fn snap(self, app: App, snap: Option<Snap>) {
        self.desk.update(|desk| {
            desk.get_mut(app).snap = snap;
            // Out of the panel's way first, so that whichever chat is there gives way to it.
            desk.get_mut(app).presence = Presence::Minimised;
            desk.show(app);
        });
    }

    /// The keyboard goes to the app's button in the dock, until another app takes it.
    pub fn put_away(self, app: App, presence: Presence) {
        let button = document().get_element_by_id(&dock_button_id(app));
        let _ = button.map(|button| button.unchecked_into::<web_sys::HtmlElement>().focus());
        self.update(app, |window| window.presence = presence);
    }

    /// The other places for an app's window.
    pub fn actions(self, app: App) -> Vec<Action> {
        let places = [
            (LuPanelLeft, "Snap left", Some(Snap::Left)),
            (LuPanelRight, "Snap right", Some(Snap::Right)),
            (LuPanelRightOpen, "Dock at the side", Some(Snap::Docked)),
            (LuAppWindow, "Float", None),
            (LuMaximize2, "Maximise", Some(Snap::Maximised)),
        ];
        let is_offered = |snap| {
            snap != self.get(app).snap && (snap != Some(Snap::Docked) || app != App::Terminal)
        };
        let minimise = Action::new(LuMinus, "Minimise", move || {
            self.put_away(app, Presence::Minimised)
        });
        places
            .into_iter()
            .filter(|(.., snap)| is_offered(*snap))
            .map(|(icon, label, snap)| Action::new(icon, label, move || self.snap(app, snap)))
            .chain([minimise])
            .collect()
    }
}
