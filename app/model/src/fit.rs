//! Fitting a grid into a pane.

use protocol::GridSize;

/// Below this, text is panned instead of made smaller.
const SMALLEST_FONT: f64 = 8.0;
/// Cells are rounded to pixels, so they do not shrink exactly with the font.
const ROUNDING_MARGIN: f64 = 0.97;

/// A width and a height in CSS pixels.
pub type Size = (f64, f64);

/// The grid that fills `room`. `None` while the pane is hidden.
pub fn grid_for(room: Size, cell: Size) -> Option<GridSize> {
    let is_measured = [room.0, room.1, cell.0, cell.1]
        .iter()
        .all(|length| *length > 0.0);
    is_measured.then(|| GridSize::clamped((room.0 / cell.0) as i64, (room.1 / cell.1) as i64))
}

/// The font size at which someone else's `grid` fits where `own` would at the preferred size.
pub fn font_for(grid: GridSize, own: GridSize, preferred: f64) -> f64 {
    let share = |own: u16, needed: u16| f64::from(own) / f64::from(needed);
    let scale = share(own.cols(), grid.cols()).min(share(own.rows(), grid.rows()));
    if scale >= 1.0 {
        return preferred;
    }
    SMALLEST_FONT.max((preferred * scale * ROUNDING_MARGIN * 4.0).floor() / 4.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_cells_count_and_a_hidden_pane_has_no_grid() {
        assert_eq!(
            grid_for((809.0, 399.0), (10.0, 20.0)),
            Some(GridSize::clamped(80, 19))
        );
        assert_eq!(grid_for((0.0, 0.0), (10.0, 20.0)), None);
    }

    #[test]
    fn a_larger_grid_is_scaled_down_but_stays_legible() {
        let font = |cols| font_for(GridSize::clamped(cols, 24), GridSize::clamped(60, 40), 16.0);
        assert_eq!([40, 80, 200].map(font), [16.0, 11.5, SMALLEST_FONT]);
    }
}
