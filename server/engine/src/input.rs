//! Input on its way to a PTY that may not be reading.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use memchr::memmem::rfind;
use protocol::limits::{FRAME_BYTES, INPUT_AGE, QUEUED_INPUT_BYTES};
use protocol::{ApiError, ErrorCode};

pub const INTERRUPT: &[u8] = b"\x03";
pub const PASTE_START: &[u8] = b"\x1b[200~";
pub const PASTE_END: &[u8] = b"\x1b[201~";
/// Replies waiting for a program that asks and never reads. More are dropped.
const REPLY_BYTES: usize = 64 * 1024;
/// Frames closer together than this belong to one paste.
const PASTE_GAP: Duration = Duration::from_millis(500);

/// Why input was refused, in words for the person or agent who sent it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InputError {
    #[error(
        "The program has 8 MiB of input that it has not read, so the rest was not sent. Ctrl+C discards what is waiting."
    )]
    QueueFull,
    #[error("The shell has exited.")]
    Exited,
    #[error("The terminal has not started yet.")]
    NotStarted,
    #[error("The person has paused agents in this terminal, so nothing was sent.")]
    Paused,
    #[error("The terminal is asking for a secret, so nothing was sent. Ask the person to type it.")]
    SecretPrompt,
    #[error(
        "The person has typed part of a line here, and your input would be added to it, so nothing was sent. Ask them to finish or clear it, or open another terminal."
    )]
    UnfinishedLine,
    #[error(
        "The program reads lines of at most 4095 bytes and would cut this short, so nothing was sent. Use shorter lines, or a file."
    )]
    LineTooLong,
}

impl From<InputError> for ApiError {
    fn from(error: InputError) -> Self {
        let code = match error {
            InputError::QueueFull => ErrorCode::OverLimit,
            InputError::LineTooLong => ErrorCode::TooLarge,
            InputError::Exited
            | InputError::NotStarted
            | InputError::Paused
            | InputError::SecretPrompt
            | InputError::UnfinishedLine => ErrorCode::WrongState,
        };
        code.with(error.to_string())
    }
}

/// Follows a byte stream to know whether it is inside a bracketed paste.
#[derive(Clone, Default)]
struct PasteTracker {
    is_open: bool,
    /// Enough to find a marker that is split between two calls.
    tail: Vec<u8>,
}

impl PasteTracker {
    fn follow(&mut self, bytes: &[u8]) {
        let window = [&self.tail, bytes].concat();
        let start = rfind(&window, PASTE_START);
        let end = rfind(&window, PASTE_END);
        if start != end {
            self.is_open = start > end;
        }
        self.tail = window[window.len().saturating_sub(PASTE_START.len() - 1)..].to_vec();
    }
}

/// Remembers that one sender's paste was cut short, so that its later frames are refused too.
/// Accepting them once there is room again would run a paste with a hole in it.
#[derive(Default)]
pub struct Sender {
    last_refused: Option<(Instant, InputError)>,
}

impl Sender {
    /// Why the paste that a frame at this time would belong to was refused.
    pub fn refusal(&self, now: Instant) -> Option<InputError> {
        let (at, error) = self.last_refused?;
        // Only a full frame leaves this one, and on a slow link the next takes seconds.
        let gap = if error == InputError::LineTooLong {
            INPUT_AGE
        } else {
            PASTE_GAP
        };
        (now - at < gap).then_some(error)
    }
}

#[derive(Default)]
pub struct InputQueue {
    /// Go first, because the program is waiting for them.
    replies: VecDeque<u8>,
    typed: VecDeque<u8>,
    /// Goes last, and is kept apart so that a pause can drop it.
    from_agent: VecDeque<u8>,
    accepted: PasteTracker,
    written: PasteTracker,
}

impl InputQueue {
    pub fn is_empty(&self) -> bool {
        self.replies.is_empty() && self.typed.is_empty() && self.from_agent.is_empty()
    }

    pub fn push_reply(&mut self, reply: &[u8]) {
        if self.replies.len() + reply.len() <= REPLY_BYTES {
            self.replies.extend(reply);
        }
    }

    pub fn push(
        &mut self,
        bytes: &[u8],
        from: &mut Sender,
        now: Instant,
    ) -> Result<(), InputError> {
        if bytes == INTERRUPT {
            self.typed = Default::default();
            self.replies = Default::default();
            self.from_agent = Default::default();
            self.accepted = self.written.clone();
            self.close_paste();
        } else if let Some(error) = from.refusal(now) {
            return Err(self.refuse(bytes, from, now, error));
        } else if !self.has_room_for(bytes) {
            return Err(self.refuse(bytes, from, now, InputError::QueueFull));
        }
        from.last_refused = None;
        self.accept(bytes);
        Ok(())
    }

    /// Ends a paste short of this frame.
    pub fn refuse(
        &mut self,
        bytes: &[u8],
        from: &mut Sender,
        now: Instant,
        error: InputError,
    ) -> InputError {
        let may_go_on = match error {
            InputError::QueueFull => !bytes.ends_with(PASTE_END),
            _ => bytes.len() == FRAME_BYTES,
        };
        from.last_refused = may_go_on.then_some((now, error));
        self.close_paste();
        error
    }

    pub fn push_from_agent(&mut self, bytes: &[u8]) -> Result<(), InputError> {
        self.has_room_for(bytes)
            .then(|| self.from_agent.extend(bytes))
            .ok_or(InputError::QueueFull)
    }

    pub fn drop_agent_input(&mut self) {
        self.from_agent = VecDeque::new();
    }

    fn has_room_for(&self, bytes: &[u8]) -> bool {
        self.typed.len() + self.from_agent.len() + bytes.len() <= QUEUED_INPUT_BYTES
    }

    fn accept(&mut self, bytes: &[u8]) {
        self.accepted.follow(bytes);
        self.typed.extend(bytes);
    }

    fn close_paste(&mut self) {
        if self.accepted.is_open {
            self.accept(PASTE_END);
        }
    }

    /// Offers bytes to `write`, which returns how many it took, until it takes none.
    pub fn drain_into(&mut self, mut write: impl FnMut(&[u8]) -> usize) {
        while !self.is_empty() {
            let is_typed = self.replies.is_empty() && !self.typed.is_empty();
            let queues = [&mut self.replies, &mut self.typed, &mut self.from_agent];
            let Some(queue) = queues.into_iter().find(|queue| !queue.is_empty()) else {
                break;
            };
            let front = queue.as_slices().0;
            let count = write(front);
            if count == 0 {
                return;
            }
            if is_typed {
                self.written.follow(&front[..count]);
            }
            queue.drain(..count);
        }
        // Gives back the memory of a large paste.
        self.typed.shrink_to(1024);
        self.from_agent.shrink_to(1024);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn take(queue: &mut InputQueue, limit: usize) -> Vec<u8> {
        let mut taken = Vec::new();
        queue.drain_into(|bytes| {
            let count = bytes.len().min(limit - taken.len()).min(4096);
            taken.extend_from_slice(&bytes[..count]);
            count
        });
        taken
    }

    fn push(queue: &mut InputQueue, bytes: &[u8]) {
        queue
            .push(bytes, &mut Sender::default(), Instant::now())
            .unwrap();
    }

    #[test]
    fn replies_go_ahead_of_typed_input() {
        let mut queue = InputQueue::default();
        push(&mut queue, b"typed");
        queue.push_reply(b"reply ");
        assert_eq!(take(&mut queue, 99), b"reply typed");
    }

    #[test]
    fn an_interrupt_discards_the_queue_and_closes_a_paste_that_the_program_saw_open() {
        let mut queue = InputQueue::default();
        push(&mut queue, b"\x1b[200~one two\x1b[201~");
        take(&mut queue, 3);
        take(&mut queue, 6);
        push(&mut queue, INTERRUPT);
        assert_eq!(take(&mut queue, 99), b"\x1b[201~\x03");
    }

    #[test]
    fn an_interrupt_does_not_close_a_paste_that_the_program_never_saw() {
        let mut queue = InputQueue::default();
        push(&mut queue, b"\x1b[200~one");
        push(&mut queue, INTERRUPT);
        assert_eq!(take(&mut queue, 99), INTERRUPT);
    }

    #[test]
    fn the_rest_of_an_overflowing_paste_is_refused_even_once_there_is_room() {
        let mut queue = InputQueue::default();
        let mut sender = Sender::default();
        let now = Instant::now();
        push(&mut queue, PASTE_START);
        push(
            &mut queue,
            &vec![b'x'; QUEUED_INPUT_BYTES - PASTE_START.len()],
        );
        assert_eq!(
            queue.push(b"more", &mut sender, now),
            Err(InputError::QueueFull)
        );
        assert!(take(&mut queue, usize::MAX).ends_with(b"x\x1b[201~"));

        assert_eq!(
            queue.push(b"the rest", &mut sender, now),
            Err(InputError::QueueFull)
        );
        assert_eq!(queue.push(b"a key", &mut sender, now + PASTE_GAP), Ok(()));
        assert_eq!(take(&mut queue, 99), b"a key");
    }
}
