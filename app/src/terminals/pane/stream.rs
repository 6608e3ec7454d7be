//! A pane's socket: the ticket, the handshake, frames in and acks out.

use std::cell::Cell;
use std::rc::Rc;

use leptos::prelude::*;
use model::backfill::Backfill;
use model::notices::Topic;
use model::reading_place::ReadingPlace;
use protocol::{
    ClientMessage, ErrorCode, Frame, FrameKind, GridSize, SOCKET_PATH, SUBPROTOCOL, ServerMessage,
    TICKET_SUBPROTOCOL_PREFIX, close_code,
};

use super::Pane;
use crate::net::{Link, Outcome, Received, State, can_inflate, head_start, inflated};
use crate::ui::task::now;
use api::{CallError, terminals};

/// The last sequence that the emulator has. `None` for an empty one, or one that was cut off inside a snapshot.
type After = Cell<Option<u64>>;

impl Pane {
    pub(super) fn connect(self) {
        let after = After::default();
        // Its machine is back, or it has a fresh shell, so the backoff is of no use.
        let awaits_host = Memo::new(move |_| self.offline_machine().is_some());
        let is_revived =
            Memo::new(move |_| self.info.read().as_ref().is_some_and(|info| info.revived));
        Effect::new(move |before: Option<(bool, bool)>| {
            let now = (awaits_host.get(), is_revived.get());
            if before
                .is_some_and(|(awaited, was_revived)| awaited && !now.0 || !was_revived && now.1)
            {
                self.page.device.wake.notify();
            }
            now
        });
        self.connection
            .maintain(self.page.device.wake, async move || {
                self.attempt(&after).await
            });
    }

    async fn open_link(self) -> Result<Link, Outcome> {
        if let Some(socket) = head_start::socket(&self.id()) {
            return Link::over(socket).map_err(|_| Outcome::Retry);
        }
        let ticket = match terminals::ticket(self.id()).await {
            Ok(reply) => format!("{TICKET_SUBPROTOCOL_PREFIX}{}", reply.ticket),
            Err(CallError(error)) if error.code == ErrorCode::NotFound => {
                // The event socket may still be waiting out its backoff.
                self.page.device.wake.notify();
                return Err(self.stop("This terminal is no longer available."));
            }
            Err(_) => return Err(Outcome::Retry),
        };
        // On a first visit, the early one may have opened meanwhile.
        let link = match head_start::socket(&self.id()) {
            Some(socket) => Link::over(socket),
            None => Link::open(SOCKET_PATH, &[SUBPROTOCOL, &ticket]),
        };
        link.map_err(|_| Outcome::Retry)
    }

    async fn attempt(self, after: &After) -> Outcome {
        let link = match self.open_link().await {
            Ok(link) => link,
            Err(outcome) => return outcome,
        };
        let link = Rc::new(link);
        let code = self.converse(&link, after).await;
        self.interrupt_prediction();
        if link.has_unconfirmed_input() {
            let doubt = "The connection dropped, and the last keys you typed may not have arrived.";
            self.warnings.raise(Topic::KeysInDoubt, doubt);
            self.give_back_line();
        }
        match code {
            close_code::ACCESS_REVOKED => self.stop("You no longer have access to this terminal."),
            close_code::TERMINAL_REMOVED => self.stop("This terminal was closed."),
            close_code::RESTARTING => Outcome::RetrySoon,
            _ => Outcome::Retry,
        }
    }

    fn stop(self, reason: &str) -> Outcome {
        self.farewell.set(Some(reason.into()));
        Outcome::Stop
    }

    /// Returns the code that the socket closed with.
    async fn converse(self, link: &Rc<Link>, after: &After) -> u16 {
        let mut frames = 0;
        let resumes = after.get().is_some();
        let mut backfill = Backfill::default();
        let mut place = ReadingPlace::default();
        let mut hello_sent = 0.0;
        loop {
            match link.receive().await {
                Received::Opened => {
                    hello_sent = now();
                    link.send(&ClientMessage::Hello {
                        size: untrack(|| self.size_for_hello()),
                        after: after.get().filter(|_| !self.lacks_lines.get_untracked()),
                        backfill: true,
                        drop_late_input: true,
                        client_id: Some(self.lead.client_id.get_value()),
                        theme: self.page.theme.get_untracked(),
                        look: self.page.look.get_untracked(),
                        copy_offers: true,
                        compress: can_inflate(),
                        watch_only: untrack(|| self.is_watching()),
                    });
                }
                Received::Text(text) => {
                    if let Ok(message) = serde_json::from_str(&text) {
                        self.handle(message, &mut backfill, &mut place);
                    }
                }
                Received::Binary(bytes) => {
                    // Output must not be skipped, and a new connection resumes before it.
                    let Ok(bytes) = inflated(bytes).await else {
                        return 0;
                    };
                    if frames == 0 && resumes {
                        self.emulator().marks.catch_up();
                    }
                    if let Some(frame) = Frame::decode(&bytes) {
                        self.play(frame, &mut backfill, after);
                        if let Some(lines) = place.follow(frame.kind) {
                            self.emulator().scroll_back_to(lines);
                        }
                    }
                    frames += 1;
                    link.send(&ClientMessage::Ack { frames });
                    if frames == 1 {
                        let is_first = self.connection.state.get_untracked() == State::Connecting;
                        self.start_predicting(link, hello_sent, is_first);
                        self.connection.establish(link);
                        self.send_type_ahead();
                    }
                }
                Received::Closed(code) => return code,
            }
        }
    }

    fn play(self, frame: Frame<'_>, backfill: &mut Backfill, after: &After) {
        let emulator = self.emulator();
        if let Some(whole) = backfill.follow(frame) {
            emulator.marks.catch_up();
            emulator.rewrite(&whole);
        }
        match frame.kind {
            FrameKind::BackfillPart | FrameKind::BackfillEnd => {}
            FrameKind::SnapshotPart => {
                emulator.write(frame.bytes);
                after.set(None);
            }
            FrameKind::Output | FrameKind::SnapshotEnd => {
                emulator.write(frame.bytes);
                after.set(Some(frame.sequence));
                self.track_cursor();
                self.check_guesses();
            }
        }
    }

    fn handle(self, message: ServerMessage, backfill: &mut Backfill, place: &mut ReadingPlace) {
        match message {
            ServerMessage::Ready { size, leader } => {
                self.lead.note_ready(leader);
                self.apply_layout(size);
            }
            ServerMessage::Layout(size) => {
                backfill.abandon();
                self.apply_layout(size);
                self.abandon_guesses();
                *place = ReadingPlace::Resized(self.emulator().lines_from_end());
            }
            ServerMessage::Scrollback { complete } => {
                self.emulator().refresh_search();
                self.lacks_lines.set(!complete);
            }
            ServerMessage::Leader { leader } => {
                self.lead.note_change(leader);
                if leader {
                    self.report_focus();
                }
            }
            ServerMessage::CopyOffer(offer) => self.copy_offer.set(Some(offer)),
            ServerMessage::OpenOffer { target } => self.take_open_offer(target),
            ServerMessage::Suggested => self.note_suggested(),
            ServerMessage::Error(error) => match error.code {
                // A voice signal that crossed with someone's leaving.
                ErrorCode::NotInVoice => {}
                // A banner would lie under the sheet.
                _ if self.is_suggesting() => self.page.toasts.warn(error.message),
                ErrorCode::Cooldown => self.page.toasts.tell(error.message),
                code => {
                    self.warnings.raise(Topic::Refusal, error.message);
                    if code == ErrorCode::TooLate {
                        self.give_back_line();
                    }
                }
            },
            // The list says that it has exited, in tabs that are not connected too.
            ServerMessage::Exit { .. } => {}
            other => {
                if matches!(other, ServerMessage::Typing { .. }) {
                    self.interrupt_prediction();
                }
                self.room
                    .into_iter()
                    .for_each(|room| room.handle(other.clone()));
            }
        }
    }

    fn apply_layout(self, size: GridSize) {
        self.emulator().resize(size);
        self.grid.set(size);
    }
}
