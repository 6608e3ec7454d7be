//! The apps' windows: their order, and which of them show.

use serde::{Deserialize, Serialize};

use crate::Rect;
use crate::fit::Size;
use crate::window::{Presence, Snap, Window};

/// What a window can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum App {
    Terminal,
    TeamChat,
    Alshival,
}

impl App {
    /// In the dock's order.
    pub const ALL: [Self; 3] = [Self::Terminal, Self::TeamChat, Self::Alshival];

    /// As people see it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Terminal => "Terminal",
            Self::TeamChat => "Team Chat",
            Self::Alshival => "Alshival",
        }
    }

    fn first_window(self) -> Window {
        match self {
            Self::Terminal => Window::new(Presence::Open, Some(Snap::Maximised)),
            Self::TeamChat | Self::Alshival => Window::new(Presence::Closed, Some(Snap::Docked)),
        }
    }
}

/// The first release stored a place for each chat, even one that nobody had moved.
fn is_unplaced_chat(app: App, window: &Window) -> bool {
    let Rect {
        x,
        y,
        width,
        height,
    } = window.floating;
    let first_place = match app {
        App::Terminal => return false,
        App::TeamChat => (0.16, 0.1, 0.68, 0.76),
        App::Alshival => (0.585, 0.1, 0.4, 0.86),
    };
    window.presence == Presence::Closed
        && window.snap.is_none()
        && (x, y, width, height) == first_place
}

/// One window for each app, from back to front. A browser stores this.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<(App, Window)>")]
pub struct Desk(Vec<(App, Window)>);

impl From<Vec<(App, Window)>> for Desk {
    fn from(mut windows: Vec<(App, Window)>) -> Self {
        windows.retain(|(app, window)| !is_unplaced_chat(*app, window));
        for app in App::ALL {
            if !windows.iter().any(|(known, _)| *known == app) {
                windows.insert(0, (app, app.first_window()));
            }
        }
        Self(windows)
    }
}

impl Default for Desk {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl Desk {
    /// An app's window, open or not.
    pub fn get(&self, app: App) -> Window {
        self.0[self.depth(app)].1
    }

    /// As [`Self::get`], to change it.
    pub fn get_mut(&mut self, app: App) -> &mut Window {
        let depth = self.depth(app);
        &mut self.0[depth].1
    }

    /// 0 at the back.
    pub fn depth(&self, app: App) -> usize {
        self.0.iter().position(|(own, _)| *own == app).unwrap_or(0)
    }

    fn frontmost(&self, is_wanted: impl Fn(&Window) -> bool) -> Option<App> {
        self.0
            .iter()
            .rfind(|(_, window)| window.presence == Presence::Open && is_wanted(window))
            .map(|(app, _)| *app)
    }

    /// The app that has the keyboard.
    pub fn front(&self) -> Option<App> {
        self.frontmost(|_| true)
    }

    /// The panel holds one app at a time.
    pub fn panel(&self) -> Option<App> {
        self.frontmost(|window| window.snap == Some(Snap::Docked))
    }

    /// Whether its window is drawn, though another may cover it.
    pub fn is_shown(&self, app: App) -> bool {
        let window = self.get(app);
        window.presence == Presence::Open
            && (window.snap != Some(Snap::Docked) || self.panel() == Some(app))
    }

    /// The panel, and the frontmost window beside it. Nothing covers these.
    pub fn in_sight(&self) -> Vec<App> {
        let beside = self.frontmost(|window| window.snap != Some(Snap::Docked));
        let is_covering = |app: App| self.get(app).snap.is_none() && self.front() == Some(app);
        let panel = self.panel().filter(|_| !beside.is_some_and(is_covering));
        beside.into_iter().chain(panel).collect()
    }

    /// The share of the desktop that the panel takes, which is 0 when it is empty.
    pub fn panel_share(&self, desktop: Size) -> f64 {
        self.panel()
            .map_or(0.0, |app| self.get(app).panel_share(desktop))
    }

    /// Opens or restores an app, in front. A chat that it displaces from the panel is put away.
    pub fn show(&mut self, app: App) {
        if let Some(displaced) = self
            .panel()
            .filter(|_| self.get(app).snap == Some(Snap::Docked))
        {
            self.get_mut(displaced).presence = Presence::Minimised;
        }
        self.get_mut(app).presence = Presence::Open;
        self.0.sort_by_key(|(own, _)| *own == app);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chats_take_turns_in_the_panel_beside_the_terminal() {
        let mut desk = Desk::default();
        assert_eq!(desk.panel_share((1100.0, 900.0)), 0.0);
        desk.show(App::TeamChat);
        desk.show(App::Alshival);
        desk.show(App::Terminal);
        assert_eq!(desk.in_sight(), [App::Terminal, App::Alshival]);
        assert!(!desk.is_shown(App::TeamChat));
        assert_eq!(desk.panel_share((1100.0, 900.0)), 0.4);

        desk.get_mut(App::Alshival).presence = Presence::Closed;
        assert_eq!(desk.panel(), None);
    }

    #[test]
    fn released_windows_keep_their_places_and_only_an_unmoved_chat_docks() {
        let stored = r#"[
            ["alshival",{"presence":"closed","snap":null,"floating":{"x":0.585,"y":0.1,"width":0.4,"height":0.86}}],
            ["terminal",{"presence":"open","snap":"left","floating":{"x":0.16,"y":0.1,"width":0.68,"height":0.76}}],
            ["team_chat",{"presence":"open","snap":null,"floating":{"x":0.3,"y":0.1,"width":0.68,"height":0.76}}]]"#;
        let desk: Desk = serde_json::from_str(stored).unwrap();
        assert_eq!(
            App::ALL.map(|app| desk.get(app).snap),
            [Some(Snap::Left), None, Some(Snap::Docked)]
        );
        assert_eq!(desk.front(), Some(App::TeamChat));
        assert_eq!(desk.get(App::TeamChat).floating.x, 0.3);
        let again = serde_json::to_string(&desk).unwrap();
        assert_eq!(serde_json::from_str::<Desk>(&again).unwrap(), desk);
    }
}
