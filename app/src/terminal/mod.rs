//! The Terminal app.

mod actions;
mod alerts;
mod alshival;
mod app;
mod closing;
mod keyboard;
mod launches;
mod layout;
mod pane;
mod phone;
mod reconcile;
mod search;
mod sessions;
mod shortcuts;
mod splits;
mod status;
mod tabs;
mod team_list;
mod uploads;
mod xterm;

pub use app::TerminalApp;
pub use pane::{OpenMicrophone, PaneView};
pub use sessions::Sessions;
pub use status::TextSizeControls;
pub use team_list::TeamTerminalItem;
pub use xterm::FONT;
