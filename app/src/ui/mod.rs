//! Small components and browser helpers that every app uses.

mod arrows;
mod avatar;
mod buttons;
pub mod clipboard;
mod dialog;
mod drag;
pub mod js;
mod loopback;
mod mark;
mod markdown;
mod menu;
mod presses;
mod questions;
pub mod task;
pub mod time;
mod toasts;
mod warnings;

pub use arrows::{arrow, move_in_grid};
pub use avatar::Avatar;
pub use buttons::{Icon, IconButton, keep_focus};
pub use dialog::{Dialog, Sheet, close_dialogs};
pub use drag::{Drag, carries_files};
pub use loopback::LoopbackNote;
pub use mark::MarkView;
pub use markdown::GrowingMarkdown;
pub use menu::{Menu, MenuItem, position_by};
pub use presses::ignore_second_presses;
pub use questions::{Question, Questions};
pub use toasts::Toasts;
pub use warnings::Warnings;
