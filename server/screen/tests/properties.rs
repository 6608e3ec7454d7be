//! What holds for any output. `PROPTEST_CASES` searches further.

use neural_terminal_screen::Screen;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use protocol::GridSize;

const WHOLE: usize = usize::MAX;

#[derive(Clone, Debug)]
enum Step {
    Text(String),
    Bytes(Vec<u8>),
    Resize(GridSize),
    Clear,
}

fn config() -> ProptestConfig {
    let config = ProptestConfig::default();
    let cases = config.cases.max(1500);
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..config
    }
}

fn size() -> impl Strategy<Value = GridSize> {
    let cols = prop_oneof![4 => 2..4_i64, 4 => 2..12_i64, 1 => Just(500)];
    (cols, 2..6_i64).prop_map(|(cols, rows)| GridSize::clamped(cols, rows))
}

/// A word of the list, in which `^` stands for ESC.
fn one_of(words: &'static str) -> impl Strategy<Value = String> {
    select(words.split_whitespace().collect::<Vec<_>>()).prop_map(|word| word.replace('^', "\x1b"))
}

fn text() -> impl Strategy<Value = String> {
    let characters = select(
        "abq 漢漢😀\u{301}\u{200d}\r\n\n\x08\t"
            .chars()
            .collect::<Vec<_>>(),
    );
    let count = || select(&["", "1", "2", "3", "5", "600"][..]);
    let action = one_of("@ A B C D E F G H I J K L M P S T X Z a b b d e g r r '} '~");
    prop_oneof![
        4 => vec(characters, 1..8).prop_map(String::from_iter),
        4 => (count(), count(), action).prop_map(|(a, b, action)| format!("\x1b[{a};{b}{action}")),
        2 => (one_of("4 20 ?6 ?7 ?7 ?25 ?45 ?47 ?1048 ?1049 ?1002 ?1006"), one_of("h l"))
            .prop_map(|(mode, switch)| format!("\x1b[{mode}{switch}")),
        2 => one_of("^[m ^[1;31m ^[44m ^[4:3;58;5;9m ^[59m ^[1\"q ^[?K ^[?1J ^]8;;a^\\ ^]8;;^\\"),
        2 => one_of("^7 ^8 ^D ^E ^M ^H ^c ^[!p ^#8 ^(0 ^(B ^*A ^n ^]2;title^\\ ^]4;1;#123^\\"),
    ]
}

fn bytes() -> impl Strategy<Value = Vec<u8>> {
    let syntax = select(&b"\x1b\x1b[]P_X\\$q?;:#0148 \x07\x18\xc2\x9c\x9b\xe6\xbc\xf0"[..]);
    vec(prop_oneof![any::<u8>(), syntax], 0..40)
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        30 => text().prop_map(Step::Text),
        2 => bytes().prop_map(Step::Bytes),
        3 => size().prop_map(Step::Resize),
        1 => Just(Step::Clear),
    ]
}

/// Mostly lines that `feed_some` can scroll past, and some that only look like them.
fn log_line() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        30 => one_of("a bc é 漢 😀 ^[32mx^[0m ^[1;44m_^[m ^[4;58;5;9mu^[00m"),
        1 => one_of("^[41m ^[38;5;0m ^[K ^[ ^[3é wider-than-most-of-the-grids"),
        1 => one_of("\u{301} \u{ad} \u{feff} \u{7f} \u{84} \u{9b}2J"),
    ];
    let end = prop_oneof![30 => Just("\r\n"), 1 => Just("\n"), 1 => Just("\r")];
    (vec(piece, 0..3), end).prop_map(|(pieces, end)| pieces.concat().replace('_', " ") + end)
}

/// A screen and all the output that it has had.
struct Terminal {
    screen: Screen,
    output: Vec<u8>,
}

impl Terminal {
    fn after(size: GridSize, steps: &[Step], chunk: usize) -> Self {
        let mut terminal = Self {
            screen: Screen::new(size),
            output: Vec::new(),
        };
        steps.iter().for_each(|step| terminal.apply(step, chunk));
        terminal
    }

    fn apply(&mut self, step: &Step, chunk: usize) {
        let bytes = match step {
            Step::Text(text) => text.as_bytes(),
            Step::Bytes(bytes) => bytes,
            Step::Resize(size) => return self.screen.resize(*size),
            Step::Clear => return self.screen.clear(),
        };
        self.output.extend_from_slice(bytes);
        bytes
            .chunks(chunk)
            .for_each(|bytes| self.screen.feed(bytes).for_each(drop));
    }

    /// What a new viewer is sent: a snapshot, then the output since its cut.
    fn for_new_viewer(&self, scrollback_bytes: usize) -> Vec<u8> {
        let snapshot = self.screen.snapshot(scrollback_bytes);
        [
            &snapshot.bytes,
            &self.output[self.output.len() - snapshot.rewind..],
        ]
        .concat()
    }

    fn state(&self) -> String {
        self.for_new_viewer(usize::MAX).escape_ascii().to_string()
    }
}

/// No snapshot can bring about a saved cursor with more character set slots than a soft reset
/// left, or text on a wide character's right half once it has moved away from the margin. So this
/// drops soft resets, and keeps wrapping on when there are both wide characters and such moves.
fn leave_out_known_differences(steps: &mut Vec<Step>) {
    let is = |step: &Step, sequence: &str| matches!(step, Step::Text(text) if text == sequence);
    let is_wide = |step: &Step| matches!(step, Step::Text(text) if text.contains(['漢', '😀']));
    let moves_cells = |step: &Step| match step {
        Step::Text(text) => text.ends_with(['P', '~']),
        _ => matches!(step, Step::Resize(_)),
    };
    steps.retain(|step| !is(step, "\x1b[!p"));
    if steps
        .iter()
        .skip_while(|step| !is_wide(step))
        .any(moves_cells)
    {
        steps.retain(|step| !is(step, "\x1b[?7l"));
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn nothing_panics(size in size(), steps in vec(step(), 0..60), budget in 0..40_usize) {
        let mut terminal = Terminal::after(size, &[], WHOLE);
        for step in &steps {
            terminal.apply(step, WHOLE);
            terminal.for_new_viewer(budget);
            let screen = &terminal.screen;
            prop_assert_eq!(screen.lines().len(), usize::from(screen.size().rows()));
        }
    }

    /// A whole one is read without vte, and one that comes a byte at a time by vte.
    #[test]
    fn colours_read_the_same_whole_and_in_pieces(
        size in size(),
        parameters in vec(one_of("_ 0 00 1 2 4 5 21 31 38 48 58 97 255 65537 99999999999 4:3"), 0..40),
    ) {
        let sequence = format!("\x1b[7m\x1b[{}mx", parameters.join(";").replace('_', ""));
        let steps = [Step::Text(sequence)];
        let [whole, chunked] = [WHOLE, 1].map(|chunk| Terminal::after(size, &steps, chunk));
        prop_assert_eq!(whole.state(), chunked.state());
    }

    #[test]
    fn chunking_changes_nothing(
        size in size(),
        steps in vec(prop_oneof![step(), bytes().prop_map(Step::Bytes)], 0..30),
        chunk in 1..6_usize,
    ) {
        let [whole, chunked] = [WHOLE, chunk].map(|chunk| Terminal::after(size, &steps, chunk));
        prop_assert_eq!(whole.state(), chunked.state());
    }

    #[test]
    fn scrolling_past_simple_lines_changes_nothing(
        size in size(),
        mut before in vec(step(), 0..6),
        lines in vec(log_line(), 0..150),
        later_size in size(),
    ) {
        leave_out_known_differences(&mut before);
        let text = lines.concat();
        let mut plain = Terminal::after(size, &before, WHOLE);
        let mut quick = Terminal::after(size, &before, WHOLE);
        plain.apply(&Step::Text(text.clone()), WHOLE);
        let mut rest = text.as_bytes();
        quick.output.extend(rest);
        while !rest.is_empty() {
            rest = &rest[quick.screen.feed_some(rest).0..];
        }
        for size in [size, later_size] {
            // The same cells can be painted by different bytes, so compare what viewers end up with.
            let [plain, quick] = [&mut plain, &mut quick].map(|terminal| {
                terminal.screen.resize(size);
                Terminal::after(size, &[Step::Bytes(terminal.for_new_viewer(usize::MAX))], WHOLE)
            });
            prop_assert_eq!(plain.state(), quick.state());
        }
    }

    #[test]
    fn a_restored_screen_gives_the_same_snapshot(size in size(), mut steps in vec(step(), 0..40)) {
        leave_out_known_differences(&mut steps);
        let original = Terminal::after(size, &steps, WHOLE);
        let sent = Step::Bytes(original.for_new_viewer(usize::MAX));
        let restored = Terminal::after(original.screen.size(), &[sent], WHOLE);
        prop_assert_eq!(restored.screen.lines(), original.screen.lines());
        prop_assert_eq!(restored.state(), original.state());
    }
}
