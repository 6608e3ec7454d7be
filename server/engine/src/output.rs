//! Everything that viewers are served from: the log, the screen, and changes made between bytes.

use std::collections::VecDeque;

use protocol::GridSize;
use screen::{Event, Screen};

use crate::log::Log;

/// A viewer that has missed more changes than this gets a snapshot.
const REMEMBERED_CHANGES: usize = 64;

/// A change to the screen that is not in the byte stream.
#[derive(Clone, Copy)]
pub enum Change {
    Resize(GridSize),
    /// Only a snapshot takes a viewer past this point.
    Break,
}

pub struct Output {
    pub log: Log,
    pub screen: Screen,
    /// Each with the sequence at which it happened.
    changes: VecDeque<(u64, Change)>,
    change_count: u64,
    /// Set once the last byte is in the log.
    pub exit_code: Option<i32>,
    /// The same output with no past, for those to whom the terminal was shared. It is a screen of
    /// its own, so that no resize can bring earlier lines back into it.
    gallery: Option<Box<Output>>,
    galleries_opened: u64,
}

/// Names one gallery.
#[derive(Clone, Copy, PartialEq)]
pub struct GalleryId(u64);

impl Output {
    pub fn new(size: GridSize, first_sequence: u64) -> Self {
        let log = Log::starting_at(first_sequence);
        let screen = Screen::new(size);
        Self {
            log,
            screen,
            changes: VecDeque::new(),
            change_count: 0,
            exit_code: None,
            gallery: None,
            galleries_opened: 0,
        }
    }

    /// Starts from the screen as it now is.
    pub fn open_gallery(&mut self) {
        let snapshot = self.screen.snapshot(0);
        let unfinished = self.log.end() - snapshot.rewind as u64..self.log.end();
        let mut gallery = Self::new(self.screen.size(), unfinished.start);
        gallery.screen.feed(&snapshot.bytes).for_each(drop);
        gallery.screen.forget_covered();
        gallery.append(&self.log.read(unfinished).concat());
        gallery.exit_code = self.exit_code;
        self.gallery = Some(gallery.into());
        self.galleries_opened += 1;
    }

    pub fn close_gallery(&mut self) {
        self.gallery = None;
    }

    pub fn gallery_id(&self) -> Option<GalleryId> {
        self.gallery
            .as_ref()
            .map(|_| GalleryId(self.galleries_opened))
    }

    /// Itself, or a gallery for as long as that is open.
    pub fn seen_from(&self, gallery: Option<GalleryId>) -> Option<&Self> {
        match gallery {
            None => Some(self),
            Some(_) => self
                .gallery
                .as_deref()
                .filter(|_| gallery == self.gallery_id()),
        }
    }

    fn in_gallery(&mut self, change: impl FnOnce(&mut Self)) {
        if let Some(gallery) = &mut self.gallery {
            change(gallery);
        }
    }

    pub fn end(&mut self, exit_code: i32) {
        self.exit_code = Some(exit_code);
        self.in_gallery(|gallery| gallery.end(exit_code));
    }

    pub fn note_duration(&mut self, duration_ms: u64) {
        self.screen.note_duration(duration_ms);
        self.in_gallery(|gallery| gallery.note_duration(duration_ms));
    }

    pub fn forget_prompt(&mut self) {
        self.screen.forget_prompt();
        self.in_gallery(Self::forget_prompt);
    }

    /// Takes as much as is sure to be quick, and returns how many bytes that was.
    pub fn append_some(&mut self, bytes: &[u8], mut on_event: impl FnMut(Event)) -> usize {
        let (length, events) = self.screen.feed_some(bytes);
        self.log.append(&bytes[..length]);
        let mut is_too_costly = false;
        for event in events {
            is_too_costly |= event == Event::TooCostlyToReplay;
            on_event(event);
        }
        if is_too_costly {
            self.record(Change::Break);
        }
        self.in_gallery(|gallery| gallery.append(&bytes[..length]));
        length
    }
    pub fn append(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            bytes = &bytes[self.append_some(bytes, drop)..];
        }
    }

    /// `edits_line` if the program will redraw the cursor's line.
    pub fn resize(&mut self, size: GridSize, edits_line: bool) {
        self.in_gallery(|gallery| gallery.resize(size, edits_line));
        let differs = self.screen.resize_keeping_text(size, edits_line);
        self.record(if differs {
            Change::Break
        } else {
            Change::Resize(size)
        });
    }

    pub fn recover(&mut self) {
        self.screen.recover();
        self.in_gallery(Self::recover);
        self.record(Change::Break);
    }

    pub fn clear(&mut self) {
        self.screen.clear();
        self.in_gallery(Self::clear);
        self.record(Change::Break);
    }

    /// Replaces the screen with one that shows only `message`.
    pub fn start_over(&mut self, message: &[u8]) {
        self.screen = Screen::new(self.screen.size());
        self.screen.feed(message).for_each(drop);
        self.in_gallery(|gallery| gallery.start_over(message));
        self.record(Change::Break);
    }

    fn record(&mut self, change: Change) {
        if self.changes.len() == REMEMBERED_CHANGES {
            self.changes.pop_front();
        }
        self.changes.push_back((self.log.end(), change));
        self.change_count += 1;
    }

    pub fn change_count(&self) -> u64 {
        self.change_count
    }

    /// Whether the log can carry on an emulator that stopped at `after`.
    pub fn can_resume(&self, after: u64) -> bool {
        (self.log.start()..=self.log.end()).contains(&after)
            && self
                .changes
                .back()
                .is_none_or(|(sequence, _)| *sequence < after)
    }

    /// Whether the log and its resizes can carry on a viewer that has seen `seen` changes.
    pub fn can_continue(&self, cursor: u64, seen: u64) -> bool {
        cursor >= self.log.start()
            && self.change_count - seen <= self.changes.len() as u64
            && self
                .unseen(seen)
                .all(|(_, change)| matches!(change, Change::Resize(_)))
    }

    /// The first resize after the `seen` changes, and the sequence at which it applies.
    pub fn next_resize(&self, seen: u64) -> Option<(u64, GridSize)> {
        match self.unseen(seen).next()? {
            (sequence, Change::Resize(size)) => Some((*sequence, *size)),
            (_, Change::Break) => None,
        }
    }

    fn unseen(&self, seen: u64) -> impl Iterator<Item = &(u64, Change)> {
        self.changes.range(
            self.changes
                .len()
                .saturating_sub((self.change_count - seen) as usize)..,
        )
    }
}
