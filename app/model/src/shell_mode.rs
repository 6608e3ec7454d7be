//! `!` commands in a chat: spotting one, and what its output asks for.

use linkify::LinkFinder;

/// What a chat's box holds.
#[derive(Debug, PartialEq)]
pub enum Typed<'a> {
    Message,
    /// A `!` with nothing after it.
    Bare,
    Command(&'a str),
}

/// What programs say when they find no terminal, in lower case.
const COMPLAINTS: [&str; 12] = [
    "/dev/tty",
    "a terminal is required",
    "connected to a terminal",
    "error opening terminal",
    "inappropriate ioctl",
    "no tty",
    "not a terminal",
    "not a tty",
    "not from a terminal",
    "not to a terminal",
    "terminal prompts disabled",
    "tty get",
];
/// A complaint comes first or last, and a long output that merely mentions one is no sign.
const COMPLAINT_BYTES: usize = 1024;
const LINK_SEARCH_BYTES: usize = 4096;

/// A draft is a command if it starts with `!`, after any white space.
pub fn read(draft: &str) -> Typed<'_> {
    match draft.trim_start().strip_prefix('!').map(str::trim_start) {
        None => Typed::Message,
        Some("") => Typed::Bare,
        Some(command) => Typed::Command(command),
    }
}

/// Whether the first or last KiB of the output complains of having no terminal.
pub fn needs_terminal(output: &str) -> bool {
    let start = &output[..output.floor_char_boundary(COMPLAINT_BYTES)];
    let end = &output[output.ceil_char_boundary(output.len().saturating_sub(COMPLAINT_BYTES))..];
    let text = [start, end].join("\n").to_ascii_lowercase();
    COMPLAINTS.iter().any(|complaint| text.contains(complaint))
}

/// Such as the page that a sign-in command waits for a visit to.
pub fn first_link(output: &str) -> Option<&str> {
    let start = &output[..output.floor_char_boundary(LINK_SEARCH_BYTES)];
    LinkFinder::new()
        .links(start)
        .map(|link| link.as_str())
        .find(|link| link.starts_with("https://"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_leading_mark_makes_a_command() {
        assert_eq!(
            ["hi!", " ! \n", " ! ls -l"].map(read),
            [Typed::Message, Typed::Bare, Typed::Command("ls -l")]
        );
    }

    #[test]
    fn the_first_secure_link_is_found_without_its_punctuation() {
        assert_eq!(
            first_link("Not ftp://a.example. Open https://b.example/login, then"),
            Some("https://b.example/login")
        );
    }

    #[test]
    fn a_complaint_in_the_middle_of_a_long_output_is_no_sign() {
        assert!(needs_terminal(
            "sudo: A terminal is required to read the password"
        ));
        assert!(!needs_terminal(&format!(
            "{0}not a tty{0}",
            "é".repeat(COMPLAINT_BYTES)
        )));
    }
}
