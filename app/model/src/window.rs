//! Where a window is, in fractions of the desktop, so that it stays in view on any screen.

use serde::{Deserialize, Serialize};

use crate::Rect;
use crate::fit::Size;

const SMALLEST: Size = (380.0, 260.0);
/// Dropping a window with the pointer this near an edge, in pixels, snaps it.
const SNAP_DISTANCE: f64 = 8.0;

/// The whole desktop or one half of it, for a window to fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Snap {
    Maximised,
    Left,
    Right,
}

/// Whether a window is on the desktop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    Open,
    /// Hidden, but still mounted.
    Minimised,
    Closed,
}

/// A window's place, in the form that a browser stores.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub presence: Presence,
    pub snap: Option<Snap>,
    /// Where it is when it is not snapped.
    pub floating: Rect,
}

impl Snap {
    /// The snap for a pointer at this pixel of a desktop.
    pub fn at(x: f64, y: f64, desktop: Size) -> Option<Self> {
        match () {
            () if x <= SNAP_DISTANCE => Some(Self::Left),
            () if x >= desktop.0 - SNAP_DISTANCE => Some(Self::Right),
            () => (y <= SNAP_DISTANCE).then_some(Self::Maximised),
        }
    }

    /// In fractions of the desktop.
    pub fn rect(self) -> Rect {
        match self {
            Self::Maximised => Rect::WHOLE,
            Self::Left => Rect {
                width: 0.5,
                ..Rect::WHOLE
            },
            Self::Right => Rect {
                x: 0.5,
                width: 0.5,
                ..Rect::WHOLE
            },
        }
    }
}

impl Window {
    /// When it is not snapped, it floats near the middle of the desktop.
    pub fn new(presence: Presence, snap: Option<Snap>) -> Self {
        Self {
            presence,
            snap,
            floating: Rect {
                x: 0.16,
                y: 0.1,
                width: 0.68,
                height: 0.76,
            },
        }
    }

    /// Its snap's area if it has one, or else where it floats.
    pub fn rect(&self) -> Rect {
        self.snap.map_or(self.floating, Snap::rect)
    }

    /// Floats the window, keeping the same part of its title bar under a pointer at `x`.
    pub fn unsnapped_at(self, x: f64) -> Self {
        let from = self.rect();
        let floating = self.floating;
        let x = x - (x - from.x) / from.width * floating.width;
        Self {
            snap: None,
            floating: Rect {
                x,
                y: from.y,
                ..floating
            },
            ..self
        }
    }

    /// Moved by a number of pixels, but never off the desktop.
    pub fn moved(self, by: Size, desktop: Size) -> Self {
        let rect = self.floating;
        let x = (rect.x + by.0 / desktop.0).min(1.0 - rect.width).max(0.0);
        let y = (rect.y + by.1 / desktop.1).min(1.0 - rect.height).max(0.0);
        Self {
            snap: None,
            floating: Rect { x, y, ..rect },
            ..self
        }
    }

    /// Resized by moving edges. For each axis, -1 is the near edge, 1 the far one and 0 neither.
    pub fn resized(self, edges: (i8, i8), by: Size, desktop: Size) -> Self {
        let axis = |start: f64, length: f64, edge: i8, by: f64, smallest: f64| match edge {
            0 => (start, length),
            1.. => (start, (length + by).max(smallest).min(1.0 - start)),
            _ => {
                let moved = (start + by).min(start + length - smallest).max(0.0);
                (moved, start + length - moved)
            }
        };
        let rect = self.rect();
        let (x, width) = axis(
            rect.x,
            rect.width,
            edges.0,
            by.0 / desktop.0,
            SMALLEST.0 / desktop.0,
        );
        let (y, height) = axis(
            rect.y,
            rect.height,
            edges.1,
            by.1 / desktop.1,
            SMALLEST.1 / desktop.1,
        );
        Self {
            snap: None,
            floating: Rect {
                x,
                y,
                width,
                height,
            },
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DESKTOP: Size = (1520.0, 1040.0);

    fn centred() -> Window {
        let floating = Rect {
            x: 0.25,
            y: 0.25,
            width: 0.5,
            height: 0.5,
        };
        Window {
            presence: Presence::Open,
            snap: None,
            floating,
        }
    }

    #[test]
    fn a_window_cannot_leave_the_desktop() {
        let rect = centred().moved((9999.0, -9999.0), DESKTOP).rect();
        assert_eq!(
            rect,
            Rect {
                x: 0.5,
                y: 0.0,
                ..centred().floating
            }
        );
    }

    #[test]
    fn resizing_keeps_the_opposite_edge_and_a_usable_size() {
        let rect = centred().resized((-1, 1), (9999.0, 9999.0), DESKTOP).rect();
        assert_eq!(
            rect,
            Rect {
                x: 0.5,
                y: 0.25,
                width: 0.25,
                height: 0.75
            }
        );
    }

    #[test]
    fn a_maximised_window_comes_loose_under_the_pointer() {
        let maximised = Window {
            snap: Some(Snap::Maximised),
            ..centred()
        };
        assert_eq!(
            maximised.unsnapped_at(0.75).rect(),
            Rect {
                x: 0.375,
                y: 0.0,
                ..centred().floating
            }
        );
    }
}
