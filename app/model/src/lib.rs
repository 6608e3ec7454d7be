//! The browser's logic, free of the DOM and Leptos so that it tests natively in a moment.
//! Times are milliseconds on the page's clock.

pub mod arrangement;
pub mod backfill;
mod backoff;
pub mod chat;
pub mod colors;
pub mod commands;
pub mod completion;
pub mod compose;
pub mod connection;
pub mod desk;
pub mod drafts;
pub mod emoji;
pub mod fit;
pub mod fonts;
pub mod keyboard;
pub mod layout;
pub mod links;
pub mod lists;
pub mod liveness;
pub mod marks;
pub mod naming;
pub mod notices;
pub mod palette;
pub mod prediction;
pub mod preferences;
pub mod presses;
pub mod reading_place;
pub mod shell_mode;
pub mod shortcuts;
pub mod split;
pub mod text;
pub mod timeline;
pub mod touch_keys;
pub mod uploads;
pub mod window;

/// A box, in pixels or as fractions of its container.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    /// All of a container, in fractions.
    pub const WHOLE: Self = Self {
        x: 0.0,
        y: 0.0,
        width: 1.0,
        height: 1.0,
    };

    /// CSS that places a box of fractions.
    pub fn css(&self) -> String {
        let [x, y, width, height] =
            [self.x, self.y, self.width, self.height].map(|part| part * 100.0);
        format!("left:{x}%;top:{y}%;width:{width}%;height:{height}%")
    }
}
