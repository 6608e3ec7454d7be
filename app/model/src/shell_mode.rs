//! `!` commands in a chat: spotting one, and showing its output.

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

pub fn read(draft: &str) -> Typed<'_> {
    match draft.trim_start().strip_prefix('!').map(str::trim_start) {
        None => Typed::Message,
        Some("") => Typed::Bare,
        Some(command) => Typed::Command(command),
    }
}

pub fn needs_terminal(output: &str) -> bool {
    let start = &output[..output.floor_char_boundary(COMPLAINT_BYTES)];
    let end = &output[output.ceil_char_boundary(output.len().saturating_sub(COMPLAINT_BYTES))..];
    let text = [start, end].join("\n").to_ascii_lowercase();
    COMPLAINTS.iter().any(|complaint| text.contains(complaint))
}

/// Without escape sequences, and with only the last state of a line that redraws itself.
pub fn plain(output: &str) -> String {
    let last_states = output
        .lines()
        .map(|line| line.rsplit('\r').find(|state| !state.is_empty()).unwrap_or_default());
    let text = last_states.collect::<Vec<_>>().join("\n");
    anstream::adapter::strip_str(&text).to_string()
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
    fn output_is_shown_as_a_terminal_would_leave_it() {
        assert_eq!(plain("\x1b[31mred\x1b[0m\tok\r\n10%\r100%\r\n"), "red\tok\n100%");
    }

    #[test]
    fn a_complaint_in_the_middle_of_a_long_output_is_no_sign() {
        assert!(needs_terminal("sudo: A terminal is required to read the password"));
        assert!(!needs_terminal(&format!("{0}not a tty{0}", "é".repeat(COMPLAINT_BYTES))));
    }
}
