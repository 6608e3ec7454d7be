//! A palette, as CSS and xterm.js take it.

use protocol::{Palette, Rgb};
use serde_json::json;

const ANSI_NAMES: [&str; 8] = [
    "Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White",
];

/// Such as `#0a0b0c`.
pub fn css(color: Rgb) -> String {
    format!("#{color:06x}")
}

/// The value of xterm.js's `theme` option.
pub fn theme_of(palette: &Palette) -> serde_json::Value {
    let mut colors = json!({
        "foreground": css(palette.foreground),
        "background": css(palette.background),
        "cursor": css(palette.cursor),
        "cursorAccent": css(palette.background),
        "selectionBackground": css(palette.selection),
        "overviewRulerBorder": css(palette.background),
    });
    for (index, name) in ANSI_NAMES.iter().enumerate() {
        colors[name.to_lowercase()] = css(palette.ansi[index]).into();
        colors[format!("bright{name}")] = css(palette.ansi[index + 8]).into();
    }
    colors
}
