//! Where keys go: to the terminal that the person chose, at once, or nowhere.

use protocol::keys::{ends_with_enter, is_interrupt};
use protocol::{Inspection, TerminalId};

/// Keys wait this long, and no longer, for a terminal that is opening.
pub const HOLD_MS: f64 = 3_000.0;
const HELD_BYTES: usize = 4096;
/// Someone who typed this recently is still typing.
const TYPING_MS: f64 = 2_000.0;
/// Keys this soon after one that was dropped belong to the same command.
const TAIL_MS: f64 = 1_000.0;

fn ends_line(keys: &[u8]) -> bool {
    ends_with_enter(keys) || is_interrupt(keys) || keys.ends_with(b"\x03")
}

/// Some keys went nowhere, and the person must be told.
#[derive(Debug, PartialEq, Eq)]
pub struct Dropped;

/// Keys for a terminal that cannot take them yet. Once any are dropped so are the rest, since the
/// end of a command is another command.
#[derive(Debug, Default)]
pub struct HeldKeys {
    bytes: Vec<u8>,
    since: Option<f64>,
    is_spoiled: bool,
    /// When the last key came, unless it ended a line.
    mid_line_at: Option<f64>,
}

impl HeldKeys {
    /// Keeps keys for later. Fails past 4 KiB, or [`HOLD_MS`] after the first, and drops them all.
    pub fn hold(&mut self, bytes: &[u8], now: f64) -> Result<(), Dropped> {
        if self.since.is_none() {
            *self = Self {
                since: Some(now),
                ..Self::default()
            };
        }
        self.mid_line_at = (!ends_line(bytes)).then_some(now);
        self.bytes.extend_from_slice(bytes);
        self.is_spoiled |= self.bytes.len() > HELD_BYTES;
        self.expire(now)
    }

    /// Drops the keys once [`HOLD_MS`] has passed. Fails only on the call that drops some.
    pub fn expire(&mut self, now: f64) -> Result<(), Dropped> {
        self.is_spoiled |= self.since.is_some_and(|since| now - since >= HOLD_MS);
        match self.is_spoiled && !self.bytes.is_empty() {
            true => {
                self.bytes = Vec::new();
                Err(Dropped)
            }
            false => Ok(()),
        }
    }

    /// For a terminal that is now there.
    pub fn release(&mut self, now: f64) -> Result<Vec<u8>, Dropped> {
        let _ = self.expire(now);
        self.since = None;
        if self.is_spoiled {
            Err(Dropped)
        } else {
            Ok(std::mem::take(self).bytes)
        }
    }

    /// For each key after the release. The rest of a line whose start was dropped is dropped too.
    pub fn check_tail(&mut self, bytes: &[u8], now: f64) -> Result<(), Dropped> {
        if self.is_spoiled && self.mid_line_at.is_some_and(|at| now - at < TAIL_MS) {
            self.mid_line_at = (!ends_line(bytes)).then_some(now);
            return Err(Dropped);
        }
        self.is_spoiled = false;
        Ok(())
    }

    /// For a terminal that is not coming.
    pub fn discard(self) -> Result<(), Dropped> {
        self.since.map_or(Ok(()), |_| Err(Dropped))
    }
}

/// Names one request for a new terminal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Opening(u32);

struct Awaited {
    /// Known once the server has answered.
    terminal_id: Option<TerminalId>,
    keys: HeldKeys,
}

/// From asking for a new terminal until it has the focus, keys are for it and not for the old one.
#[derive(Default)]
pub struct Keyboard {
    latest: Opening,
    awaited: Option<Awaited>,
    last_key_at: Option<f64>,
    is_mid_line: bool,
}

impl Keyboard {
    /// Whether keys are being held for a new terminal.
    pub fn is_awaiting(&self) -> bool {
        self.awaited.is_some()
    }

    /// Whether this request is still the one that keys are held for.
    pub fn awaits(&self, opening: Opening) -> bool {
        self.is_awaiting() && self.latest == opening
    }

    /// Call [`Self::stop_waiting`] first.
    pub fn await_new(&mut self) -> Opening {
        self.latest.0 = self.latest.0.wrapping_add(1);
        self.awaited = Some(Awaited {
            terminal_id: None,
            keys: HeldKeys::default(),
        });
        self.latest
    }

    /// The person has chosen something else, or the terminal is not coming.
    pub fn stop_waiting(&mut self) -> Result<(), Dropped> {
        self.awaited
            .take()
            .map_or(Ok(()), |awaited| awaited.keys.discard())
    }

    /// Returns whether the person is still waiting for it, so that it may take the focus.
    pub fn note_created(&mut self, opening: Opening, terminal_id: &TerminalId) -> bool {
        let awaited = self.awaited.as_mut().filter(|_| self.latest == opening);
        awaited
            .map(|awaited| awaited.terminal_id = Some(terminal_id.clone()))
            .is_some()
    }

    /// Whether the server has named this terminal as the one that is awaited.
    pub fn is_for(&self, terminal_id: &TerminalId) -> bool {
        self.awaited
            .as_ref()
            .is_some_and(|awaited| awaited.terminal_id.as_ref() == Some(terminal_id))
    }

    /// Ends the wait, if it was for this terminal.
    pub fn hand_over(&mut self, terminal_id: &TerminalId) -> Option<HeldKeys> {
        let is_awaited = self.is_for(terminal_id);
        self.awaited
            .take_if(|_| is_awaited)
            .map(|awaited| awaited.keys)
    }

    /// Where keys are held, unless they are for the pane that they were typed in.
    pub fn held(&mut self) -> Option<&mut HeldKeys> {
        self.awaited.as_mut().map(|awaited| &mut awaited.keys)
    }

    /// Records when the person last typed, and whether that ended a line.
    pub fn note_keys(&mut self, bytes: &[u8], now: f64) {
        self.last_key_at = Some(now);
        self.is_mid_line = !ends_line(bytes);
    }

    /// Whether [`Self::note_keys`] has noted any later than `time`.
    pub fn has_typed_since(&self, time: f64) -> bool {
        self.last_key_at.is_some_and(|at| at > time)
    }

    /// By the keys alone, for a terminal that can no longer be asked.
    pub fn is_mid_line(&self) -> bool {
        self.is_mid_line
    }

    /// Whether moving the focus unasked from this terminal could send keys to the wrong place.
    /// With no inspection to go by, it could.
    pub fn is_in_use(&self, focused: Option<&Inspection>, now: f64) -> bool {
        let wants_keys =
            |seen: &Inspection| seen.busy || seen.asks_secret || seen.has_unfinished_line;
        self.has_typed_since(now - TYPING_MS) || focused.is_none_or(wants_keys)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_reach_a_new_terminal_that_comes_in_time() {
        let mut keyboard = Keyboard::default();
        let opening = keyboard.await_new();
        keyboard.held().unwrap().hold(b"ls", 0.0).unwrap();
        assert!(
            keyboard.note_created(opening, &"new".into())
                && keyboard.hand_over(&"old".into()).is_none()
        );
        assert_eq!(
            keyboard.hand_over(&"new".into()).unwrap().release(2999.0),
            Ok(b"ls".into())
        );
        assert!(keyboard.held().is_none());
    }

    #[test]
    fn the_end_of_a_command_never_runs_without_its_start() {
        let mut keys = HeldKeys::default();
        keys.hold(b"echo ", 0.0).unwrap();
        assert_eq!(keys.hold(b"re", HOLD_MS), Err(Dropped));
        assert_eq!(keys.release(HOLD_MS), Err(Dropped));
        assert_eq!(keys.check_tail(b"boot\r", HOLD_MS + 500.0), Err(Dropped));
        assert_eq!(keys.check_tail(b"ls", HOLD_MS + 600.0), Ok(()));

        let mut keys = HeldKeys::default();
        assert_eq!(keys.hold(&[b'x'; HELD_BYTES + 1], 0.0), Err(Dropped));
        assert_eq!(keys.hold(b"\r", 0.0), Err(Dropped));
    }

    #[test]
    fn a_terminal_that_the_person_stopped_waiting_for_takes_nothing() {
        let mut keyboard = Keyboard::default();
        let first = keyboard.await_new();
        keyboard.held().unwrap().hold(b"x", 0.0).unwrap();
        assert_eq!(keyboard.stop_waiting(), Err(Dropped));
        let second = keyboard.await_new();
        assert!(
            !keyboard.note_created(first, &"a".into())
                && keyboard.note_created(second, &"b".into())
        );
        assert_eq!(keyboard.stop_waiting(), Ok(()));
    }

    #[test]
    fn only_a_quiet_prompt_is_not_in_use() {
        let mut keyboard = Keyboard::default();
        let idle = Inspection::default();
        keyboard.note_keys(b"\r", 0.0);
        assert!(
            keyboard.is_in_use(Some(&idle), 1000.0) && !keyboard.is_in_use(Some(&idle), 9000.0)
        );
        assert!(keyboard.is_in_use(
            Some(&Inspection {
                asks_secret: true,
                ..idle
            }),
            9000.0
        ));
        assert!(keyboard.is_in_use(None, 9000.0));
    }
}
