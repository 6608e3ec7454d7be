//! Delivery over a simulated link, on a simulated clock.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use protocol::{Frame, FrameKind, GridSize, ServerMessage};
use screen::Screen;

use super::{Delivery, Outgoing};
use crate::output::Output;

const TICK: Duration = Duration::from_millis(1);

/// A terminal and one viewer, whose emulator is a second `Screen`.
struct Simulation {
    now: Instant,
    output: Output,
    delivery: Delivery,
    bytes_per_second: f64,
    one_way: Duration,
    link_is_free: Instant,
    arriving: VecDeque<(Instant, Outgoing)>,
    acks: VecDeque<(Instant, u64)>,
    is_stalled: bool,
    viewer: Screen,
    frames: u64,
    snapshots: usize,
    received: Vec<u8>,
    has_exited: bool,
    lines_printed: usize,
    /// The parts of a backfill so far, and the output since its cut.
    backfill: Option<(Vec<u8>, Vec<u8>)>,
    knows_it_is_short: bool,
}

impl Simulation {
    fn new(bytes_per_second: f64, round_trip_ms: u64) -> Self {
        let now = Instant::now();
        let size = GridSize::default();
        let output = Output::new(size, 0);
        Self {
            now,
            delivery: Delivery::new(&output, None, false),
            output,
            bytes_per_second,
            one_way: Duration::from_millis(round_trip_ms) / 2,
            link_is_free: now,
            arriving: VecDeque::new(),
            acks: VecDeque::new(),
            is_stalled: false,
            viewer: Screen::new(size),
            frames: 0,
            snapshots: 0,
            received: Vec::new(),
            has_exited: false,
            lines_printed: 0,
            backfill: None,
            knows_it_is_short: false,
        }
    }

    fn with_backfill(self) -> Self {
        Self {
            delivery: Delivery::new(&self.output, None, true),
            ..self
        }
    }

    fn play(&mut self, frame: Frame<'_>) {
        match frame.kind {
            FrameKind::BackfillPart | FrameKind::BackfillEnd => {
                self.backfill.get_or_insert_default().0.extend(frame.bytes);
            }
            FrameKind::Output => self
                .backfill
                .iter_mut()
                .for_each(|(_, since)| since.extend(frame.bytes)),
            FrameKind::SnapshotPart | FrameKind::SnapshotEnd => self.backfill = None,
        }
        let bytes = match frame.kind {
            FrameKind::BackfillPart => Vec::new(),
            FrameKind::BackfillEnd => <[_; 2]>::from(self.backfill.take().unwrap()).concat(),
            _ => frame.bytes.into(),
        };
        self.viewer.feed(&bytes).for_each(drop);
    }

    /// Prints lines of 64 bytes.
    fn print_lines(&mut self, count: usize) {
        for _ in 0..count {
            self.lines_printed += 1;
            self.output
                .append(format!("{:->62}\r\n", self.lines_printed).as_bytes());
        }
    }

    fn run(&mut self, milliseconds: usize, lines_per_tick: usize) {
        for _ in 0..milliseconds {
            self.print_lines(lines_per_tick);
            self.tick();
        }
    }

    fn tick(&mut self) {
        self.now += TICK;
        while let Some((_, frames)) = self.acks.pop_front_if(|(at, _)| *at <= self.now) {
            assert!(self.delivery.ack(frames, self.now));
        }
        while let Ok(outgoing) = self.delivery.next(&self.output, self.now) {
            let bytes = if let Outgoing::Frame(frame) = &outgoing {
                frame.len()
            } else {
                0
            };
            let sending = Duration::from_secs_f64(bytes as f64 / self.bytes_per_second);
            self.link_is_free = self.link_is_free.max(self.now) + sending;
            self.arriving
                .push_back((self.link_is_free + self.one_way, outgoing));
        }
        let now = self.now;
        let is_stalled = self.is_stalled;
        while let Some((_, outgoing)) = self
            .arriving
            .pop_front_if(|(at, _)| *at <= now && !is_stalled)
        {
            self.receive(outgoing);
        }
    }

    fn receive(&mut self, outgoing: Outgoing) {
        match outgoing {
            Outgoing::Frame(frame) => {
                assert!(!self.has_exited, "a frame came after the exit");
                let frame = Frame::decode(&frame).unwrap();
                self.play(frame);
                self.snapshots += usize::from(frame.kind == FrameKind::SnapshotEnd);
                if frame.kind == FrameKind::Output {
                    self.received.extend_from_slice(frame.bytes);
                }
                self.frames += 1;
                self.acks.push_back((self.now + self.one_way, self.frames));
            }
            Outgoing::Message(ServerMessage::Layout(size)) => {
                self.backfill = None;
                self.viewer.resize(size);
            }
            Outgoing::Message(ServerMessage::Scrollback { complete }) => {
                self.knows_it_is_short = !complete
            }
            Outgoing::Message(_) => self.has_exited = true,
        }
    }

    fn milliseconds_until_screen_is_right(&mut self) -> usize {
        let is_right = |this: &mut Self| {
            this.tick();
            this.viewer.lines() == this.output.screen.lines()
        };
        (1..30_000)
            .find(|_| is_right(self))
            .expect("the screen never became right")
    }

    fn assert_identical(&self) {
        let [viewer, server] = [&self.viewer, &self.output.screen].map(|s| s.snapshot(usize::MAX));
        assert!(
            viewer.bytes == server.bytes,
            "the viewer differs from the server"
        );
    }
}

#[test]
fn a_viewer_that_keeps_up_gets_every_byte() {
    let mut simulation = Simulation::new(5e6, 20);
    simulation.run(50, 0);
    simulation.run(2000, 20);
    simulation.print_lines(10_000);
    simulation.run(1000, 0);
    assert_eq!(simulation.snapshots, 1);
    assert_eq!(
        simulation.received.len() as u64,
        simulation.output.log.end()
    );
    simulation.assert_identical();
}

#[test]
fn an_echo_is_sent_at_once_even_straight_after_a_burst() {
    let mut simulation = Simulation::new(1e9, 0);
    simulation.run(50, 0);
    simulation.run(1, 100);
    simulation.delivery.expect_echo(false);
    simulation.output.append(b"x");
    assert!(
        simulation
            .delivery
            .next(&simulation.output, simulation.now)
            .is_ok()
    );
}

#[test]
fn a_slow_link_shows_the_end_of_a_flood_within_a_second_and_then_gets_scrollback() {
    for lines_per_tick in [3, 100] {
        let mut simulation = Simulation::new(100e3, 100);
        simulation.run(3000, lines_per_tick);
        assert!(simulation.milliseconds_until_screen_is_right() < 700);
        simulation.run(4000, 0);
        let restored = simulation.viewer.snapshot(usize::MAX).bytes.len();
        assert!(
            (50_000..200_000).contains(&restored),
            "{restored} bytes of scrollback"
        );
    }
}

#[test]
fn a_stalled_viewer_holds_one_window_and_ends_up_identical() {
    let mut simulation = Simulation::new(50e6, 2);
    simulation.is_stalled = true;
    simulation.run(5000, 10);
    assert!(simulation.arriving.len() <= 256);
    simulation.is_stalled = false;
    simulation.output.exit_code = Some(0);
    simulation.run(2000, 0);
    assert!(simulation.has_exited);
    simulation.assert_identical();
}

#[test]
fn a_joiner_on_a_slow_link_does_not_wait_for_all_of_the_scrollback() {
    let mut simulation = Simulation::new(100e3, 100);
    simulation.print_lines(20_000);
    assert!(simulation.milliseconds_until_screen_is_right() < 1500);
}

#[test]
fn resizes_reach_a_lagging_viewer_between_the_right_bytes() {
    let mut simulation = Simulation::new(1e6, 50);
    simulation.run(100, 0);
    for cols in [40, 100, 23] {
        simulation.print_lines(300);
        simulation.output.append(b"\x1b[99C|\r\n");
        simulation.output.resize(GridSize::clamped(cols, 30), true);
    }
    simulation.run(1000, 0);
    assert_eq!(simulation.snapshots, 1);
    simulation.assert_identical();
}

#[test]
fn huge_repeat_counts_never_reach_a_viewer() {
    let mut simulation = Simulation::new(1e6, 2);
    simulation.run(50, 1);
    simulation.output.append(b"\x1b[2147483647L");
    simulation.run(1000, 0);
    assert!(!simulation.received.ends_with(b"L"));
    simulation.assert_identical();
}

#[test]
fn resuming_needs_the_log_and_an_unchanged_grid() {
    let mut simulation = Simulation::new(1e6, 2);
    simulation.print_lines(2);
    assert!(simulation.output.can_resume(0) && !simulation.output.can_resume(129));
    simulation.output.resize(GridSize::clamped(50, 10), true);
    simulation.print_lines(1);
    assert!(!simulation.output.can_resume(128) && simulation.output.can_resume(129));
    simulation.print_lines(40_000);
    assert!(!simulation.output.can_resume(129));
}

#[test]
fn backfill_brings_all_of_the_scrollback_and_never_holds_an_echo_up_for_long() {
    let mut simulation = Simulation::new(100e3, 100).with_backfill();
    simulation.run(1000, 20);
    simulation.run(1000, 0);
    assert!(simulation.knows_it_is_short);
    let mut keys = 0;
    while simulation.knows_it_is_short {
        simulation.output.append(b"k\r\n$ \x1b[3");
        simulation.run(1, 0);
        simulation
            .output
            .append(format!("1m{keys}\x1b[m").as_bytes());
        assert!(simulation.milliseconds_until_screen_is_right() < 600);
        keys += 1;
    }
    assert!(keys > 10);
    simulation.assert_identical();
}

#[test]
fn a_backfill_starts_again_after_a_resize_or_a_second_flood() {
    let mut simulation = Simulation::new(250e3, 40).with_backfill();
    simulation.print_lines(9000);
    simulation.run(1000, 0);
    assert!(simulation.backfill.is_some());
    simulation.output.resize(GridSize::clamped(100, 30), true);
    simulation.run(1000, 0);
    simulation.run(1000, 20);
    simulation.output.exit_code = Some(0);
    simulation.run(6000, 0);
    assert!(simulation.has_exited && !simulation.knows_it_is_short);
    simulation.assert_identical();
}
