//! The tree of panes in one tab.

use protocol::TerminalId;
use serde::{Deserialize, Serialize};

use crate::Rect;

/// The least share of a split that either side keeps.
const MIN_RATIO: f64 = 0.1;

/// Where a split's second side is, seen from its first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Beside,
    Below,
}

/// A pane, or an area split in two. `ratio` is the first side's share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Node {
    /// A terminal's id.
    Pane(TerminalId),
    Split {
        direction: Direction,
        ratio: f64,
        sides: Box<[Node; 2]>,
    },
}

/// The line between the two sides of a split.
#[derive(Clone, Debug, PartialEq)]
pub struct Divider {
    /// The first pane after it, which no other divider shares.
    pub before: TerminalId,
    pub direction: Direction,
    pub ratio: f64,
    /// The area that it divides.
    pub area: Rect,
}

/// Where everything goes, in fractions of the tab. Panes are drawn as a flat list, so that
/// splitting one never remounts it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Placement {
    pub panes: Vec<(TerminalId, Rect)>,
    pub dividers: Vec<Divider>,
}

impl Node {
    /// The one at the top left.
    pub fn first_pane(&self) -> &TerminalId {
        match self {
            Self::Pane(id) => id,
            Self::Split { sides, .. } => sides[0].first_pane(),
        }
    }

    /// In order: all of a split's first side, then its second.
    pub fn panes(&self) -> Vec<TerminalId> {
        self.place().panes.into_iter().map(|(id, _)| id).collect()
    }

    /// The leaf that holds this terminal, to split or replace it.
    pub fn find_mut(&mut self, id: &TerminalId) -> Option<&mut Self> {
        match self {
            Self::Pane(own) => (own == id).then_some(self),
            Self::Split { sides, .. } => sides.iter_mut().find_map(|side| side.find_mut(id)),
        }
    }

    /// The tree without a pane, whose sibling takes its room.
    pub fn without(self, id: &TerminalId) -> Option<Self> {
        match self {
            Self::Pane(own) => (own != *id).then_some(Self::Pane(own)),
            Self::Split {
                direction,
                ratio,
                sides,
            } => match sides.map(|side| side.without(id)) {
                [Some(first), Some(second)] => Some(Self::Split {
                    direction,
                    ratio,
                    sides: [first, second].into(),
                }),
                [first, second] => first.or(second),
            },
        }
    }

    /// Sets the ratio of the split whose second side starts with `before`, within 0.1 to 0.9.
    pub fn move_divider(&mut self, before: &TerminalId, to: f64) {
        if let Self::Split { ratio, sides, .. } = self {
            if sides[1].first_pane() == before && to.is_finite() {
                *ratio = to.clamp(MIN_RATIO, 1.0 - MIN_RATIO);
            }
            sides
                .iter_mut()
                .for_each(|side| side.move_divider(before, to));
        }
    }

    /// Lays the tree out over the whole tab.
    pub fn place(&self) -> Placement {
        let mut placement = Placement::default();
        self.place_in(Rect::WHOLE, &mut placement);
        placement
    }

    fn place_in(&self, area: Rect, placement: &mut Placement) {
        match *self {
            Self::Pane(ref id) => placement.panes.push((id.clone(), area)),
            Self::Split {
                direction,
                ratio,
                ref sides,
            } => {
                let divider = Divider {
                    before: sides[1].first_pane().clone(),
                    direction,
                    ratio,
                    area,
                };
                sides
                    .iter()
                    .zip(divider.sides())
                    .for_each(|(side, area)| side.place_in(area, placement));
                placement.dividers.push(divider);
            }
        }
    }
}

impl Divider {
    /// The areas before and after it, in fractions of the tab.
    pub fn sides(&self) -> [Rect; 2] {
        let area = self.area;
        let width = area.width * self.ratio;
        let height = area.height * self.ratio;
        match self.direction {
            Direction::Beside => [
                Rect { width, ..area },
                Rect {
                    x: area.x + width,
                    width: area.width - width,
                    ..area
                },
            ],
            Direction::Below => [
                Rect { height, ..area },
                Rect {
                    y: area.y + height,
                    height: area.height - height,
                    ..area
                },
            ],
        }
    }

    /// The ratio that puts the divider under a point of the tab.
    pub fn ratio_at(&self, x: f64, y: f64) -> f64 {
        match self.direction {
            Direction::Beside => (x - self.area.x) / self.area.width,
            Direction::Below => (y - self.area.y) / self.area.height,
        }
    }
}
