//! The palette as programs see and change it (OSC 4, 10, 11 and 12).

use std::collections::BTreeMap;

use protocol::{Look, Rgb, Theme};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Indexed(u8),
    Foreground,
    Background,
    Cursor,
}

impl Slot {
    /// In the order of their OSC numbers, from 10.
    pub const SPECIAL: [Self; 3] = [Self::Foreground, Self::Background, Self::Cursor];

    /// The sequence that sets this slot, which is also the answer to a query for it.
    pub fn sequence(self, color: Rgb, terminator: &str) -> String {
        let selector = match self {
            Self::Indexed(index) => format!("4;{index}"),
            Self::Foreground => "10".into(),
            Self::Background => "11".into(),
            Self::Cursor => "12".into(),
        };
        let [_, red, green, blue] = color
            .to_be_bytes()
            .map(|channel| u16::from(channel) * 0x101);
        format!("\x1b]{selector};rgb:{red:04x}/{green:04x}/{blue:04x}{terminator}")
    }
}

#[derive(Clone, Debug, Default)]
pub struct Colors {
    pub theme: Theme,
    pub look: Look,
    /// `None` until a program first changes a colour.
    changes: Option<BTreeMap<Slot, Rgb>>,
}

impl Colors {
    pub fn get(&self, slot: Slot) -> Rgb {
        let palette = self.look.scheme.palette(self.theme);
        let changed = self
            .changes
            .as_ref()
            .and_then(|changes| changes.get(&slot).copied());
        changed.unwrap_or_else(|| match slot {
            Slot::Indexed(index) => palette.indexed(index),
            Slot::Foreground => palette.foreground,
            Slot::Background => palette.background,
            Slot::Cursor => palette.cursor,
        })
    }

    pub fn set(&mut self, slot: Slot, specification: &[u8]) {
        if let Some(color) = str::from_utf8(specification).ok().and_then(parse) {
            self.changes.get_or_insert_default().insert(slot, color);
        }
    }

    pub fn restore(&mut self, is_restored: impl Fn(Slot) -> bool) {
        if let Some(changes) = &mut self.changes {
            changes.retain(|slot, _| !is_restored(*slot));
        }
    }

    /// Writes nothing for an untouched palette, because a reset makes browsers redraw every glyph.
    pub fn write_sequences(&self, out: &mut Vec<u8>) {
        let Some(changes) = &self.changes else { return };
        out.extend_from_slice(b"\x1b]104\x07\x1b]110\x07\x1b]111\x07\x1b]112\x07");
        for (slot, color) in changes {
            out.extend_from_slice(slot.sequence(*color, "\x07").as_bytes());
        }
    }
}

/// X11's two numeric forms: `rgb:R/G/B` scales each channel and `#RGB` takes its high bits.
fn parse(specification: &str) -> Option<Rgb> {
    let specification = specification.to_ascii_lowercase();
    let (digits, is_scaled) = match specification.strip_prefix("rgb:") {
        Some(channels) => (channels.replace('/', ""), true),
        None => (specification.strip_prefix('#')?.to_owned(), false),
    };
    if !matches!(digits.len(), 3 | 6 | 9 | 12) {
        return None;
    }
    let width = digits.len() / 3;
    let largest = (1 << (4 * width)) - 1;
    (0..3).try_fold(0, |color, channel| {
        let value = u32::from_str_radix(digits.get(channel * width..)?.get(..width)?, 16).ok()?;
        let byte = match is_scaled {
            true => (value * 255 + largest / 2) / largest,
            false => value << 8 >> (4 * width),
        };
        Some(color << 8 | byte)
    })
}
