//! The G0 to G3 character sets: line drawing and the national variants of ASCII.

/// DEC Special Graphics, in place of the characters from `` ` `` to `~`.
const LINE_DRAWING: &str = "◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·";
/// The positions that ISO 646 leaves to national variants.
const NATIONAL_POSITIONS: &str = "#@[\\]^_`{|}~";
const ASCII: u8 = b'B';

/// The characters in the national positions of the set with this final byte.
fn national_variant(name: u8) -> Option<&'static str> {
    Some(match name {
        ASCII => NATIONAL_POSITIONS,
        b'A' => "£@[\\]^_`{|}~",
        b'4' => "£¾i½|^_`¨f¼´",
        b'C' | b'5' => "#@ÄÖÅÜ_éäöåü",
        b'R' => "£à°ç§^_`éùè¨",
        b'Q' => "#àâçêî_ôéùèû",
        b'K' => "#§ÄÖÜ^_`äöüß",
        b'Y' => "£§°çé^_ùàòèì",
        b'E' | b'6' => "#ÄÆØÅÜ_äæøåü",
        b'Z' => "£§¡Ñ¿^_`°ñç~",
        b'H' | b'7' => "#ÉÄÖÅÜ_éäöåü",
        b'=' => "ùàéçêîèôäöüû",
        _ => return None,
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Charsets {
    names: [u8; 4],
    /// One past the highest slot ever designated. xterm.js saves and restores only those.
    slots_in_use: usize,
    pub active_slot: usize,
}

impl Default for Charsets {
    fn default() -> Self {
        Self {
            names: [ASCII; 4],
            slots_in_use: 0,
            active_slot: 0,
        }
    }
}

impl Charsets {
    pub fn designate(&mut self, slot: usize, name: u8) {
        if name == b'0' || national_variant(name).is_some() {
            self.names[slot] = name;
            self.slots_in_use = self.slots_in_use.max(slot + 1);
        }
    }

    pub fn designate_ascii(&mut self, slot: usize) {
        self.designate(slot, ASCII);
    }

    /// The same slots in use, all holding ASCII.
    pub fn as_ascii(&self) -> Self {
        Self {
            slots_in_use: self.slots_in_use,
            ..Self::default()
        }
    }

    pub fn restore(&mut self, saved: &Self) {
        (0..saved.slots_in_use).for_each(|slot| self.designate(slot, saved.names[slot]));
        self.active_slot = saved.active_slot;
    }

    #[inline]
    pub fn is_ascii(&self) -> bool {
        self.names[self.active_slot] == ASCII
    }

    #[inline]
    pub fn translate(&self, character: char) -> char {
        let replacement = match (self.names[self.active_slot], character) {
            (ASCII, _) => None,
            (b'0', '`'..='~') => LINE_DRAWING.chars().nth(character as usize - '`' as usize),
            (name, _) => national_variant(name)
                .zip(NATIONAL_POSITIONS.find(character))
                .and_then(|(variant, position)| variant.chars().nth(position)),
        };
        replacement.unwrap_or(character)
    }

    pub fn write_sequences(&self, out: &mut Vec<u8>) {
        for (intermediate, name) in b"()*+".iter().zip(self.names).take(self.slots_in_use) {
            out.extend_from_slice(&[0x1b, *intermediate, name]);
        }
        out.extend_from_slice(["\x0f", "\x0e", "\x1bn", "\x1bo"][self.active_slot].as_bytes());
    }
}
