//! Calling on Alshival in a channel.

const MENTION: &str = "@alshival";

/// In any letter case, but not inside an address or a longer name.
pub fn mentions_alshival(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    text.match_indices(MENTION).any(|(start, _)| {
        let before = &text[..start];
        let after = &text[start + MENTION.len()..];
        !before.ends_with(is_in_word) && !before.ends_with('/') && !after.starts_with(is_in_word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_name_counts() {
        for text in ["@Alshival why?", "ask @ALSHIVAL.", "(@alshival)"] {
            assert!(mentions_alshival(text), "{text}");
        }
        for text in [
            "Alshival",
            "me@alshival.dev",
            "@alshivals",
            "https://a.example/@alshival",
        ] {
            assert!(!mentions_alshival(text), "{text}");
        }
    }
}
