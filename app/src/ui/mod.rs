//! Small components and browser helpers that every app uses.

mod buttons;
pub mod clipboard;
mod dialog;
mod drag;
mod menu;
mod questions;
pub mod task;
mod toasts;

pub use buttons::{Icon, IconButton, keep_focus};
pub use dialog::{Dialog, Sheet};
pub use drag::{Drag, arrow};
pub use menu::{Menu, MenuItem};
pub use questions::{Question, Questions};
pub use toasts::Toasts;
