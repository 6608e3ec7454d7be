//! Gathers the characters that vte hands over one by one into runs of ASCII, which fill cells
//! several times faster.

use vte::{Params, Perform};

use crate::decoder::Parser;
use crate::emulator::Emulator;

const RUN_BYTES: usize = 128;

pub fn advance(parser: &mut Parser, emulator: &mut Emulator, bytes: &[u8]) {
    let mut batch = Batch { emulator, run: [0; RUN_BYTES], length: 0 };
    parser.advance(&mut batch, bytes);
    batch.flushed();
}

struct Batch<'a> {
    emulator: &'a mut Emulator,
    run: [u8; RUN_BYTES],
    length: usize,
}

impl Batch<'_> {
    fn flushed(&mut self) -> &mut Emulator {
        if self.length > 0 {
            self.emulator.print_ascii(&self.run[..std::mem::take(&mut self.length)]);
        }
        self.emulator
    }
}

impl Perform for Batch<'_> {
    #[inline(always)]
    fn print(&mut self, character: char) {
        if character < '\x7f' && self.length < RUN_BYTES {
            self.run[self.length] = character as u8;
            self.length += 1;
        } else {
            self.flushed().print(character);
        }
    }

    fn execute(&mut self, control: u8) {
        self.flushed().execute(control);
    }

    fn csi_dispatch(&mut self, params: &Params, intermediates: &[u8], ignore: bool, action: char) {
        self.flushed().csi_dispatch(params, intermediates, ignore, action);
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], ignore: bool, action: u8) {
        self.flushed().esc_dispatch(intermediates, ignore, action);
    }

    fn osc_dispatch(&mut self, fields: &[&[u8]], bell_terminated: bool) {
        self.flushed().osc_dispatch(fields, bell_terminated);
    }

    fn hook(&mut self, params: &Params, intermediates: &[u8], ignore: bool, action: char) {
        self.flushed().hook(params, intermediates, ignore, action);
    }

    fn put(&mut self, byte: u8) {
        self.emulator.put(byte);
    }

    fn unhook(&mut self) {
        self.emulator.unhook();
    }
}
