//! The fonts that a terminal is drawn in.

/// Those that the server has, the usual one first. Their families end in ` Variable`.
pub const BUNDLED: [&str; 3] = ["JetBrains Mono", "Fira Code", "Source Code Pro"];

/// The CSS family of a chosen font, whose name the server has checked.
pub fn family(chosen: &str) -> String {
    let bundled = BUNDLED
        .iter()
        .find(|name| chosen.is_empty() || name.eq_ignore_ascii_case(chosen));
    bundled.map_or_else(
        || format!("'{chosen}'"),
        |name| format!("'{name} Variable'"),
    )
}

/// With the fonts of `style/fonts.css`, and the usual one for a device that lacks the chosen.
pub fn stack(chosen: &str) -> String {
    format!(
        "'Terminal Cells', {}, {}, 'Terminal Symbols', ui-monospace, Menlo, Consolas, monospace",
        family(chosen),
        family("")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bundled_font_is_found_in_any_letter_case() {
        assert_eq!(
            ["", "fira code", "Menlo"].map(family),
            [
                "'JetBrains Mono Variable'",
                "'Fira Code Variable'",
                "'Menlo'"
            ]
        );
    }
}
