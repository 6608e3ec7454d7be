//! How a person's terminals look, on all of their devices.

use serde::{Deserialize, Serialize};

use crate::{ApiError, ErrorCode};

const FONT_CHARS: usize = 64;

/// A family of colours, which has a dark and a light palette.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Scheme {
    #[default]
    Standard,
    Catppuccin,
    Gruvbox,
    Solarized,
}

/// The cursor's shape, until a program picks one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Cursor {
    #[default]
    Bar,
    Block,
    Underline,
}

/// The part of an [`Appearance`] that programs can ask about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct Look {
    pub scheme: Scheme,
    pub cursor: Cursor,
}

impl Look {
    /// Whether nothing has been chosen.
    pub fn is_standard(&self) -> bool {
        *self == Self::default()
    }
}

/// What a person has chosen.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct Appearance {
    /// A family's name. Empty for the usual one.
    pub font: String,
    #[serde(flatten)]
    pub look: Look,
}

/// The parts to change. Two devices that change different ones both get their way.
#[derive(Clone, Debug, Default)]
pub struct AppearanceChange {
    pub font: Option<String>,
    pub scheme: Option<Scheme>,
    pub cursor: Option<Cursor>,
}

impl AppearanceChange {
    /// Refuses a font's name that could be more than a name in a stylesheet.
    pub fn apply(self, before: Appearance) -> Result<Appearance, ApiError> {
        let font = self.font.map_or(before.font, |font| {
            font.trim().trim_matches(['"', '\'']).into()
        });
        let is_plain = |letter: char| letter.is_alphanumeric() || " -_.+".contains(letter);
        if !font.chars().all(is_plain) || font.chars().count() > FONT_CHARS {
            return Err(ErrorCode::BadInput.with(format!(
                "Give one font's name, in at most {FONT_CHARS} letters, digits, spaces and any of - _ . +"
            )));
        }
        let look = Look {
            scheme: self.scheme.unwrap_or(before.look.scheme),
            cursor: self.cursor.unwrap_or(before.look.cursor),
        };
        Ok(Appearance { font, look })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_font_is_one_name_however_it_was_copied() {
        let font = |name: &str| {
            let change = AppearanceChange {
                font: Some(name.into()),
                ..Default::default()
            };
            change
                .apply(Appearance::default())
                .ok()
                .map(|chosen| chosen.font)
        };
        assert_eq!(font(" 'MesloLGS NF' ").as_deref(), Some("MesloLGS NF"));
        assert_eq!(font("a'; } body { color: red"), None);
    }
}
