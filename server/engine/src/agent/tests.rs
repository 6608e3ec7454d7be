//! The agent's view, without a PTY.

use std::time::Instant;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use protocol::GridSize;
use protocol::agent::Text;

use super::watch::Watch;
use super::{AgentView, read};
use crate::output::Output;

struct Fixture {
    output: Output,
    view: AgentView,
}

impl Fixture {
    fn new() -> Self {
        Self {
            output: Output::new(GridSize::clamped(40, 6), 0),
            view: AgentView::starting_at(0),
        }
    }

    fn print(&mut self, text: &str) {
        self.output.append(text.as_bytes());
        self.view.observe(text.as_bytes(), Instant::now());
    }

    fn page(&self, after: u64, max_bytes: usize) -> Text {
        read::page(
            &self.view.excerpt(&self.output, after),
            self.output.screen.size(),
            max_bytes,
        )
    }

    fn watch(&self, after: u64) -> Watch {
        let mut watch = Watch::new(after.min(self.view.end()), self.output.screen.size());
        watch.step(&self.view.excerpt(&self.output, after));
        watch
    }

    /// Every way in which an agent learns of output.
    fn all_that_shows(&self, after: u64) -> String {
        let tail = read::tail(
            &self.view.excerpt(&self.output, 0),
            self.output.screen.size(),
            4096,
        );
        let display = self.view.display(&self.output);
        let activity = self.view.activity();
        format!(
            "{:?} {tail:?} {} {display:?} {activity:?}",
            self.page(after, 4096),
            self.watch(after).whole_text()
        )
    }
}

#[derive(Clone, Debug)]
enum Step {
    /// `%` stands for a letter that tells paused output from shared.
    Print(&'static str),
    Pause,
    Resume,
    Resize(i64, i64),
    Read(u64),
}

fn step() -> impl Strategy<Value = Step> {
    let prints = vec![
        "%%%",
        "%\r\n",
        "%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%",
        "\x1b]2;%",
        "\x1b]133;C;cmdline_url=%",
        "\x1b]7;file:///%",
        "\x1b]133;D;3\x07",
        "\x07",
        "\x1b[?1049h",
        "\x1b[?1049l",
        "\x1b[9b",
        "\x1b[",
        "\x1b[H",
        "\n\n\n\n",
        "\x1b7",
        "\x1b8",
    ];
    prop_oneof![
        6 => proptest::sample::select(prints).prop_map(Step::Print),
        1 => Just(Step::Pause),
        2 => Just(Step::Resume),
        1 => (2..60_i64, 2..12_i64).prop_map(|(cols, rows)| Step::Resize(cols, rows)),
        2 => (0..300_u64).prop_map(Step::Read),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_paused_byte_ever_shows(steps in proptest::collection::vec(step(), 1..60)) {
        let mut fixture = Fixture::new();
        let mut shared_bytes = 0;
        for step in steps.into_iter().chain([Step::Resume, Step::Read(0)]) {
            match step {
                Step::Print(text) if fixture.view.is_paused() => fixture.print(&text.replace('%', "Ж")),
                Step::Print(text) => {
                    fixture.print(&text.replace('%', "s"));
                    shared_bytes += text.len() as u64;
                }
                Step::Pause => fixture.view.pause(&fixture.output),
                Step::Resume => fixture.view.resume(&fixture.output),
                Step::Resize(cols, rows) => {
                    fixture.output.resize(GridSize::clamped(cols, rows), true);
                    fixture.view.change_screen(|screen| _ = screen.resize_keeping_text(GridSize::clamped(cols, rows), true));
                }
                Step::Read(after) => prop_assert!(!fixture.all_that_shows(after).contains('Ж')),
            }
            prop_assert_eq!(fixture.view.end(), shared_bytes);
        }
    }

    #[test]
    fn pages_add_up_to_the_whole_text(max_bytes in 70..3000_usize, lines in 1..200_usize) {
        let mut fixture = Fixture::new();
        let line = |number: usize| format!("{number} é{}", "x".repeat(number % 50));
        (0..lines).for_each(|number| fixture.print(&format!("\x1b[3{}m{}\x1b[m\r\n", number % 8, line(number))));
        let mut text = String::new();
        let mut page = Text { truncated: true, ..Text::default() };
        while page.truncated {
            page = fixture.page(page.sequence, max_bytes);
            prop_assert!(page.output.len() <= max_bytes && !page.gap);
            text += &page.output;
        }
        prop_assert_eq!(text, (0..lines).map(|number| line(number) + "\n").collect::<String>());
    }
}

#[test]
fn a_read_across_a_pause_has_both_sides_and_a_gap() {
    let mut fixture = Fixture::new();
    fixture.print("before");
    fixture.view.pause(&fixture.output);
    fixture.print("hidden");
    fixture.view.resume(&fixture.output);
    fixture.print("after");
    let page = fixture.page(0, 99);
    assert_eq!(
        (&*page.output, page.sequence, page.gap),
        ("before\nafter", 11, true)
    );
    assert!(!fixture.page(7, 99).gap);
}

#[test]
fn a_progress_bar_is_one_line_and_evicted_output_is_a_gap() {
    let mut fixture = Fixture::new();
    (0..=300_000).for_each(|count| fixture.print(&format!("\r{count:>9}")));
    let page = fixture.page(0, 16 * 1024);
    assert!(page.gap && page.output.lines().count() == 1);
}

#[test]
fn a_watch_gives_one_commands_own_output_and_its_exit_code() {
    let mut fixture = Fixture::new();
    fixture.print("$ make\r\n\x1b]133;C\x07Exit code 7\r\n\x1b]133;D;2\x1b\\$ ");
    let watch = fixture.watch(0);
    assert_eq!(
        (watch.finished, &*watch.text().output),
        (Some(Some(2)), "Exit code 7\n")
    );
    assert_eq!(fixture.watch(watch.sequence).finished, None);
}

#[test]
fn what_a_program_erases_after_a_resume_is_erased_for_the_agent_too() {
    let mut fixture = Fixture::new();
    fixture.view.pause(&fixture.output);
    fixture.print("\r\n\r\n$ ");
    fixture.view.resume(&fixture.output);
    // A suggestion that wraps only because of the prompt, and a line editor's way back over it.
    fixture.print(&format!("e{}\x1b[A\x1b[2C\x1b[Jcho", "Ж".repeat(38)));
    assert!(!fixture.all_that_shows(0).contains('Ж'));
    assert_eq!(fixture.page(0, 99).output, "echo");
    assert_eq!(fixture.view.display(&fixture.output).lines[2], "  echo");
}
