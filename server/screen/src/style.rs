//! Colours and attributes, read from and written as SGR sequences.

/// The default colour, an index or an RGB value, packed so that styles compare quickly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Color(u32);

impl Color {
    pub const DEFAULT: Self = Self(0);
    /// Kept apart from the first sixteen indexed colours, which bold text does not brighten.
    const ANSI: u8 = 1;
    const INDEXED: u8 = 2;
    const RGB: u8 = 3;
    /// An underline's colour after SGR 59, which xterm.js does not draw as the default.
    const WITHDRAWN: u8 = 4;

    fn new(kind: u8, [red, green, blue_or_index]: [u16; 3]) -> Self {
        Self(u32::from_be_bytes([
            kind,
            red as u8,
            green as u8,
            blue_or_index as u8,
        ]))
    }

    fn ansi(index: u16) -> Self {
        Self::new(Self::ANSI, [0, 0, index])
    }

    /// Reads what follows 38, 48 or 58, in the colon or the semicolon form.
    fn read<'a>(parts: &[u16], rest: &mut impl Iterator<Item = &'a [u16]>) -> Option<Self> {
        let mut colon_parts = parts[1..].iter().copied();
        let has_colons = parts.len() > 1;
        let mut next = || {
            if has_colons {
                colon_parts.next()
            } else {
                rest.next().map(|parts| parts[0])
            }
            .unwrap_or(0)
        };
        match next() {
            5 => Some(Self::new(Self::INDEXED, [0, 0, next()])),
            2 => {
                if has_colons {
                    let _colour_space = next();
                }
                Some(Self::new(Self::RGB, [next(), next(), next()]))
            }
            _ => None,
        }
    }

    /// `base` is 30 for the text, 40 for the background and 50 for the underline.
    fn write(self, base: u8, out: &mut Vec<u8>) {
        let mut push = |values: &[u8]| values.iter().for_each(|value| push_parameter(*value, out));
        match self.0.to_be_bytes() {
            [Self::ANSI, _, _, index @ 0..8] => push(&[base + index]),
            [Self::ANSI, _, _, index] => push(&[base + 52 + index]),
            [Self::INDEXED, _, _, index] => push(&[base + 8, 5, index]),
            [Self::RGB, red, green, blue] => push(&[base + 8, 2, red, green, blue]),
            [Self::WITHDRAWN, ..] => push(&[base + 9]),
            _ => {}
        }
    }
}

/// `write!` would do, but this runs for every colour of every line of a flood.
fn push_parameter(value: u8, out: &mut Vec<u8>) {
    out.push(b';');
    if value >= 100 {
        out.push(b'0' + value / 100);
    }
    if value >= 10 {
        out.push(b'0' + value / 10 % 10);
    }
    out.push(b'0' + value % 10);
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Attributes: u16 {
        const BOLD = 1;
        const DIM = 1 << 1;
        const ITALIC = 1 << 2;
        const BLINK = 1 << 3;
        const INVERSE = 1 << 4;
        const INVISIBLE = 1 << 5;
        const STRIKETHROUGH = 1 << 6;
        const OVERLINE = 1 << 7;
        /// Set by DECSCA, not by SGR.
        const PROTECTED = 1 << 8;
    }
}

/// Each attribute with the SGR codes that set and clear it.
const CODES: [(Attributes, u8, u8); 8] = [
    (Attributes::BOLD, 1, 22),
    (Attributes::DIM, 2, 22),
    (Attributes::ITALIC, 3, 23),
    (Attributes::BLINK, 5, 25),
    (Attributes::INVERSE, 7, 27),
    (Attributes::INVISIBLE, 8, 28),
    (Attributes::STRIKETHROUGH, 9, 29),
    (Attributes::OVERLINE, 53, 55),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Style {
    pub foreground: Color,
    pub background: Color,
    pub underline_color: Color,
    pub attributes: Attributes,
    /// None, single, double, curly, dotted or dashed, numbered as in `4:N`.
    pub underline: u16,
}

impl Style {
    pub const PLAIN: Self = Self::erased_with(Color::DEFAULT);

    /// Erasing keeps only the background.
    pub const fn erased_with(background: Color) -> Self {
        Self {
            foreground: Color::DEFAULT,
            background,
            underline_color: Color::DEFAULT,
            attributes: Attributes::empty(),
            underline: 0,
        }
    }

    /// The whole style as one number. With the fields laid out in order, that is one load.
    #[inline]
    pub fn bits(&self) -> u128 {
        u128::from(self.foreground.0)
            | u128::from(self.background.0) << 32
            | u128::from(self.underline_color.0) << 64
            | u128::from(self.attributes.bits()) << 96
            | u128::from(self.underline) << 112
    }

    pub fn is_protected(&self) -> bool {
        self.attributes.contains(Attributes::PROTECTED)
    }

    /// xterm.js saves whether text is underlined, but not the line's shape or colour.
    pub fn restore(&mut self, saved: Self) {
        let underline = if saved.underline > 0 && self.underline > 0 {
            *self
        } else {
            saved
        }
        .underline;
        *self = Self {
            underline,
            underline_color: self.underline_color,
            ..saved
        };
    }

    pub fn apply_sgr<'a>(&mut self, mut params: impl Iterator<Item = &'a [u16]>) {
        while let Some(parts) = params.next() {
            match parts[0] {
                0 => *self = Self::PLAIN,
                code @ 30..=37 => self.foreground = Color::ansi(code - 30),
                code @ 40..=47 => self.background = Color::ansi(code - 40),
                code @ 90..=97 => self.foreground = Color::ansi(code - 82),
                code @ 100..=107 => self.background = Color::ansi(code - 92),
                39 => self.foreground = Color::DEFAULT,
                49 => self.background = Color::DEFAULT,
                59 => self.underline_color = Color::new(Color::WITHDRAWN, [0; 3]),
                code @ (38 | 48 | 58) => match (code, Color::read(parts, &mut params)) {
                    (38, Some(color)) => self.foreground = color,
                    (48, Some(color)) => self.background = color,
                    (_, Some(color)) => self.underline_color = color,
                    // The rest of the parameters cannot be told from this colour's.
                    (_, None) => return,
                },
                4 => self.underline = parts.get(1).filter(|n| **n <= 5).map_or(1, |n| *n),
                21 => self.underline = 2,
                24 => self.underline = 0,
                221 => self.attributes.remove(Attributes::BOLD),
                222 => self.attributes.remove(Attributes::DIM),
                code => {
                    for (attribute, set, clear) in CODES {
                        if code == u16::from(set) || code == u16::from(clear) {
                            self.attributes.set(attribute, code == u16::from(set));
                        }
                    }
                }
            }
        }
    }

    /// Writes SGR parameters that give this style whatever the style was before.
    pub fn write_sgr_parameters(&self, out: &mut Vec<u8>) {
        out.push(b'0');
        if !self.attributes.is_empty() {
            let set = CODES
                .iter()
                .filter(|(attribute, ..)| self.attributes.contains(*attribute));
            set.for_each(|(_, code, _)| push_parameter(*code, out));
        }
        match self.underline {
            0 => {}
            1 => out.extend_from_slice(b";4"),
            shape => out.extend_from_slice(&[b';', b'4', b':', b'0' + shape as u8]),
        }
        self.foreground.write(30, out);
        self.background.write(40, out);
        self.underline_color.write(50, out);
    }
}
