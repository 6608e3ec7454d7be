//! Small components and browser helpers that every app uses.

mod avatar;
mod buttons;
pub mod clipboard;
mod dialog;
mod drag;
pub mod js;
mod menu;
mod questions;
pub mod task;
pub mod time;
mod toasts;

pub use avatar::Avatar;
pub use buttons::{Icon, IconButton, keep_focus};
pub use dialog::{Dialog, Sheet};
pub use drag::{Drag, arrow, carries_files};
pub use menu::{Menu, MenuItem, position_by};
pub use questions::{Question, Questions};
pub use toasts::Toasts;
