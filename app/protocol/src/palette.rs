//! Terminal colours. The browser draws with them and the server reports them to programs.

use serde::{Deserialize, Serialize};

/// A colour as `0xRRGGBB`.
pub type Rgb = u32;

/// Which [`Palette`] a terminal has. One that this build does not know reads as `Dark`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    Light,
    #[default]
    #[serde(other)]
    Dark,
}

/// The colours of one [`Theme`], before any program changes them.
#[derive(Clone, Copy, Debug)]
pub struct Palette {
    pub foreground: Rgb,
    /// Equals `--terminal` in `style/tokens.css`.
    pub background: Rgb,
    pub cursor: Rgb,
    pub selection: Rgb,
    pub search_match: Rgb,
    pub search_current: Rgb,
    /// Black, red, green, yellow, blue, magenta, cyan and white, then their bright forms.
    pub ansi: [Rgb; 16],
}

const DARK: Palette = Palette {
    foreground: 0xd9dee8,
    background: 0x0e1117,
    cursor: 0x6ee7c8,
    selection: 0x2c4463,
    search_match: 0x4d4020,
    search_current: 0x8a5a12,
    ansi: [
        0x1d232e, 0xf4747f, 0x7fd88f, 0xeac874, 0x74aefa, 0xc99cf7, 0x62d3df, 0xc3cad7, //
        0x7a8599, 0xff98a0, 0xa1ebad, 0xf8dd9a, 0x9cc6ff, 0xddbbff, 0x8fe8f0, 0xf5f7fb,
    ],
};

const LIGHT: Palette = Palette {
    foreground: 0x222936,
    background: 0xfcfcfd,
    cursor: 0x087a63,
    selection: 0xc3dcfa,
    search_match: 0xfbeeb5,
    search_current: 0xf9c45c,
    ansi: [
        0x222936, 0xc22b3c, 0x187a37, 0x8a6100, 0x1a5fcc, 0x8440c7, 0x0b7486, 0xb4bbc7, //
        0x667082, 0xd6334a, 0x1c853d, 0x996b00, 0x2a6fe0, 0x9450db, 0x0e7f93, 0xe9ecf1,
    ],
};

impl Theme {
    /// The same colours in the browser and on the server.
    pub fn palette(self) -> &'static Palette {
        match self {
            Self::Dark => &DARK,
            Self::Light => &LIGHT,
        }
    }
}

impl Palette {
    /// One of the 256 indexed colours: the sixteen, a 6×6×6 cube, then greys.
    pub fn indexed(&self, index: u8) -> Rgb {
        let index = u32::from(index);
        match index {
            0..16 => self.ansi[index as usize],
            16..232 => {
                let level = |step: u32| if step == 0 { 0 } else { 55 + 40 * step };
                let cube = index - 16;
                level(cube / 36) << 16 | level(cube / 6 % 6) << 8 | level(cube % 6)
            }
            _ => (8 + 10 * (index - 232)) * 0x01_01_01,
        }
    }
}
