//! The text that a program last offered for the clipboard.

use protocol::CopyOffer;

const PREVIEW_BYTES: usize = 2048;

/// JSON keeps whole numbers below this exactly.
const NUMBERS: u64 = 1 << 53;

#[derive(Default)]
pub struct Clipboard {
    /// Random, so that only the person who was offered the text can ask for it.
    number: u64,
    text: Option<String>,
}

impl Clipboard {
    /// `None` stands for text that was too long.
    pub fn offer(&mut self, text: Option<String>) -> CopyOffer {
        self.number = getrandom::u64().expect("Linux always has random bytes") % NUMBERS;
        self.text = text;
        let text = self.text.as_deref();
        CopyOffer {
            number: self.number,
            bytes: text.map(str::len),
            preview: text
                .map(|text| text[..text.floor_char_boundary(PREVIEW_BYTES)].into())
                .unwrap_or_default(),
        }
    }

    pub fn text(&self, number: u64) -> Option<String> {
        self.text.clone().filter(|_| number == self.number)
    }
}
