//! Whether two names look the same. Names are all that tells people apart on screen.

use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

/// What is left of a name once all that the eye misses is taken out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Likeness {
    /// `ADA` is `Ada`.
    ignoring_case: String,
    /// `Ian` is `lan`, which folding the case first would hide.
    by_shape: String,
}

impl Likeness {
    pub fn of(name: &str) -> Self {
        let visible: String = name
            .nfkc()
            .filter(|letter| !is_invisible(*letter))
            .collect();
        let words: Vec<_> = visible
            .split(is_blank)
            .filter(|word| !word.is_empty())
            .collect();
        let plain = words.join(" ");
        let shape: String = skeleton(&plain).collect();
        Self {
            ignoring_case: skeleton(&plain.to_lowercase()).collect(),
            by_shape: skeleton(&shape.to_lowercase()).collect(),
        }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.ignoring_case == other.ignoring_case || self.by_shape == other.by_shape
    }

    pub fn is_blank(&self) -> bool {
        self.ignoring_case.is_empty()
    }
}

/// With the Hangul fillers and the empty Braille cell, which are letters and symbols to Unicode.
fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{115f}' | '\u{1160}' | '\u{2800}')
}

/// Unicode's other default-ignorable characters: joiners, variation selectors, tags and the like.
fn is_invisible(letter: char) -> bool {
    matches!(letter,
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}'
        | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
        | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{fff0}'..='\u{fff8}'
        | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn are_alike(one: &str, other: &str) -> bool {
        Likeness::of(one).is_like(&Likeness::of(other))
    }

    #[test]
    fn names_that_look_the_same_are_alike() {
        for (one, other) in [
            ("Zoë", "Zoe\u{308}"),
            ("Ada", "\u{410}d\u{430}"),
            ("Ada", "ＡＤＡ"),
            ("Ada King", "ada\u{a0} KING"),
            ("Ada", "A\u{200d}d\u{ad}a\u{3164}"),
            ("Alshival", "AIshivaI"),
            ("Alshival", "ALSHIVAL"),
            ("Mia", "\u{41c}ia"),
        ] {
            assert!(are_alike(one, other), "{one} and {other}");
        }
        assert!(Likeness::of("\u{3164}\u{200d}").is_blank());
    }

    #[test]
    fn names_that_a_reader_tells_apart_are_not() {
        for (one, other) in [
            ("Zoë", "Zoe"),
            ("Ada", "Ada 2"),
            ("Al Ex", "Alex"),
            ("Eli", "Ell"),
            ("李明", "李朋"),
        ] {
            assert!(!are_alike(one, other), "{one} and {other}");
        }
    }
}
