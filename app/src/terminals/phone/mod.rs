//! What a narrow window or a touch screen adds.

mod compose;
mod drawer;
mod keys;
mod text_view;

pub use drawer::Drawer;
pub use keys::TouchInput;
pub use text_view::TextView;
