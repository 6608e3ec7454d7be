//! The text that a program last offered for the clipboard.

use protocol::CopyOffer;

const PREVIEW_BYTES: usize = 2048;

pub struct Clipboard {
    number: u64,
    text: Option<String>,
}

impl Clipboard {
    pub fn starting_at(number: u64) -> Self {
        Self { number, text: None }
    }

    /// `None` stands for text that was too long.
    pub fn offer(&mut self, text: Option<String>) -> CopyOffer {
        self.number += 1;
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
