//! The Terminal app.

mod actions;
mod alerts;
mod alshival;
mod app;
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
mod xterm;

pub use app::TerminalApp;
pub use pane::PaneView;
pub use sessions::Sessions;
pub use status::TextSizeControls;
pub use team_list::TeamTerminalItem;
pub use xterm::FONT;
