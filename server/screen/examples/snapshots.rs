//! Drives a screen from standard input, for the tests that compare it with xterm.js.
//!
//! One command a line: `new COLS ROWS`, `resize COLS ROWS`, `write HEX`, or `snapshot`, which
//! prints `REWIND HEX`.

use std::error::Error;

use neural_terminal_screen::Screen;
use protocol::GridSize;

fn main() -> Result<(), Box<dyn Error>> {
    let size = |cols: &str, rows: &str| -> Result<_, Box<dyn Error>> {
        Ok(GridSize::clamped(cols.parse()?, rows.parse()?))
    };
    let mut screen = Screen::new(GridSize::default());
    for line in std::io::stdin().lines() {
        match line?.split(' ').collect::<Vec<_>>()[..] {
            ["new", cols, rows] => screen = Screen::new(size(cols, rows)?),
            ["resize", cols, rows] => screen.resize(size(cols, rows)?),
            ["write", bytes] => screen.feed(&hex::decode(bytes)?).for_each(drop),
            ["snapshot"] => {
                let snapshot = screen.snapshot(usize::MAX);
                println!("{} {}", snapshot.rewind, hex::encode(snapshot.bytes));
            }
            _ => return Err("unknown command".into()),
        }
    }
    Ok(())
}
