//! The cursor's row, and the guesses that are drawn over it. `public/guesses.mjs` has the other half.

use model::prediction::{Cell, Line, Overlay, Prompt};
use wasm_bindgen::prelude::*;

use super::Emulator;
use super::bindings::{Current, Marks};

#[wasm_bindgen(module = "guesses")]
extern "C" {
    pub type Guesses;
    #[wasm_bindgen(constructor)]
    pub fn new(terminal: &Current, marks: &Marks) -> Guesses;
    #[wasm_bindgen(method)]
    fn line(this: &Guesses) -> Vec<i32>;
    #[wasm_bindgen(method)]
    fn draw(this: &Guesses, row: i32, column: usize, cells: &[i32], cursor: usize, is_late: bool);
    #[wasm_bindgen(method)]
    fn erase(this: &Guesses);
}

impl Emulator {
    pub fn cursor_line(&self) -> Line {
        let numbers = self.guesses.line();
        let [
            row,
            cursor,
            is_alternate,
            has_text_below,
            commands,
            prompt_end,
            ref cells @ ..,
        ] = numbers[..]
        else {
            return Line::default();
        };
        let cell = |&[letter, foreground, background, is_faint]: &[i32; 4]| Cell {
            letter: char::from_u32(letter as u32).unwrap_or_default(),
            foreground,
            background,
            is_faint: is_faint != 0,
        };
        let end = prompt_end.try_into().ok();
        Line {
            row,
            cursor: cursor as usize,
            cells: cells.as_chunks().0.iter().map(cell).collect(),
            is_alternate: is_alternate != 0,
            has_text_below: has_text_below != 0,
            prompt: commands
                .try_into()
                .ok()
                .map(|commands| Prompt { commands, end }),
        }
    }

    pub fn show_guess(&self, overlay: Option<Overlay>) {
        let Some(Overlay {
            row,
            column,
            cells,
            cursor,
            is_late,
        }) = overlay
        else {
            return self.guesses.erase();
        };
        let numbers = |cell: &Cell| {
            [
                cell.letter as i32,
                cell.foreground,
                cell.background,
                cell.is_faint.into(),
            ]
        };
        let cells: Vec<_> = cells.iter().flat_map(numbers).collect();
        self.guesses.draw(row, column, &cells, cursor, is_late);
    }
}
