//! Hostile output must not make a screen, and so its snapshot, grow without end.

use neural_terminal_screen::Screen;
use protocol::GridSize;
use protocol::limits::SCROLLBACK_LINES;

const KIB: usize = 1024;

fn screen_after(start: &str, endless: &str, total_bytes: usize) -> Screen {
    let mut screen = Screen::new(GridSize::clamped(80, 24));
    screen.feed(start.as_bytes()).for_each(drop);
    (0..total_bytes / endless.len()).for_each(|_| screen.feed(endless.as_bytes()).for_each(drop));
    screen
}

/// With the unfinished output that has to follow it.
fn snapshot_size(screen: &Screen) -> usize {
    let snapshot = screen.snapshot(usize::MAX);
    snapshot.bytes.len() + snapshot.rewind
}

#[test]
fn endless_strings_and_parameters() {
    for start in ["\x1b]2;", "\x1b]8;;", "\x1bP$q", "\x1b_G", "\x1b["] {
        let mut screen = screen_after(start, &"12;".repeat(1000), 1024 * KIB);
        assert!(snapshot_size(&screen) < 8 * KIB, "{start:?}");

        screen.feed(b"\x1b\\after").for_each(drop);
        assert!(snapshot_size(&screen) < 16 * KIB, "{start:?}");
        assert_eq!(screen.lines()[0], "after");
    }
}

#[test]
fn endless_combining_marks() {
    assert!(snapshot_size(&screen_after("e", &"\u{301}".repeat(1000), 1024 * KIB)) < KIB);
}

#[test]
fn endless_links() {
    let link = format!("\x1b]8;;http://a/{}\x07x", "y".repeat(4000));
    assert!(snapshot_size(&screen_after("", &link, 100 * 1024 * KIB / 3)) < 10 * 1024 * KIB);
}

#[test]
fn one_long_link_on_endless_lines() {
    let link = format!("\x1b]8;;http://a/{}\x07", "y".repeat(4000));
    assert!(snapshot_size(&screen_after(&link, "x\r\n", 60 * KIB)) < 10 * 1024 * KIB);
}

#[test]
fn huge_repeat_counts() {
    let repeats = ["b", "@", "P", "L", "M", "S", "T", "I", "Z", "X", " @", "'}"];
    let output = repeats
        .map(|action| format!("x\x1b[4294967295{action}"))
        .concat();
    let screen = screen_after("", &output, 30 * output.len());
    assert!(snapshot_size(&screen) < (SCROLLBACK_LINES + 24) * 128);
}

#[test]
fn a_budget_keeps_the_newest_scrollback() {
    let size = GridSize::clamped(80, 24);
    let mut screen = Screen::new(size);
    (0..1000).for_each(|line| {
        screen
            .feed(format!("line {line}\r\n").as_bytes())
            .for_each(drop)
    });
    let snapshot = screen.snapshot(100);
    assert!(!snapshot.is_complete && screen.snapshot(usize::MAX).is_complete);

    let mut restored = Screen::new(size);
    restored.feed(&snapshot.bytes).for_each(drop);
    assert_eq!(restored.lines(), screen.lines());
    restored.resize(GridSize::clamped(80, 200));
    assert_eq!(restored.lines()[0], "line 967");
}

#[test]
fn a_line_that_fills_the_scrollback_narrows_to_its_end() {
    let mut screen = Screen::new(GridSize::clamped(500, 24));
    let line = "0123456789".repeat(500_000) + "x\r\n";
    screen.feed(line.as_bytes()).for_each(drop);

    screen.resize(GridSize::clamped(2, 24));

    assert_eq!(screen.lines()[18..], ["23", "45", "67", "89", "x", ""]);
    assert!(snapshot_size(&screen) < 50 * SCROLLBACK_LINES);
}
