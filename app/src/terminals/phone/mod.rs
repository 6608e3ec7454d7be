//! What a narrow window or a touch screen adds.

mod compose;
mod drawer;
mod keys;
mod state;
mod text_view;

pub use drawer::Drawer;
pub use keys::{KeyOrderEditor, TouchInput};
pub use state::Touch;
pub use text_view::TextView;
