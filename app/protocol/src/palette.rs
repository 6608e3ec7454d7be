//! Terminal colours. The browser draws with them and the server reports them to programs.

use serde::{Deserialize, Serialize};

use crate::Scheme;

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

/// The colours of one [`Scheme`] in one [`Theme`], before any program changes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette {
    pub foreground: Rgb,
    /// The standard scheme's equals `--terminal` in `style/tokens.css`.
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
        0x1d232e, 0xf4747f, 0x7fd88f, 0xeac874, 0x3a70e0, 0xc99cf7, 0x62d3df, 0xc3cad7, //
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

const CATPPUCCIN_MOCHA: Palette = Palette {
    foreground: 0xcdd6f4,
    background: 0x1e1e2e,
    cursor: 0xf5e0dc,
    selection: 0x45475a,
    ansi: [
        0x45475a, 0xf38ba8, 0xa6e3a1, 0xf9e2af, 0x89b4fa, 0xf5c2e7, 0x94e2d5, 0xbac2de, //
        0x585b70, 0xf38ba8, 0xa6e3a1, 0xf9e2af, 0x89b4fa, 0xf5c2e7, 0x94e2d5, 0xa6adc8,
    ],
    ..DARK
};

const CATPPUCCIN_LATTE: Palette = Palette {
    foreground: 0x4c4f69,
    background: 0xeff1f5,
    cursor: 0xdc8a78,
    selection: 0xccd0da,
    ansi: [
        0x5c5f77, 0xd20f39, 0x40a02b, 0xdf8e1d, 0x1e66f5, 0xea76cb, 0x179299, 0xacb0be, //
        0x6c6f85, 0xd20f39, 0x40a02b, 0xdf8e1d, 0x1e66f5, 0xea76cb, 0x179299, 0xbcc0cc,
    ],
    ..LIGHT
};

const GRUVBOX_DARK: Palette = Palette {
    foreground: 0xebdbb2,
    background: 0x282828,
    cursor: 0xebdbb2,
    selection: 0x504945,
    ansi: [
        0x282828, 0xcc241d, 0x98971a, 0xd79921, 0x458588, 0xb16286, 0x689d6a, 0xa89984, //
        0x928374, 0xfb4934, 0xb8bb26, 0xfabd2f, 0x83a598, 0xd3869b, 0x8ec07c, 0xebdbb2,
    ],
    ..DARK
};

const GRUVBOX_LIGHT: Palette = Palette {
    foreground: 0x3c3836,
    background: 0xfbf1c7,
    cursor: 0x3c3836,
    selection: 0xd5c4a1,
    ansi: [
        0x3c3836, 0xcc241d, 0x98971a, 0xd79921, 0x458588, 0xb16286, 0x689d6a, 0xbdae93, //
        0x928374, 0x9d0006, 0x79740e, 0xb57614, 0x076678, 0x8f3f71, 0x427b58, 0xebdbb2,
    ],
    ..LIGHT
};

/// Solarized keeps its greys in the bright slots, where programs expect colours. Here they are colours.
const SOLARIZED_DARK: Palette = Palette {
    foreground: 0x93a1a1,
    background: 0x002b36,
    cursor: 0x93a1a1,
    selection: 0x12505f,
    ansi: [
        0x073642, 0xdc322f, 0x859900, 0xb58900, 0x268bd2, 0xd33682, 0x2aa198, 0xeee8d5, //
        0x657b83, 0xcb4b16, 0x859900, 0xb58900, 0x268bd2, 0x6c71c4, 0x2aa198, 0xfdf6e3,
    ],
    ..DARK
};

const SOLARIZED_LIGHT: Palette = Palette {
    foreground: 0x586e75,
    background: 0xfdf6e3,
    cursor: 0x586e75,
    selection: 0xe0dac4,
    ansi: SOLARIZED_DARK.ansi,
    ..LIGHT
};

impl Scheme {
    /// The same colours in the browser and on the server.
    pub fn palette(self, theme: Theme) -> &'static Palette {
        let (dark, light) = match self {
            Self::Standard => (&DARK, &LIGHT),
            Self::Catppuccin => (&CATPPUCCIN_MOCHA, &CATPPUCCIN_LATTE),
            Self::Gruvbox => (&GRUVBOX_DARK, &GRUVBOX_LIGHT),
            Self::Solarized => (&SOLARIZED_DARK, &SOLARIZED_LIGHT),
        };
        if theme == Theme::Dark { dark } else { light }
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
