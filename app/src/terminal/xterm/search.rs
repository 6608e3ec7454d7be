//! Searching the terminal's buffer.

use protocol::Theme;
use serde_json::json;

use super::Emulator;
use super::options::css;
use crate::ui::js::{get, listener, object};

/// The addon stops counting here.
pub const MOST_MATCHES: u32 = 1000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Matches {
    /// From 1, when the current match is among those counted.
    pub current: Option<u32>,
    pub count: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seek {
    /// Stay on the current match while the text typed so far still matches there.
    AsTyped,
    Next,
    Previous,
}

impl Emulator {
    pub fn search(&self, text: &str, seek: Seek, theme: Theme) {
        let (found, current) =
            (css(theme.palette().search_match), css(theme.palette().search_current));
        let options = object(json!({
            "incremental": seek == Seek::AsTyped,
            "decorations": {
                "matchBackground": found,
                "matchOverviewRuler": found,
                "activeMatchBackground": current,
                "activeMatchBorder": current,
                "activeMatchColorOverviewRuler": current,
            },
        }));
        // The newest output is the likeliest to be wanted, so a search starts from the bottom.
        match seek {
            Seek::Next => self.search.find_next(text, &options),
            Seek::AsTyped | Seek::Previous => self.search.find_previous(text, &options),
        }
    }

    pub fn end_search(&self) {
        self.search.clear();
        self.terminal.clear_selection();
    }

    pub fn on_matches(&self, report: impl Fn(Matches) + 'static) {
        self.search.on_results(&listener(move |event| {
            let number = |name| {
                get(&event, &[name])
                    .as_f64()
                    .filter(|number| *number >= 0.0)
                    .map(|number| number as u32)
            };
            report(Matches {
                current: number("resultIndex").map(|index| index + 1),
                count: number("resultCount").unwrap_or(0),
            });
        }));
    }
}
