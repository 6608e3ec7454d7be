//! A resize loses no text, and leaves no stale copy of what a shell redraws.

use neural_terminal_screen::{Screen, Transcript};
use proptest::prelude::*;
use protocol::GridSize;

fn screen(cols: i64, rows: i64, output: &str) -> Screen {
    let mut screen = Screen::new(GridSize::clamped(cols, rows));
    screen.feed(output.as_bytes()).for_each(drop);
    screen
}

fn text(screen: &Screen) -> String {
    let mut transcript = Transcript::new(screen.size());
    transcript.feed(&screen.snapshot(usize::MAX).bytes);
    transcript.main_text().trim().into()
}

#[test]
fn an_unfinished_line_is_rewrapped_and_carried_on() {
    let mut screen = screen(20, 5, "one\r\nWorking on it...");
    assert!(screen.resize_keeping_text(GridSize::clamped(6, 5), false));
    screen.feed(b" done").for_each(drop);
    assert!(screen.resize_keeping_text(GridSize::clamped(30, 5), false));
    assert_eq!(text(&screen), "one\nWorking on it... done");
}

#[test]
fn rows_under_the_cursor_stay_under_it() {
    let mut screen = screen(20, 6, "a\r\nb\r\nc\r\n> ask\r\nhint\r\nstatus\x1b[4;6H");
    assert!(screen.resize_keeping_text(GridSize::clamped(20, 4), true));
    screen.feed(b"ed").for_each(drop);
    assert_eq!(text(&screen), "a\nb\nc\n> asked\nhint\nstatus");
}

#[test]
fn a_prompt_keeps_the_rows_that_its_shell_counts_on() {
    let mut screen = screen(
        20,
        6,
        "a long line of text\r\n\x1b]7733;prompt\x07~/work ------ 12:00\r\n> ",
    );
    assert!(screen.resize_keeping_text(GridSize::clamped(10, 6), true));
    screen.feed(b"\r\x1b[A\x1b[J~/work -\r\n> ").for_each(drop);
    assert_eq!(text(&screen), "a long line of text\n~/work -\n>");
}

#[test]
fn an_ordinary_resize_needs_no_snapshot() {
    let mut screen = screen(20, 6, "a long line of text\r\n\x1b]7733;prompt\x07> ls");
    assert!(!screen.resize_keeping_text(GridSize::clamped(10, 3), true));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(20), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_sizes_lose_text_wherever_the_cursor_is(
        lines in prop::collection::vec("[a-z漢]{1,30}", 1..12),
        cursor in (1..8, 1..12),
        sizes in prop::collection::vec((2..24_i64, 2..9_i64), 1..5),
    ) {
        let mut screen = screen(12, 8, &format!("{}\x1b[{};{}H", lines.join("\r\n"), cursor.0, cursor.1));
        let before = text(&screen);
        for (cols, rows) in sizes {
            screen.resize_keeping_text(GridSize::clamped(cols, rows), false);
            prop_assert_eq!(&text(&screen), &before);
        }
    }
}
