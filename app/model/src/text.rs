//! Small pieces of text for shells and for people.

/// One word for a POSIX shell, whatever it holds.
pub fn shell_quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// How many lines a paste holds. A final line break starts no new one.
pub fn pasted_lines(text: &str) -> usize {
    text.replace("\r\n", "\n")
        .split_terminator(['\r', '\n'])
        .count()
}

/// Code as it can be pasted without running: no control characters, no final line break, and no
/// `$ ` that only stands for a prompt.
pub fn insertable(code: &str) -> String {
    let code = code.replace(
        |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'),
        "",
    );
    let lines = code.trim_matches('\n').trim_end().lines();
    let commands: Option<Vec<_>> = lines.clone().map(|line| line.strip_prefix("$ ")).collect();
    commands.unwrap_or_else(|| lines.collect()).join("\n")
}

/// Such as `45 s` or `3 min 20 s`.
pub fn duration(milliseconds: u64) -> String {
    match milliseconds / 1000 {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}

/// The text with nothing hidden in it: a character that would not show is written as its code.
pub fn revealed(text: &str) -> String {
    let is_hidden = |character: char| {
        character.is_control() && !"\n\t".contains(character)
            || matches!(character, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
    };
    let shown = |character: char| match is_hidden(character) {
        true => character.escape_default().to_string(),
        false => character.to_string(),
    };
    text.replace("\r\n", "\n").chars().map(shown).collect()
}

/// Someone else's command as one line that holds no key but those that show.
pub fn harmless_line(text: &str) -> String {
    let is_unseen = |character: char| {
        character.is_whitespace() && character != ' '
            || matches!(
                character,
                '\u{ad}' | '\u{61c}' | '\u{200c}'..='\u{200f}' | '\u{feff}'
            )
    };
    let shown = |character: char| match is_unseen(character) {
        true => character.escape_default().to_string(),
        false => character.to_string(),
    };
    revealed(&text.chars().map(shown).collect::<String>())
}

/// The text from a little before a word, in any letter case, so that a short line shows the word.
pub fn from_near(text: &str, word: &str) -> String {
    const BEFORE: usize = 30;
    let lowered = text.to_lowercase();
    let position = lowered
        .find(&word.to_lowercase())
        .map_or(0, |start| lowered[..start].chars().count());
    match position.saturating_sub(BEFORE) {
        0 => text.into(),
        skipped => std::iter::once('…')
            .chain(text.chars().skip(skipped))
            .collect(),
    }
}

/// A long text's two ends, with the size of what lies between them.
pub fn abridged(text: &str) -> String {
    const HEAD: usize = 90;
    const TAIL: usize = 40;
    let characters: Vec<_> = text.chars().collect();
    let shown = |part: &[char]| revealed(&String::from_iter(part)).replace('\n', "↵");
    match characters.len().saturating_sub(HEAD + TAIL) {
        0 => shown(&characters),
        left_out => format!(
            "{}\n… {left_out} more characters …\n{}",
            shown(&characters[..HEAD]),
            shown(&characters[HEAD + left_out..])
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_is_inserted_without_what_would_run_it() {
        assert_eq!(insertable("$ make\r\n$ ls\n\n"), "make\nls");
        assert_eq!(insertable("a\x1b[201~\rb\n$ c\n"), "a[201~b\n$ c");
    }

    #[test]
    fn a_suggestion_can_hold_no_key_that_runs_or_hides_anything() {
        assert_eq!(harmless_line("ls 'a b' é"), "ls 'a b' é");
        assert_eq!(
            harmless_line("a\r\nb\t\x1b[201~\x0f\u{85}\u{202e}\u{200f}\u{a0}"),
            r"a\r\nb\t\u{1b}[201~\u{f}\u{85}\u{202e}\u{200f}\u{a0}"
        );
    }

    #[test]
    fn a_found_word_comes_near_the_start() {
        assert_eq!(
            from_near("the Deploy failed", "deploy"),
            "the Deploy failed"
        );
        assert_eq!(
            from_near(&format!("{}Deploy", "é".repeat(99)), "DEPLOY"),
            format!("…{}Deploy", "é".repeat(30))
        );
    }

    #[test]
    fn a_preview_hides_nothing() {
        let padded = abridged(&format!("ls{}; rm\n", " ".repeat(2000)));
        assert!(padded.contains("1877 more characters") && padded.ends_with("; rm↵"));
        assert_eq!(
            revealed("é\r\nls\x1b[8m\rrm\u{202e}"),
            "é\nls\\u{1b}[8m\\rrm\\u{202e}"
        );
    }

    #[test]
    fn quoting_survives_quotes_and_substitutions() {
        assert_eq!(shell_quoted("it's $(here)"), r"'it'\''s $(here)'");
    }

    #[test]
    fn lines_are_counted_with_any_line_ending() {
        assert_eq!(
            ["a", "a\r\n", "a\r\nb", "a\rb\n"].map(pasted_lines),
            [1, 1, 2, 2]
        );
    }

    #[test]
    fn durations_use_the_two_largest_units() {
        assert_eq!(
            [45_900, 200_000, 7_500_000].map(duration),
            ["45 s", "3 min 20 s", "2 h 5 min"]
        );
    }
}
