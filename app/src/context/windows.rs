//! The apps, and the state of their windows.

use icondata_core::Icon;
use icondata_lu::{LuBot, LuMessagesSquare, LuSquareTerminal};
use leptos::prelude::*;
use model::Rect;
use model::window::{Presence, Snap, Window};
use serde::{Deserialize, Serialize};

use wasm_bindgen::JsCast;

use super::stored;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum App {
    Terminal,
    TeamChat,
    Alshival,
}

impl App {
    pub const ALL: [Self; 3] = [Self::Terminal, Self::TeamChat, Self::Alshival];

    pub fn name(self) -> &'static str {
        match self {
            Self::Terminal => "Terminal",
            Self::TeamChat => "Team Chat",
            Self::Alshival => "Alshival",
        }
    }

    pub fn icon(self) -> Icon {
        match self {
            Self::Terminal => LuSquareTerminal,
            Self::TeamChat => LuMessagesSquare,
            Self::Alshival => LuBot,
        }
    }

    pub fn dock_button_id(self) -> String {
        format!("dock-{self:?}")
    }

    /// Gives the keyboard somewhere to be when the app's window goes away.
    pub(super) fn focus_dock_button(self) {
        let button = document().get_element_by_id(&self.dock_button_id());
        let _ = button.map(|button| button.unchecked_into::<web_sys::HtmlElement>().focus());
    }

    fn first_window(self) -> Window {
        match self {
            Self::Terminal => Window::new(Presence::Open, Some(Snap::Maximised)),
            Self::TeamChat => Window::new(Presence::Closed, None),
            // Beside the output that it is asked about.
            Self::Alshival => Window {
                floating: Rect {
                    x: 0.585,
                    y: 0.1,
                    width: 0.4,
                    height: 0.86,
                },
                ..Window::new(Presence::Closed, None)
            },
        }
    }
}

/// From back to front.
#[derive(Clone, Copy)]
pub struct Windows(RwSignal<Vec<(App, Window)>>);

impl Windows {
    pub fn new() -> Self {
        let windows = stored::<Vec<(App, Window)>>("windows");
        for app in App::ALL {
            if !windows
                .read_untracked()
                .iter()
                .any(|(known, _)| *known == app)
            {
                windows.write().insert(0, (app, app.first_window()));
            }
        }
        Self(windows)
    }

    pub fn get(self, app: App) -> Window {
        self.0
            .read()
            .iter()
            .find(|(own, _)| *own == app)
            .map_or(app.first_window(), |(_, window)| *window)
    }

    pub fn depth(self, app: App) -> usize {
        self.0
            .read()
            .iter()
            .position(|(own, _)| *own == app)
            .unwrap_or(0)
    }

    pub fn front(self) -> Option<App> {
        self.0
            .read()
            .iter()
            .rfind(|(_, window)| window.presence == Presence::Open)
            .map(|(app, _)| *app)
    }

    pub fn update(self, app: App, change: impl FnOnce(&mut Window)) {
        if let Some((_, window)) = self.0.write().iter_mut().find(|(own, _)| *own == app) {
            change(window);
        }
    }

    /// Opens or restores an app, in front.
    pub fn show(self, app: App) {
        if untrack(|| self.front()) != Some(app) {
            self.update(app, |window| window.presence = Presence::Open);
            self.0.write().sort_by_key(|(own, _)| *own == app);
        }
    }
}
