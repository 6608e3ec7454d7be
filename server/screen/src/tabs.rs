//! Tab stops.

use protocol::GridSize;

const INTERVAL: usize = 8;

/// Stops past the right edge are kept, and return when the grid widens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tabs(Box<[bool; GridSize::MAX_COLS as usize + 1]>);

impl Tabs {
    pub fn new(cols: usize) -> Self {
        Self(Box::new(std::array::from_fn(|column| {
            column < cols && column % INTERVAL == 0
        })))
    }

    pub fn set(&mut self, column: usize, is_stop: bool) {
        self.0[column] = is_stop;
    }

    pub fn clear(&mut self) {
        self.0.fill(false);
    }

    pub fn before(&self, cols: usize) -> impl DoubleEndedIterator<Item = usize> + '_ {
        (0..cols).filter(|column| self.0[*column])
    }

    pub fn next(&self, column: usize, cols: usize) -> usize {
        (column + 1..cols)
            .find(|column| self.0[*column])
            .unwrap_or(cols - 1)
    }

    pub fn previous(&self, column: usize) -> usize {
        self.before(column).next_back().unwrap_or(0)
    }

    /// Continues at the usual interval from the last stop to the new right edge.
    pub fn extend_to(&mut self, cols: usize) {
        let last = self.previous(cols + 1);
        (last..cols)
            .step_by(INTERVAL)
            .for_each(|column| self.set(column, true));
    }
}
