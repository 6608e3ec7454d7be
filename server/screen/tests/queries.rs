//! What a program hears back, and what the engine is told.

use neural_terminal_screen::{Event, Screen};
use protocol::{GridSize, Theme};

fn screen() -> Screen {
    Screen::new(GridSize::clamped(10, 5))
}

/// Also checks that the events are the same when the output comes a byte at a time.
fn events(output: &str) -> Vec<Event> {
    let whole: Vec<_> = screen().feed(output.as_bytes()).collect();
    let mut screen = screen();
    let mut piecemeal = Vec::new();
    output
        .bytes()
        .for_each(|byte| piecemeal.extend(screen.feed(&[byte])));
    assert_eq!(whole, piecemeal, "{output:?}");
    whole
}

fn assert_replies(cases: &[(&str, &str)]) {
    for (output, reply) in cases {
        assert_eq!(
            events(output),
            [Event::Reply(reply.as_bytes().into())],
            "{output:?}"
        );
    }
}

#[test]
fn identity_and_status() {
    let version = format!("\x1bP>|NeuralTerminal({})\x1b\\", env!("CARGO_PKG_VERSION"));
    assert_replies(&[
        ("\x1b[c", "\x1b[?1;2c"),
        ("\u{9b}0c", "\x1b[?1;2c"),
        ("\x1b[>c", "\x1b[>0;276;0c"),
        ("\x1b[>q", &version),
        ("\x1b[5n", "\x1b[0n"),
        ("\x1b[18t", "\x1b[8;5;10t"),
    ]);
}

#[test]
fn cursor_position() {
    assert_replies(&[
        ("\x1b[6n", "\x1b[1;1R"),
        ("\n漢e\u{301}\x1b[6n", "\x1b[2;4R"),
        ("0123456789\x1b[6n", "\x1b[1;10R"),
        ("\x1b[2;4r\x1b[?6h\n\x1b[6n", "\x1b[2;1R"),
        ("\x1b[3;7H\x1b[?6n", "\x1b[?3;7R"),
    ]);
}

#[test]
fn modes() {
    assert_replies(&[
        ("\x1b[4$p", "\x1b[4;2$y"),
        ("\x1b[4h\x1b[4$p", "\x1b[4;1$y"),
        ("\x1b[?2026$p", "\x1b[?2026;2$y"),
        ("\x1b[?2004h\x1b[?2004$p", "\x1b[?2004;1$y"),
        ("\x1b[?1049h\x1b[?47$p", "\x1b[?47;1$y"),
        ("\x1b[?1000;1002h\x1b[?1000$p", "\x1b[?1000;2$y"),
        ("\x1b[?1006h\x1b[?1006$p", "\x1b[?1006;1$y"),
        ("\x1b[?1005$p", "\x1b[?1005;4$y"),
        ("\x1b[?2031$p", "\x1b[?2031;2$y"),
        ("\x1b[?9999$p", "\x1b[?9999;0$y"),
    ]);
}

#[test]
fn settings() {
    assert_replies(&[
        (
            "\x1b[1;4:3;38;2;1;2;3m\x1bP$qm\x1b\\",
            "\x1bP1$r0;1;4:3;38;2;1;2;3m\x1b\\",
        ),
        ("\x1b[2;4r\x1bP$qr\x1b\\", "\x1bP1$r2;4r\x1b\\"),
        ("\x1b[4 q\x1bP$q q\x1b\\", "\x1bP1$r4 q\x1b\\"),
        ("\x1b[1\"q\x1bP$q\"q\x1b\\", "\x1bP1$r1\"q\x1b\\"),
        ("\x1bP$q\"p\x1b\\", "\x1bP1$r61;1\"p\x1b\\"),
        ("\x1bP$qother\x1b\\", "\x1bP0$r\x1b\\"),
    ]);
}

#[test]
fn colours_that_the_program_set() {
    assert_replies(&[
        (
            "\x1b]4;1;#102030\x07\x1b]4;1;?\x07",
            "\x1b]4;1;rgb:1010/2020/3030\x07",
        ),
        (
            "\x1b]4;196;#000\x07\x1b]104\x07\x1b]4;196;?\x07",
            "\x1b]4;196;rgb:ffff/0000/0000\x07",
        ),
        (
            "\x1b]10;rgb:f/8/0\x07\x1b]10;?\x1b\\",
            "\x1b]10;rgb:ffff/8888/0000\x1b\\",
        ),
        (
            "\x1b]11;#010203;#040506\x07\x1b]12;?\x07",
            "\x1b]12;rgb:0404/0505/0606\x07",
        ),
    ]);
}

#[test]
fn colours_of_the_theme() {
    for (theme, scheme) in [
        (Theme::Dark, "\x1b[?997;1n"),
        (Theme::Light, "\x1b[?997;2n"),
    ] {
        let mut screen = screen();
        screen.set_look(theme, Default::default());
        let [_, r, g, b] = protocol::Scheme::Standard
            .palette(theme)
            .background
            .to_be_bytes();
        let background = format!("\x1b]11;rgb:{r:02x}{r:02x}/{g:02x}{g:02x}/{b:02x}{b:02x}\x07");
        let replies: Vec<_> = screen.feed(b"\x1bc\x1b]11;?\x07\x1b[?996n").collect();
        assert_eq!(
            replies,
            [Event::Reply(background.into()), Event::Reply(scheme.into())]
        );
    }
}

#[test]
fn unknown_and_cancelled_queries_get_no_reply() {
    for output in [
        "\x1b[1c",
        "\x1b[21t",
        "\x1b]52;c;?\x07",
        "\x1b]11;?\x18",
        "\x1bP$qm\x1a",
    ] {
        assert_eq!(events(output), [], "{output:?}");
    }
}

#[test]
fn marks_folders_and_bells() {
    let output = "\x1b]133;A\x07\x1b]133;B\x07\x1b]133;C;cmdline_url=ls%20%3B\x1b\\\x07\
        \x1b]133;D;130\x07\x1b]7;file://host/a%20b/é\x07\x1b]133;C\x07\x1b]133;D\x07\x1b]7;x\x07";
    let expected = [
        Event::Prompt,
        Event::CommandStarted(Some("ls ;".into())),
        Event::Bell,
        Event::CommandFinished(Some(130)),
        Event::Folder("/a b/é".into()),
        Event::CommandStarted(None),
        Event::CommandFinished(None),
    ];
    assert_eq!(events(output), expected);
}

#[test]
fn only_huge_repeat_counts_are_too_costly_to_replay() {
    let heavy = format!("x{}\x1b[50000b", "\u{301}".repeat(30));
    assert_eq!(events(&heavy), [Event::TooCostlyToReplay]);
    assert_eq!(events(&"-\x1b[9b\r\n".repeat(20_000)), []);
    assert_eq!(events("x\x1b[65535b"), [Event::TooCostlyToReplay]);
}
