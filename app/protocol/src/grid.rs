//! The size of a terminal in cells.

use serde::{Deserialize, Serialize};

/// A size that is always within the limits: one outside them is clamped, on the wire too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(from = "Requested")]
pub struct GridSize {
    cols: u16,
    rows: u16,
}

#[derive(Deserialize)]
struct Requested {
    cols: i64,
    rows: i64,
}

impl GridSize {
    /// Wider requests are clamped to this.
    pub const MAX_COLS: u16 = 500;
    /// Taller requests are clamped to this.
    pub const MAX_ROWS: u16 = 200;

    /// The nearest size from 2 by 2 up to the limits.
    pub fn clamped(cols: i64, rows: i64) -> Self {
        Self {
            cols: cols.clamp(2, Self::MAX_COLS.into()) as u16,
            rows: rows.clamp(2, Self::MAX_ROWS.into()) as u16,
        }
    }

    /// From 2 to [`Self::MAX_COLS`].
    pub fn cols(self) -> u16 {
        self.cols
    }

    /// From 2 to [`Self::MAX_ROWS`].
    pub fn rows(self) -> u16 {
        self.rows
    }
}

impl Default for GridSize {
    fn default() -> Self {
        Self { cols: 80, rows: 24 }
    }
}

impl From<Requested> for GridSize {
    fn from(requested: Requested) -> Self {
        Self::clamped(requested.cols, requested.rows)
    }
}
