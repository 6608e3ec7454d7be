//! One connection to a terminal, as a stream of the link.

use std::sync::Arc;

use bytes::Bytes;
use engine::Hello;
use protocol::limits::FRAME_BYTES;
use protocol::{ApiError, Frame, FrameKind};
use tokio::runtime::Handle;
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::terminal::check;
use super::{ANSWER_TIME, NoAnswer, Terminal, tamed};
use crate::link::{Broken, Part, Receiver, Request, Sender, Sight, Stream, Wish};

/// A frame with its header, or a summary as JSON makes the most of it.
const PART_BYTES: usize = 2 * FRAME_BYTES;

/// Holds a seat until it is dropped. Sending and receiving may run side by side.
pub struct Viewer {
    terminal: Terminal,
    sender: Mutex<Sender>,
    receiver: Arc<Mutex<Receiver>>,
}

/// What comes to a viewer.
pub enum Seen {
    /// A valid [`Frame`], encoded.
    Frame(FrameKind, Bytes),
    Sight(Sight),
}

impl Terminal {
    /// Does not wait for the host, whose first word says whether there was a seat.
    pub async fn attach(&self, hello: Hello) -> Result<Viewer, NoAnswer> {
        let request = Request::View(self.id.clone(), hello);
        let Stream { sender, receiver } = self.client.open(&request, PART_BYTES).await?;
        Ok(Viewer {
            terminal: self.clone(),
            sender: sender.into(),
            receiver: Arc::new(receiver.into()),
        })
    }
}

impl Viewer {
    /// Waits for the next thing to pass on. A summary goes to the terminal's mirror instead.
    pub async fn next(&self) -> Result<Seen, NoAnswer> {
        let client = &self.terminal.client;
        let mut receiver = self.receiver.lock().await;
        let mut has_summary = false;
        loop {
            match client.judge(receiver.part().await)? {
                Part::Message(Sight::Summary(summary)) => {
                    // One at a time, so that they come no faster than the viewer takes the rest.
                    let is_second = std::mem::replace(&mut has_summary, true);
                    client.judge(if is_second {
                        Err(Broken::Rubbish)
                    } else {
                        check(&summary)
                    })?;
                    self.terminal.mirror.update(*summary);
                }
                Part::Message(Sight::InputRefused(refusal)) => {
                    return Ok(Seen::Sight(Sight::InputRefused(tamed(refusal))));
                }
                Part::Message(sight) => return Ok(Seen::Sight(sight)),
                Part::Bytes(bytes) | Part::ErrorBytes(bytes) => {
                    let frame = client.judge(Frame::decode(&bytes).ok_or(Broken::Rubbish))?;
                    return Ok(Seen::Frame(frame.kind, bytes));
                }
            }
        }
    }

    /// Types at the program. A refusal, or the loss of the link, comes through [`Self::next`].
    pub async fn input(&self, bytes: &[u8]) {
        let _ = self.sender.lock().await.bytes(bytes).await;
    }

    /// As [`Self::wish`], for one that an older host may not know.
    pub async fn try_wish(&self, wish: Wish) -> Result<(), ApiError> {
        self.terminal.client.require_version(wish.version())?;
        self.wish(wish).await;
        Ok(())
    }

    /// In order with input.
    pub async fn wish(&self, wish: Wish) {
        let _ = self.sender.lock().await.message(&wish).await;
    }
}

impl Drop for Viewer {
    /// Letting go of both halves would cancel the stream, and with it the last keys on their way.
    fn drop(&mut self) {
        let receiver = self.receiver.clone();
        let outlast = async move { while receiver.lock().await.part::<Sight>().await.is_ok() {} };
        if let Ok(runtime) = Handle::try_current() {
            runtime.spawn(timeout(ANSWER_TIME, outlast));
        }
    }
}
