//! What a person has chosen in one browser.

use protocol::Theme;
use serde::{Deserialize, Serialize};

/// Stored in the browser. A field that is missing there gets its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub text_size: TextSize,
    /// `None` follows the system.
    pub theme: Option<Theme>,
    pub screen_reader: bool,
    /// On a Mac, Option makes chords and not accents.
    pub option_is_meta: bool,
    pub notifications: bool,
    pub prediction: crate::prediction::Setting,
    /// 0 for none, then from light to dark.
    pub skin_tone: usize,
}

/// A percentage from 90 to 160, in tens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "i32")]
pub struct TextSize(i32);

impl TextSize {
    /// 120 by default.
    pub fn percent(self) -> i32 {
        self.0
    }

    /// Larger by 10 points a step, or smaller if negative, stopping at the limits.
    pub fn step(self, steps: i32) -> Self {
        Self::from(self.0 + 10 * steps)
    }

    /// The terminal's font size in CSS pixels.
    pub fn font(self) -> f64 {
        f64::from(self.0) * 12.0 / 100.0
    }
}

impl Default for TextSize {
    fn default() -> Self {
        Self(120)
    }
}

impl From<i32> for TextSize {
    fn from(percent: i32) -> Self {
        Self(percent.clamp(90, 160) / 10 * 10)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_form_opens_with_fields_missing_unknown_or_out_of_range() {
        let stored: Preferences = serde_json::from_str(r#"{"text_size":999,"later":1}"#).unwrap();
        assert_eq!(
            stored,
            Preferences {
                text_size: TextSize(160),
                ..Preferences::default()
            }
        );
    }
}
