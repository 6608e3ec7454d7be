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
    pub const MAX_COLS: u16 = 500;
    pub const MAX_ROWS: u16 = 200;

    pub fn clamped(cols: i64, rows: i64) -> Self {
        Self {
            cols: cols.clamp(2, Self::MAX_COLS.into()) as u16,
            rows: rows.clamp(2, Self::MAX_ROWS.into()) as u16,
        }
    }

    pub fn cols(self) -> u16 {
        self.cols
    }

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
