//! How long an echo takes.

/// The least of this many measurements counts, so that one slow redraw turns nothing on.
const SAMPLES: usize = 4;
const FELT_MS: f64 = 50.0;
const NO_LONGER_FELT_MS: f64 = 30.0;
/// For a busy program, on top of two round trips.
const SLACK_MS: f64 = 300.0;

/// Follows the link to the server, and the echoes, which take longer if `ssh` carries them further.
#[derive(Clone, Debug, Default)]
pub struct Delay {
    link: Option<[f64; SAMPLES]>,
    echoes: [f64; SAMPLES],
    pub is_felt: bool,
}

fn add(samples: &mut [f64; SAMPLES], sample: f64) {
    samples.rotate_right(1);
    samples[0] = sample;
}

impl Delay {
    pub fn note_round_trip(&mut self, milliseconds: f64) {
        add(
            self.link.get_or_insert([milliseconds; SAMPLES]),
            milliseconds,
        );
        self.judge();
    }

    pub fn note_echo(&mut self, milliseconds: f64) {
        add(&mut self.echoes, milliseconds);
        self.judge();
    }

    pub fn usual(&self) -> f64 {
        let least = |samples: [f64; SAMPLES]| samples.into_iter().fold(f64::MAX, f64::min);
        least(self.link.unwrap_or_default()).max(least(self.echoes))
    }

    /// A key that has had no echo in this long will have none.
    pub fn patience(&self) -> f64 {
        2.0 * self.usual() + SLACK_MS
    }

    fn judge(&mut self) {
        self.is_felt = self.usual()
            > if self.is_felt {
                NO_LONGER_FELT_MS
            } else {
                FELT_MS
            };
    }
}
