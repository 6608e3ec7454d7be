//! The flags of kitty's keyboard protocol, kept as xterm.js keeps them.

use crate::paint::Painter;

/// A deeper stack loses its oldest entry.
const STACK_DEPTH: usize = 16;
const KNOWN_FLAGS: u16 = 0b11111;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Kept {
    /// What the flags were when the other screen was last asked for.
    flags: u16,
    stack: Vec<u16>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Kitty {
    flags: u16,
    /// The main screen's, then the alternate screen's.
    kept: [Kept; 2],
}

impl Kitty {
    pub fn flags(&self) -> u16 {
        self.flags & KNOWN_FLAGS
    }

    pub fn set(&mut self, flags: u16, mode: u16) {
        match mode {
            0 | 1 => self.flags = flags,
            2 => self.flags |= flags,
            3 => self.flags &= !flags,
            _ => {}
        }
    }

    pub fn push(&mut self, flags: u16, is_alternate: bool) {
        let stack = &mut self.kept[usize::from(is_alternate)].stack;
        if stack.len() == STACK_DEPTH {
            stack.remove(0);
        }
        stack.push(std::mem::replace(&mut self.flags, flags));
    }

    pub fn pop(&mut self, count: usize, is_alternate: bool) {
        let stack = &mut self.kept[usize::from(is_alternate)].stack;
        let left = stack.len().saturating_sub(count);
        self.flags = if left == 0 { 0 } else { stack[left] };
        stack.truncate(left);
    }

    /// xterm.js does this even if that screen is showing already.
    pub fn switch(&mut self, to_alternate: bool) {
        self.kept[usize::from(!to_alternate)].flags = self.flags;
        self.flags = self.kept[usize::from(to_alternate)].flags;
    }

    /// Starts and ends on the main screen, and leaves the flags as a switch away from it should find them.
    pub fn write_kept(&self, painter: &mut Painter<'_>) {
        let [main, alternate] = &self.kept;
        let push_all = |painter: &mut Painter<'_>, kept: &Kept| {
            kept.stack
                .iter()
                .for_each(|flags| painter.raw(&format!("\x1b[={flags}u\x1b[>u")));
            painter.csi(format_args!("={}u", kept.flags));
        };
        push_all(painter, main);
        painter.raw("\x1b[?1047h");
        push_all(painter, alternate);
        painter.raw("\x1b[?1047l");
    }

    pub fn has_kept(&self) -> bool {
        self.kept != <[Kept; 2]>::default()
    }

    pub fn write_flags(&self, painter: &mut Painter<'_>) {
        if *self != Self::default() {
            painter.csi(format_args!("={}u", self.flags));
        }
    }
}
