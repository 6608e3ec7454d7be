//! Searching the terminal's buffer.

use protocol::Palette;
use serde_json::json;

use super::Emulator;
use crate::ui::js::{get, listener, object, set};
use model::colors::css;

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
    pub fn search(&self, text: &str, seek: Seek, palette: &Palette) {
        let found = css(palette.search_match);
        let current = css(palette.search_current);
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

    /// The addon would search again only once output stops, and would then select its match over
    /// what the person has selected. [`Self::refresh_search`] takes its place.
    pub(super) fn take_over_search_updates(&self) {
        let is_stale = self.is_search_stale.clone();
        set(
            &self.search,
            "_updateMatches",
            &listener(move |_| is_stale.set(true)),
        );
    }

    fn search_text(&self) -> Option<String> {
        get(&self.search, &["_state", "cachedSearchTerm"])
            .as_string()
            .filter(|text| !text.is_empty())
    }

    fn is_match_selected(&self) -> bool {
        self.search_text()
            .is_some_and(|text| self.terminal.get_selection().to_lowercase() == text.to_lowercase())
    }

    /// Brings the highlights and the count up to date with the output.
    pub fn refresh_search(&self) {
        let Some(text) = self.search_text().filter(|_| self.is_search_stale.take()) else {
            return;
        };
        let options = get(&self.search, &["_state", "lastSearchOptions"]);
        if self.is_match_selected() {
            // A search that the addon takes for a new one stays on the selected match.
            self.search.clear();
            self.search
                .find_previous_with(&text, &options, &object(json!({ "noScroll": true })));
        } else {
            self.search.highlight_all(&text, &options);
            self.search.report_results(&options);
        }
    }

    pub fn end_search(&self) {
        if self.is_match_selected() {
            self.terminal.clear_selection();
        }
        self.search.clear();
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
