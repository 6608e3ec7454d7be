//! Where a window is, in fractions of the desktop, so that it stays in view on any screen.

use serde::{Deserialize, Serialize};

use crate::Rect;
use crate::fit::Size;

const SMALLEST: Size = (380.0, 260.0);
/// A panel's usual width in pixels, its least, and the most of a desktop that it may take.
const PANEL: f64 = 440.0;
const NARROWEST_PANEL: f64 = 320.0;
const PANEL_SHARE: f64 = 0.45;
const WIDEST_PANEL_SHARE: f64 = 0.7;
/// Dropping a window with the pointer this near an edge, in pixels, snaps it.
const SNAP_DISTANCE: f64 = 8.0;

/// A part of the desktop for a window to fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Snap {
    Maximised,
    Left,
    Right,
    /// The panel at the right edge. The other snaps share what it leaves.
    Docked,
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
    /// In pixels, once the person has dragged its edge while it was docked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub panel_width: Option<f64>,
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

    /// In fractions of a desktop, of which a panel takes the share `panel`.
    pub fn rect(self, panel: f64) -> Rect {
        let rest = 1.0 - panel;
        let (x, width) = match self {
            Self::Maximised => (0.0, rest),
            Self::Left => (0.0, rest / 2.0),
            Self::Right => (rest / 2.0, rest / 2.0),
            Self::Docked => (rest, panel),
        };
        Rect {
            x,
            width,
            ..Rect::WHOLE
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
                x: 0.15,
                y: 0.1,
                width: 0.7,
                height: 0.75,
            },
            panel_width: None,
        }
    }

    /// The share of a desktop that it takes when it is docked.
    pub fn panel_share(&self, desktop: Size) -> f64 {
        let width = self
            .panel_width
            .unwrap_or(PANEL.min(PANEL_SHARE * desktop.0));
        let leaves_room = width.min(desktop.0 - SMALLEST.0);
        (leaves_room.max(NARROWEST_PANEL) / desktop.0).min(WIDEST_PANEL_SHARE)
    }

    /// Its snap's area beside a panel of the share `panel`, or else where it floats. A window that
    /// was placed on a larger screen keeps a usable size on this one.
    pub fn rect(&self, panel: f64, desktop: Size) -> Rect {
        let Rect {
            x,
            y,
            width,
            height,
        } = self.floating;
        let width = width.max(SMALLEST.0 / desktop.0).min(1.0);
        let height = height.max(SMALLEST.1 / desktop.1).min(1.0);
        let floating = Rect {
            x: x.min(1.0 - width),
            y: y.min(1.0 - height),
            width,
            height,
        };
        self.snap.map_or(floating, |snap| snap.rect(panel))
    }

    /// Floats the window, which is at `from`, keeping the same part of its title bar under a pointer at `x`.
    pub fn unsnapped_at(self, from: Rect, x: f64) -> Self {
        let floating = if self.snap.is_some() {
            self.floating
        } else {
            from
        };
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

    /// Resized from `rect` by moving edges. For each axis, -1 is the near edge, 1 the far one and 0
    /// neither. A panel stays docked.
    pub fn resized(self, rect: Rect, edges: (i8, i8), by: Size, desktop: Size) -> Self {
        if self.snap == Some(Snap::Docked) {
            let panel_width = Some(rect.width * desktop.0 - by.0);
            return Self {
                panel_width,
                ..self
            };
        }
        let axis = |start: f64, length: f64, edge: i8, by: f64, smallest: f64| match edge {
            0 => (start, length),
            1.. => (start, (length + by).max(smallest).min(1.0 - start)),
            _ => {
                let moved = (start + by).min(start + length - smallest).max(0.0);
                (moved, start + length - moved)
            }
        };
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

    #[test]
    fn a_widened_panel_gives_way_when_the_desktop_narrows() {
        let panel = Window {
            panel_width: Some(1000.0),
            ..Window::new(Presence::Open, Some(Snap::Docked))
        };
        assert_eq!(panel.panel_share((760.0, 900.0)), 0.5);
    }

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
            panel_width: None,
        }
    }

    #[test]
    fn a_window_cannot_leave_the_desktop() {
        let rect = centred().moved((9999.0, -9999.0), DESKTOP).floating;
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
        let rect = centred()
            .resized(centred().floating, (-1, 1), (9999.0, 9999.0), DESKTOP)
            .floating;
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
    fn a_small_screen_leaves_a_window_and_a_panel_usable() {
        let tablet = (760.0, 1000.0);
        let mut window = centred();
        window.floating.x = 0.7;
        window.floating.width = 0.3;
        let rect = window.rect(0.0, tablet);
        assert_eq!((rect.x, rect.width), (0.5, 0.5));
        assert_eq!(window.panel_share(tablet), PANEL_SHARE);
        window.panel_width = Some(-5.0);
        assert_eq!(window.panel_share(tablet), NARROWEST_PANEL / tablet.0);
    }

    #[test]
    fn a_maximised_window_comes_loose_under_the_pointer() {
        let maximised = Window {
            snap: Some(Snap::Maximised),
            ..centred()
        };
        assert_eq!(
            maximised.unsnapped_at(Rect::WHOLE, 0.75).floating,
            Rect {
                x: 0.375,
                y: 0.0,
                ..centred().floating
            }
        );
    }
}
