//! The Terminal app.

mod actions;
mod alerts;
mod alshival;
mod app;
mod closing;
mod commands;
mod files;
mod inserting;
mod keyboard;
mod label;
mod later;
mod launches;
mod layout;
mod machine_choice;
mod pane;
mod phone;
mod reconcile;
mod search;
mod sharing;
mod shortcuts;
mod splits;
mod state;
mod status;
mod tabs;
mod team_list;
mod toolbar;
mod uploads;
mod xterm;

pub use app::TerminalApp;
pub use later::load_later_parts;
pub use pane::PaneView;
pub use shortcuts::shortcut_of;
pub use state::Terminals;
pub use status::{StatusBar, TextSizeControls};
pub use team_list::TeamTerminalItem;
pub use xterm::await_renderer;
