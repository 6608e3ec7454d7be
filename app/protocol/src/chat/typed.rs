//! What a message names: one of the agent's commands, and files.

/// The word after a leading `/`, unless it is the start of a path.
pub fn slash_command(text: &str) -> Option<&str> {
    let word = text.split_whitespace().next()?.strip_prefix('/')?;
    (!word.is_empty() && !word.contains('/')).then_some(word)
}

/// What follows each `@` that starts a word: up to a space and without the punctuation of the
/// sentence, or between double quotes.
pub fn named_paths(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('@').filter_map(|(index, _)| {
        let before = text[..index].chars().next_back();
        if before.is_some_and(|letter| !letter.is_whitespace() && letter != '(') {
            return None;
        }
        let rest = &text[index + 1..];
        let path = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split(['"', '\n']).next()?,
            None => rest
                .split(char::is_whitespace)
                .next()?
                .trim_end_matches(['.', ',', ';', ':', '!', '?', ')']),
        };
        (!path.is_empty()).then_some(path)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_no_command_and_an_address_no_path() {
        assert_eq!(slash_command(" /review now"), Some("review"));
        assert_eq!(slash_command("/etc/hosts is what?"), None);
        let text = "@a.rs, me@b.com (@src/c.rs) @ and @\"my notes.md\"?";
        assert!(named_paths(text).eq(["a.rs", "src/c.rs", "my notes.md"]));
    }
}
