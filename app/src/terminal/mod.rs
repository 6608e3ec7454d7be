//! The Terminal app.

mod actions;
mod alerts;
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
mod xterm;

pub use app::TerminalApp;
pub use sessions::Sessions;
pub use status::TextSizeControls;
pub use xterm::FONT;
