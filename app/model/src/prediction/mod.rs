//! Guessing a key's echo, for the page to draw until the real one comes.
//!
//! An *epoch* is a stretch of typing that one line editor is known to echo. It opens at the shell's
//! own prompt, or when two keys of it have been echoed, and nothing is drawn outside one. Enter, a
//! control key, someone else's typing, unexpected output and a missing echo each end it.

mod delay;
mod key;
mod line;
#[cfg(test)]
mod tests;
mod trust;

use serde::{Deserialize, Serialize};

use delay::Delay;
pub use key::Key;
pub use line::{Cell, Line, Prompt};
use trust::Trust;

/// Keys that await their echo. With more, all are forgotten.
const MOST_KEYS: usize = 128;
/// A redraw can come in pieces, between which the cursor is anywhere.
const REDRAW_MS: f64 = 80.0;
/// Keys that had no echo may lie before one that has, such as the `cw` before a word in Vim.
const MOST_COMMAND_KEYS: usize = 2;
/// This many keys in a row are no coincidence, whatever came before them.
const CONVINCING_KEYS: usize = 3;

/// When guesses are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Setting {
    Always,
    Never,
    /// Once echoes take long enough to be felt.
    #[default]
    #[serde(other)]
    Automatic,
}

/// What to draw over the cursor's row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overlay {
    pub row: i32,
    pub column: usize,
    /// They cover the real cursor too.
    pub cells: Vec<Cell>,
    pub cursor: usize,
    /// The link has stalled under it.
    pub is_late: bool,
}

#[derive(Clone, Copy)]
struct Typed {
    key: Key,
    at: f64,
}

struct Epoch {
    /// The real line, without the keys that wait.
    line: Line,
    floor: usize,
    /// One echo is not enough: it may be the `y` after which a script reads a password.
    is_proven: bool,
    /// Since when the screen has fitted no guess.
    unsettled_since: Option<f64>,
}

/// One for each connection. Times are milliseconds on any steady clock.
#[derive(Default)]
pub struct Predictor {
    /// Oldest first.
    waiting: Vec<Typed>,
    epoch: Option<Epoch>,
    /// The line at the last key or output.
    seen: Line,
    /// One on which typing began with nothing before it, and which therefore opens no epoch.
    bare_line: Option<Line>,
    trust: Trust,
    delay: Delay,
    /// The server has all that was typed until then.
    delivered_until: f64,
}

impl Predictor {
    /// Whether output, or the passing of time, can change anything.
    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// The server has answered what was sent at `sent`.
    pub fn note_answer(&mut self, sent: f64, now: f64) {
        self.delivered_until = sent;
        self.delay.note_round_trip(now - sent);
    }

    /// Someone else has typed, or the grid has changed.
    pub fn interrupt(&mut self) {
        self.epoch = None;
        self.waiting.clear();
        self.trust = Trust::Lost;
    }

    /// `line` is the screen as the key is sent.
    pub fn typed(&mut self, key: Key, line: &Line, now: f64) {
        self.tick(now);
        if self.waiting.len() == MOST_KEYS {
            self.interrupt();
        }
        let is_trusted = self.trust.holds(line);
        if !self.is_waiting() {
            let earlier = self.epoch.take();
            self.epoch = match earlier.filter(|epoch| epoch.line.agrees_with(line)) {
                Some(epoch) => Some(Epoch::new(line, epoch.floor, epoch.is_proven || is_trusted)),
                None => is_trusted.then(|| Epoch::new(line, line.cursor, true)),
            };
            self.seen.clone_from(line);
        }
        self.trust.note_key(key);
        self.waiting.push(Typed { key, at: now });
    }

    /// `line` is the screen after some output.
    pub fn output(&mut self, line: &Line, now: f64) {
        let before = std::mem::replace(&mut self.seen, line.clone());
        let guesses = self.guesses();
        let Some(epoch) = &mut self.epoch else {
            return self.look_for_echo(&before, now);
        };
        // The first that fits, since a later one may only look like it.
        let Some(echoed) = guesses.iter().position(|guess| guess.agrees_with(line)) else {
            epoch.unsettled_since.get_or_insert(now);
            let last_guessed = guesses.len() - 1;
            // This may be the answer to a key that was not guessed, and those before it.
            if self
                .waiting
                .get(last_guessed)
                .is_some_and(|typed| self.may_be_answered(typed, now))
            {
                self.waiting.drain(..=last_guessed);
                self.epoch = None;
            }
            return;
        };
        *epoch = Epoch::new(line, epoch.floor, epoch.is_proven || echoed > 0);
        self.note_echoed(echoed, now);
    }

    /// Gives up on what has taken too long.
    pub fn tick(&mut self, now: f64) {
        let unsettled_since = self.epoch.as_ref().and_then(|epoch| epoch.unsettled_since);
        let overdue = self
            .waiting
            .iter()
            .take_while(|typed| self.is_overdue(typed, now))
            .count();
        self.waiting.drain(..overdue);
        if overdue > 0 || unsettled_since.is_some_and(|since| now - since >= REDRAW_MS) {
            self.epoch = None;
        }
    }

    /// `None` if the screen already shows all that can be guessed.
    pub fn overlay(&self, setting: Setting, now: f64) -> Option<Overlay> {
        if setting == Setting::Never || setting == Setting::Automatic && !self.delay.is_felt {
            return None;
        }
        let real = &self.epoch.as_ref().filter(|epoch| epoch.is_proven)?.line;
        let guess = self.guesses().pop().filter(|guess| guess != real)?;
        let changed =
            (0..real.cells.len()).filter(|column| real.cells[*column] != guess.cells[*column]);
        let columns = changed.chain([real.cursor, guess.cursor]);
        let first = columns.clone().min()?;
        Some(Overlay {
            row: real.row,
            column: first,
            cells: guess.cells.get(first..=columns.max()?)?.into(),
            cursor: guess.cursor,
            is_late: now - self.waiting.first()?.at > self.delay.patience(),
        })
    }

    /// The epoch's line, and then that after each key, for as long as it can be guessed.
    fn guesses(&self) -> Vec<Line> {
        let Some(epoch) = &self.epoch else {
            return Vec::new();
        };
        // While the screen is in doubt, what was drawn stays, and nothing joins it.
        let is_in_time =
            |typed: &&Typed| epoch.unsettled_since.is_none_or(|since| typed.at <= since);
        let mut keys = self.waiting.iter().take_while(is_in_time);
        let next = |line: &Line| line.after(keys.next()?.key, epoch.floor);
        std::iter::successors(Some(epoch.line.clone()), next).collect()
    }

    /// Opens an epoch if the output is the echo of keys that wait.
    fn look_for_echo(&mut self, before: &Line, now: f64) {
        if !self.seen.agrees_with(before) {
            self.drop_answered_controls(now);
        }
        let Some(written) = self.seen.advance_since(before) else {
            return;
        };
        // Each place among the keys at which the echo could end, and how many letters fit there.
        let fit = |end: usize| {
            let run = self.letters_before(end);
            let fits = |count: &usize| self.seen.ends_with(&run[run.len() - count..]);
            Some((end, (written..=run.len()).rfind(fits)?))
        };
        let places: Vec<_> = (1..=self.waiting.len()).filter_map(fit).collect();
        let is_bare = !self.trust.is_editing(&self.seen)
            && (before.is_bare_from(before.cursor) || self.is_still_bare(before));
        if !places.is_empty() {
            self.bare_line = is_bare.then(|| self.seen.clone());
        }
        let is_likely = |(end, shown): &&(usize, usize)| {
            let skipped = &self.waiting[..end - shown];
            let are_commands = self.seen.is_alternate
                && skipped.len() <= MOST_COMMAND_KEYS
                && skipped.iter().all(|typed| typed.key.letter().is_some());
            (skipped.is_empty() || are_commands || *shown >= CONVINCING_KEYS)
                && self.may_be_answered(&self.waiting[end - 1], now)
        };
        let Some(&(end, shown)) = places.iter().find(is_likely) else {
            return;
        };
        let floor = self.seen.cursor - shown;
        // The echo of one key must not vouch for a secret that has the same letter.
        let is_certain = places.len() == 1 && !is_bare && self.seen.has_written_since(before);
        self.epoch = is_certain.then(|| Epoch::new(&self.seen, floor, shown > 1));
        self.note_echoed(end, now);
    }

    fn is_still_bare(&self, line: &Line) -> bool {
        let first = |line: &Line| {
            line.cells
                .iter()
                .map(|cell| cell.letter)
                .find(|letter| *letter != ' ')
        };
        self.bare_line
            .as_ref()
            .is_some_and(|bare| bare.row == line.row && first(bare) == first(line))
    }

    /// The letters that lead up to a place among the keys that wait.
    fn letters_before(&self, end: usize) -> Vec<char> {
        let newest_first = self.waiting[..end].iter().rev();
        let mut letters: Vec<_> = newest_first.map_while(|typed| typed.key.letter()).collect();
        letters.reverse();
        letters
    }

    /// Keys at the head that have no echo to look for: this output is all that they get.
    fn drop_answered_controls(&mut self, now: f64) {
        let is_answered =
            |typed: &&Typed| typed.key.letter().is_none() && self.may_be_answered(typed, now);
        let count = self.waiting.iter().take_while(is_answered).count();
        self.waiting.drain(..count);
    }

    fn note_echoed(&mut self, count: usize, now: f64) {
        if let Some(last) = self.waiting.drain(..count).next_back() {
            self.delay.note_echo(now - last.at);
        }
        let is_plain = |typed: &Typed| !matches!(typed.key, Key::Enter | Key::Other);
        if count > 0 && self.epoch.is_some() && self.waiting.iter().all(is_plain) {
            self.trust.note_echo(&self.seen);
        }
    }

    /// No answer comes much sooner than usual.
    fn may_be_answered(&self, typed: &Typed, now: f64) -> bool {
        now - typed.at >= self.delay.usual() / 2.0
    }

    /// Over a link that has stalled, a key is not yet unanswered.
    fn is_overdue(&self, typed: &Typed, now: f64) -> bool {
        typed.at <= self.delivered_until && now - typed.at > self.delay.patience()
    }
}

impl Epoch {
    fn new(line: &Line, floor: usize, is_proven: bool) -> Self {
        Self {
            line: line.clone(),
            floor: line.prompt.and_then(|prompt| prompt.end).unwrap_or(floor),
            is_proven,
            unsettled_since: None,
        }
    }
}
