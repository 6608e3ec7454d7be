//! Completing an `@name` as it is typed.

use protocol::after_mentions;

const MOST_OFFERED: usize = 6;

/// The names that could follow the `@` before the cursor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// Those that start with what was typed come first, then those with a later word that does.
    pub names: Vec<String>,
    /// In bytes: what has been typed after the `@`.
    typed: std::ops::Range<usize>,
}

impl Completion {
    /// `cursor` counts UTF-16 units, as a text box does. A name that is whole needs no completing.
    pub fn at(text: &str, cursor: usize, names: &[String]) -> Option<Self> {
        let mut units = 0;
        let end = text.char_indices().find_map(|(index, letter)| {
            units += letter.len_utf16();
            (units > cursor).then_some(index)
        });
        let end = end.unwrap_or(text.len());
        let typed = after_mentions(&text[..end]).last()?;
        let wanted = typed.to_lowercase();
        let mut ranked = Vec::new();
        for name in names {
            let lowered = name.to_lowercase();
            if lowered == wanted {
                return None;
            }
            if lowered.starts_with(&wanted) {
                ranked.push((0, name));
            } else if lowered.split(' ').any(|word| word.starts_with(&wanted)) {
                ranked.push((1, name));
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        let names: Vec<_> = ranked
            .into_iter()
            .take(MOST_OFFERED)
            .map(|(_, name)| name.clone())
            .collect();
        (!names.is_empty()).then(|| Self {
            names,
            typed: end - typed.len()..end,
        })
    }

    /// The text with this name in place, and where the cursor then is.
    pub fn apply(&self, text: &str, name: &str) -> Option<(String, usize)> {
        let before = format!("{}{name} ", text.get(..self.typed.start)?);
        let after = text.get(self.typed.end..)?;
        let cursor = before.encode_utf16().count();
        Some((before + after.strip_prefix(' ').unwrap_or(after), cursor))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(text: &str, cursor: usize) -> Option<Completion> {
        Completion::at(
            text,
            cursor,
            &["Ada Lovelace", "Alshival", "Linus"].map(String::from),
        )
    }

    #[test]
    fn names_are_offered_by_any_word_and_only_where_a_mention_counts() {
        let offered = |text: &str| at(text, usize::MAX).map(|found| found.names.join(","));
        assert_eq!(offered("hi @").unwrap(), "Ada Lovelace,Alshival,Linus");
        assert_eq!(offered("@L").unwrap(), "Linus,Ada Lovelace");
        assert_eq!(offered("@ada lo").unwrap(), "Ada Lovelace");
        for text in [
            "me@l",
            "x.com/@l",
            "@linus",
            "@Linus ",
            "@Linus look",
            "@ ",
            "l",
        ] {
            assert_eq!(offered(text), None, "{text}");
        }
    }

    #[test]
    fn a_name_goes_in_at_the_cursor() {
        let text = "😀 @li please";
        assert_eq!(
            at(text, 6).unwrap().apply(text, "Linus"),
            Some(("😀 @Linus please".into(), 10))
        );
    }
}
