//! Calling on someone in a channel.

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// What follows each `@` that is not inside an address.
pub fn after_mentions(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('@').filter_map(|(start, _)| {
        let before = &text[..start];
        (!before.ends_with(is_in_word) && !before.ends_with('/')).then(|| &text[start + 1..])
    })
}

/// The whole name, and not the start of a longer word.
pub fn starts_with_name(text: &str, name: &str) -> bool {
    text.strip_prefix(name)
        .is_some_and(|rest| !rest.starts_with(is_in_word))
}

/// In any letter case, but not inside an address or a longer name.
pub fn mentions_alshival(text: &str) -> bool {
    after_mentions(&text.to_ascii_lowercase()).any(|rest| starts_with_name(rest, "alshival"))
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
