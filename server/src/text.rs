//! Checks on text that people type.

use protocol::limits::{MESSAGE_BYTES, TITLE_CHARS};
use protocol::{ApiError, ErrorCode, GitIdentity};

const EMAIL_BYTES: usize = 254;

/// A title or a name, without the spaces around it. `what` names it in a refusal.
pub fn label(what: &str, text: &str) -> Result<String, ApiError> {
    let text = text.trim();
    let problem = if text.is_empty() {
        "cannot be empty".into()
    } else if text.chars().count() > TITLE_CHARS {
        format!("can have at most {TITLE_CHARS} characters")
    } else if text.contains(is_hidden) {
        "cannot hold line breaks, control characters or invisible ones".into()
    } else {
        return Ok(text.into());
    };
    Err(ErrorCode::BadInput.with(format!("The {what} {problem}.")))
}

/// A blank label counts as none.
pub fn optional_label(what: &str, text: Option<String>) -> Result<Option<String>, ApiError> {
    text.filter(|text| !text.trim().is_empty())
        .map(|text| label(what, &text))
        .transpose()
}

/// A blank part counts as none. An address may come in its angle brackets.
pub fn git_identity(git: GitIdentity) -> Result<GitIdentity, ApiError> {
    let email = git
        .email
        .as_deref()
        .map(|email| email.trim().trim_matches(['<', '>']))
        .filter(|email| !email.is_empty());
    let is_stray = |character: char| {
        character.is_whitespace() || is_hidden(character) || "<>".contains(character)
    };
    if email.is_some_and(|email| {
        !email.contains('@') || email.contains(is_stray) || email.len() > EMAIL_BYTES
    }) {
        return Err(ErrorCode::BadInput.with("Give one email address, such as you@example.com."));
    }
    Ok(GitIdentity {
        email: email.map(Into::into),
        name: optional_label("name", git.name)?,
    })
}

/// A chat message, without the blank lines around it.
pub fn message(text: &str) -> Result<String, ApiError> {
    if text.len() > MESSAGE_BYTES {
        return Err(ErrorCode::TooLarge.with("A message can have at most 64 KiB."));
    }
    let text = text.replace("\r\n", "\n");
    match text.trim_start_matches('\n').trim_end() {
        "" => Err(ErrorCode::BadInput.with("The message is empty.")),
        text if text.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t')) => {
            Err(ErrorCode::BadInput.with(
                "A message cannot hold control characters, such as a terminal's colour codes.",
            ))
        }
        text => Ok(text.into()),
    }
}

/// A blank command counts as none.
pub fn command(text: &str) -> Result<Option<String>, ApiError> {
    if text.len() > MESSAGE_BYTES || text.contains('\0') {
        return Err(ErrorCode::BadInput.with("A command can have at most 64 KiB, and no NUL."));
    }
    Ok(Some(text.replace("\r\n", "\n")).filter(|text| !text.trim().is_empty()))
}

/// The start of a text, with an ellipsis if there was more.
pub fn clipped(text: &str, bytes: usize) -> String {
    match text.len() > bytes {
        true => format!("{}…", text[..text.floor_char_boundary(bytes)].trim_end()),
        false => text.into(),
    }
}

/// These would let one name pass for another. Joiners are left, for Persian and emoji.
fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// With each character that would be hidden, or would hide others, spelt out. Lines and tabs stay.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match is_hidden(character) && !matches!(character, '\n' | '\t') {
            true => shown += &format!("⟨U+{:04X}⟩", u32::from(character)),
            false => shown.push(character),
        }
    }
    shown
}
