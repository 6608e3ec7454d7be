//! What programs ask for beyond the cells.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use neural_terminal_screen::{Event, Screen};
use protocol::limits::COPY_BYTES;
use protocol::{GridSize, Look, Scheme, Theme};

fn events(screen: &mut Screen, output: &str, piece: usize) -> Vec<Event> {
    let pieces = output.as_bytes().chunks(piece);
    pieces
        .flat_map(|piece| screen.feed(piece).collect::<Vec<_>>())
        .collect()
}

fn replies(screen: &mut Screen, output: &str) -> String {
    let reply = |event| match event {
        Event::Reply(bytes) => String::from_utf8(bytes).ok(),
        _ => None,
    };
    events(screen, output, 99)
        .into_iter()
        .filter_map(reply)
        .collect()
}

#[test]
fn a_copy_arrives_whole_however_it_is_cut_and_a_read_gets_nothing() {
    let mut screen = Screen::new(GridSize::default());
    let copy = |text: &str, end| format!("\x1b]52;c;{}{end}after", STANDARD.encode(text));
    for (piece, end) in [(1, "\x07"), (3, "\x1b\\"), (999, "\x07")] {
        assert_eq!(
            events(&mut screen, &copy("é;\n", end), piece),
            [Event::Copy(Some("é;\n".into()))]
        );
    }
    let most = "x".repeat(COPY_BYTES);
    assert!(events(&mut screen, &copy(&most, "\x07"), 4096) == [Event::Copy(Some(most.clone()))]);
    for too_long in [most.clone() + "x", most.repeat(3)] {
        assert_eq!(
            events(&mut screen, &copy(&too_long, "\x07"), 4096),
            [Event::Copy(None)]
        );
    }
    assert_eq!(
        events(
            &mut screen,
            "\x1b]52;c;?\x07\x1b]52;c;\x07\x1b]52;c;eA==\x18",
            99
        ),
        []
    );
}

#[test]
fn each_screen_has_its_own_keyboard_flags() {
    let mut screen = Screen::new(GridSize::default());
    let output =
        "\x1b[>1u\x1b[?u\x1b[?1049h\x1b[?u\x1b[>255u\x1b[?u\x1b[?1049l\x1b[?u\x1b[<u\x1b[?u";
    assert_eq!(
        replies(&mut screen, output),
        "\x1b[?1u\x1b[?0u\x1b[?31u\x1b[?1u\x1b[?0u"
    );
}

#[test]
fn only_a_program_that_asked_hears_of_new_colours() {
    let mut screen = Screen::new(GridSize::default());
    let gruvbox = Look {
        scheme: Scheme::Gruvbox,
        ..Look::default()
    };
    assert_eq!(screen.set_look(Theme::Light, Look::default()), None);
    assert_eq!(
        replies(&mut screen, "\x1b[?2031h\x1b[?2031$p"),
        "\x1b[?2031;1$y"
    );
    assert_eq!(
        screen.set_look(Theme::Dark, gruvbox).as_deref(),
        Some("\x1b[?997;1n")
    );
    assert_eq!(screen.set_look(Theme::Dark, gruvbox), None);
    assert_eq!(
        replies(&mut screen, "\x1b]11;?\x07"),
        "\x1b]11;rgb:2828/2828/2828\x07"
    );
}

#[test]
fn capabilities_are_answered_one_by_one() {
    let mut screen = Screen::new(GridSize::default());
    assert_eq!(
        replies(&mut screen, "\x1bP+q5463;7a7a;ls\r\x1b\\"),
        "\x1bP1+r5463\x1b\\\x1bP0+r7A7A\x1b\\\x1bP0+r\x1b\\"
    );
}

#[test]
fn recovering_leaves_the_main_screen_as_the_program_found_it() {
    let mut screen = Screen::new(GridSize::default());
    events(
        &mut screen,
        "$ top\r\n\x1b[?1049;1003;1006h\x1b[?25l\x1b[>5u\x1b[2;5r\x1b(0\x1b]2;never ends",
        99,
    );
    screen.recover();
    assert_eq!(
        replies(&mut screen, "\x1b[?1003$p\x1b[?25$p\x1b[?u"),
        "\x1b[?1003;2$y\x1b[?25;1$y\x1b[?0u"
    );
    events(&mut screen, "quit", 99);
    assert_eq!(screen.lines()[..2], ["$ top", "quit"]);
}
