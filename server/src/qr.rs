//! QR codes. A link too long for one gives an empty picture.

use qrcode::render::svg;
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};

pub fn svg(link: &str) -> String {
    QrCode::new(link)
        .map(|code| code.render::<svg::Color<'_>>().build())
        .unwrap_or_default()
}

/// Light on dark, which with colours is so whatever the terminal's theme.
pub fn text(link: &str, has_colours: bool) -> String {
    let Ok(code) = QrCode::with_error_correction_level(link, EcLevel::L) else {
        return String::new();
    };
    let picture = code
        .render::<Dense1x2>()
        .dark_color(Dense1x2::Light)
        .light_color(Dense1x2::Dark)
        .build();
    let (start, end) = if has_colours {
        ("\x1b[38;5;231;48;5;16m", "\x1b[0m")
    } else {
        ("", "")
    };
    picture
        .lines()
        .map(|line| format!("{start}{line}{end}\n"))
        .collect()
}
