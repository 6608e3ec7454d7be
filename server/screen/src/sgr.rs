//! Reads the commonest sequence, an SGR of plain numbers, in a fraction of vte's time.

/// Enough for both colours in RGB and some attributes. vte takes the longer ones.
const MOST_PARAMETERS: usize = 16;

pub struct PlainSgr {
    values: [u16; MOST_PARAMETERS],
    count: usize,
    /// Of the whole sequence, in bytes.
    pub length: usize,
}

impl PlainSgr {
    /// `None` if the bytes start with anything else, or with only part of one.
    #[inline]
    pub fn at_start_of(bytes: &[u8]) -> Option<Self> {
        let mut values = [0; MOST_PARAMETERS];
        let mut count = 0;
        let mut value = 0_u32;
        for (at, byte) in bytes.strip_prefix(b"\x1b[")?.iter().enumerate() {
            if byte.is_ascii_digit() {
                value = (value * 10 + u32::from(byte - b'0')).min(u16::MAX.into());
                continue;
            }
            *values.get_mut(count)? = std::mem::take(&mut value) as u16;
            count += 1;
            if *byte != b';' {
                let length = at + b"\x1b[m".len();
                return (*byte == b'm').then_some(Self {
                    values,
                    count,
                    length,
                });
            }
        }
        None
    }

    /// In vte's form, where each may have parts.
    pub fn parameters(&self) -> impl Iterator<Item = &[u16]> {
        self.values[..self.count].iter().map(std::slice::from_ref)
    }

    pub fn is_reset(&self) -> bool {
        self.values[..self.count] == [0]
    }
}
