//! The predictor against a simulated terminal, at the far end of a simulated link.

use std::collections::VecDeque;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const COLUMNS: usize = 60;
/// No command holds one, and every secret does after its first letter.
fn is_secret(letter: char) -> bool {
    letter.is_uppercase()
}

/// What reads the keys.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Reader {
    Shell,
    /// A command is running, and the kernel echoes what is typed ahead.
    Busy {
        until: u32,
    },
    /// With what it prints for each key, if anything.
    Secret(Option<char>),
}

/// Each command runs for a while, and then asks for a secret.
#[derive(Clone, Debug)]
struct Remote {
    has_marks: bool,
    /// As through tmux.
    is_alternate: bool,
    busy_ms: u32,
    question: &'static str,
    mask: Option<char>,
}

struct World {
    remote: Remote,
    one_way_ms: u32,
    now: u32,
    reader: Reader,
    commands: u32,
    far: Line,
    near: Line,
    keys: VecDeque<(u32, Key)>,
    frames: VecDeque<(u32, Line)>,
    answers: VecDeque<u32>,
    predictor: Predictor,
    /// All that any overlay has held.
    drawn: String,
}

impl World {
    fn new(remote: Remote, one_way_ms: u32) -> Self {
        let mut world = Self {
            far: Line {
                is_alternate: remote.is_alternate,
                ..Line::default()
            },
            near: Line::default(),
            remote,
            one_way_ms,
            now: 1000,
            reader: Reader::Shell,
            commands: 0,
            keys: VecDeque::new(),
            frames: VecDeque::new(),
            answers: VecDeque::new(),
            predictor: Predictor::default(),
            drawn: String::new(),
        };
        world.predictor.note_answer(0.0, f64::from(2 * one_way_ms));
        world.start_line("$ ");
        world.wait(1000);
        world
    }

    fn send(&mut self) {
        self.frames
            .push_back((self.now + self.one_way_ms, self.far.clone()));
    }

    fn print(&mut self, letter: char) {
        self.far.cells[self.far.cursor..].rotate_right(1);
        self.far.cells[self.far.cursor] = Cell::plain(letter);
        self.far.cursor += 1;
    }

    fn start_line(&mut self, prompt: &str) {
        self.far.row += 1;
        self.far.cursor = 0;
        self.far.cells = vec![Cell::plain(' '); COLUMNS];
        prompt.chars().for_each(|letter| self.print(letter));
        let is_marked = self.reader == Reader::Shell && self.remote.has_marks;
        self.far.prompt = is_marked.then_some(Prompt {
            commands: self.commands,
            end: Some(2),
        });
        self.send();
    }

    fn read(&mut self, key: Key) {
        match (self.reader, key) {
            (Reader::Shell, Key::Enter) => {
                self.commands += 1;
                self.reader = Reader::Busy {
                    until: self.now + self.remote.busy_ms,
                };
                self.start_line("");
            }
            (Reader::Secret(_), Key::Enter) => {
                self.reader = Reader::Shell;
                self.start_line("$ ");
            }
            (Reader::Busy { .. }, Key::Enter) => self.start_line(""),
            // What the kernel has echoed is on the screen anyway.
            (Reader::Busy { .. }, Key::Letter(letter)) | (Reader::Shell, Key::Letter(letter)) => {
                self.print(letter)
            }
            (Reader::Secret(Some(mask)), Key::Letter(_)) => self.print(mask),
            (Reader::Shell, Key::Backspace) if self.far.cursor > 2 => {
                self.far.cursor -= 1;
                self.far.cells.remove(self.far.cursor);
                self.far.cells.push(Cell::plain(' '));
            }
            (Reader::Shell, Key::Left) if self.far.cursor > 2 => self.far.cursor -= 1,
            (Reader::Shell, Key::Right) if self.far.cells[self.far.cursor].letter != ' ' => {
                self.far.cursor += 1
            }
            _ => return,
        }
        self.send();
    }

    fn wait(&mut self, milliseconds: u32) {
        for _ in 0..milliseconds / 5 {
            self.now += 5;
            let now = self.now;
            if matches!(self.reader, Reader::Busy { until } if now >= until) {
                self.reader = Reader::Secret(self.remote.mask);
                self.remote
                    .question
                    .chars()
                    .for_each(|letter| self.print(letter));
                self.send();
            }
            while let Some((_, key)) = self.keys.pop_front_if(|(due, _)| *due <= now) {
                self.read(key);
            }
            while let Some(sent) = self
                .answers
                .pop_front_if(|sent| *sent + 2 * self.one_way_ms <= now)
            {
                self.predictor.note_answer(sent.into(), now.into());
            }
            while let Some((_, line)) = self.frames.pop_front_if(|(due, _)| *due <= now) {
                if self.predictor.is_waiting() {
                    self.predictor.output(&line, now.into());
                }
                self.near = line;
                self.shown();
            }
            self.predictor.tick(now.into());
        }
    }

    fn press(&mut self, key: Key) {
        self.predictor.typed(key, &self.near, self.now.into());
        self.keys.push_back((self.now + self.one_way_ms, key));
        self.answers.push_back(self.now);
        self.shown();
    }

    fn write(&mut self, text: &str, gap_ms: u32) {
        for key in Key::all_in(text.as_bytes()) {
            self.press(key);
            self.wait(gap_ms);
        }
    }

    /// The row as the person sees it, with a bar for the cursor.
    fn shown(&mut self) -> String {
        let mut line = self.near.clone();
        if let Some(overlay) = self.predictor.overlay(Setting::Automatic, self.now.into()) {
            let guessed = overlay
                .cells
                .iter()
                .zip(&line.cells[overlay.column..])
                .filter(|(own, real)| own != real);
            self.drawn.extend(guessed.map(|(cell, _)| cell.letter));
            line.cells[overlay.column..][..overlay.cells.len()].copy_from_slice(&overlay.cells);
            line.cursor = overlay.cursor;
        }
        let mut text: Vec<_> = line.cells.iter().map(|cell| cell.letter).collect();
        text.insert(line.cursor, '|');
        text.into_iter().collect::<String>().trim_end().into()
    }
}

fn shell(has_marks: bool) -> Remote {
    Remote {
        has_marks,
        is_alternate: false,
        busy_ms: 0,
        question: "Password: ",
        mask: None,
    }
}

fn remotes() -> impl Strategy<Value = Remote> {
    let questions = prop::sample::select(&["", "Password: ", "pin", "s"][..]);
    let masks = prop::sample::select(&[None, Some('*'), Some('x'), Some(' ')][..]);
    (0..3, 0..1500u32, questions, masks).prop_map(|(kind, busy_ms, question, mask)| Remote {
        has_marks: kind == 0,
        is_alternate: kind == 1,
        busy_ms,
        question,
        mask,
    })
}

fn edits() -> impl Strategy<Value = Vec<Key>> {
    let keys = ['a', 'b', 'c', 'a'].map(Key::Letter).into_iter().chain([
        Key::Backspace,
        Key::Left,
        Key::Right,
    ]);
    prop::collection::vec(prop::sample::select(keys.collect::<Vec<_>>()), 0..40)
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(24), failure_persistence: None, ..Config::default() })]

    /// The person types ahead by any amount, and a secret starts with a letter of the command, or a mask.
    #[test]
    fn no_secret_is_ever_drawn(
        remote in remotes(),
        one_way_ms in 30..400u32,
        rounds in prop::collection::vec(("[sx]{1,6}", 0..2000u32, "[sx*][A-Z]{2,12}", 0..1000u32, 5..250u32), 1..4),
    ) {
        let mut world = World::new(remote, one_way_ms / 5 * 5);
        for (command, before_secret_ms, secret, after_ms, gap_ms) in rounds {
            world.write(&command, gap_ms);
            world.press(Key::Enter);
            world.wait(before_secret_ms);
            world.write(&secret, gap_ms);
            // Ending it before it is asked for would send the next command to the question, and the next secret to the shell.
            while matches!(world.reader, Reader::Busy { .. }) || !world.keys.is_empty() {
                world.wait(5);
            }
            world.press(Key::Enter);
            world.wait(after_ms);
        }
        prop_assert!(!world.drawn.contains(is_secret), "drew {}", world.drawn);
    }

    /// At each moment the row is what it will be once all is echoed: nothing flickers or is late.
    #[test]
    fn at_the_prompt_every_edit_shows_at_once_and_stays(keys in edits(), gap_ms in 5..400u32) {
        let mut near = World::new(shell(true), 0);
        let mut far = World::new(shell(true), 150);
        for key in keys {
            // The shell ignores these, which is not guessed.
            if near.near.after(key, 2).is_none() {
                continue;
            }
            near.press(key);
            near.wait(10);
            far.press(key);
            for _ in 0..=gap_ms / 5 {
                prop_assert_eq!(far.shown(), near.shown());
                far.wait(5);
            }
        }
    }
}

#[test]
fn without_marks_guesses_start_with_the_second_echo_and_end_with_enter() {
    let mut world = World::new(shell(false), 150);
    world.write("ec", 100);
    assert_eq!(world.shown(), "$ |");
    world.write("h", 100);
    assert_eq!(world.shown(), "$ e|");
    world.write("o", 100);
    assert_eq!(world.shown(), "$ echo|");
    world.press(Key::Enter);
    world.write("no", 20);
    assert_eq!(world.shown(), "$ echo|");
}

#[test]
fn a_one_key_answer_does_not_vouch_for_the_secret_after_it() {
    for pause_ms in [310, 3000] {
        let mut world = World::new(shell(false), 150);
        world.write("y", 155);
        world.reader = Reader::Secret(None);
        world.wait(pause_ms);
        world.write("SECRET", 50);
        assert_eq!(world.drawn, "");
    }
}

#[test]
fn guessing_goes_on_after_the_command_line_wraps() {
    let mut world = World::new(shell(true), 150);
    world.write("abc", 60);
    world.start_line("");
    world.write("defghijklmnopqrstuvw", 60);
    assert!(world.shown().ends_with("uvw|"), "{}", world.shown());
}

#[test]
fn a_prompt_is_not_trusted_with_a_line_typed_ahead_of_it() {
    let mut trust = Trust::default();
    let at = |commands| Line {
        prompt: Some(Prompt {
            commands,
            end: None,
        }),
        ..Line::default()
    };
    assert!(trust.holds(&at(0)));
    trust.note_key(Key::Enter);
    assert!(!trust.clone().holds(&at(0)) && trust.clone().holds(&at(1)));
    trust.note_key(Key::Enter);
    assert!(!trust.holds(&at(1)) && !trust.holds(&at(2)));
}

#[test]
fn nothing_is_drawn_over_a_quick_link_or_after_someone_else_has_typed() {
    let mut quick = World::new(shell(true), 10);
    quick.write("ls -l", 5);
    assert_eq!(quick.drawn, "");

    let mut shared = World::new(shell(true), 150);
    shared.predictor.interrupt();
    shared.write("ls", 50);
    assert_eq!(shared.drawn, "");
}

#[test]
fn a_suggestion_is_typed_over_and_goes_when_it_no_longer_fits() {
    let mut line = World::new(shell(true), 0).near;
    for (cell, letter) in line.cells[2..].iter_mut().zip("git log".chars()) {
        *cell = Cell {
            is_faint: true,
            ..Cell::plain(letter)
        };
    }
    let text = |line: &Line| {
        line.cells
            .iter()
            .map(|cell| cell.letter)
            .collect::<String>()
    };
    let fitting = line.after(Key::Letter('g'), 2).unwrap();
    assert_eq!(text(&fitting).trim_end(), "$ git log");
    assert_eq!(
        text(&fitting.after(Key::Letter('o'), 2).unwrap()).trim_end(),
        "$ go"
    );
    assert_eq!(fitting.after(Key::Right, 2), None);
}
