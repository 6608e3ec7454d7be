//! Checks on short text that people type.

use protocol::limits::TITLE_CHARS;
use protocol::{ApiError, ErrorCode};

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
    text.filter(|text| !text.trim().is_empty()).map(|text| label(what, &text)).transpose()
}

/// These would let one name pass for another. Joiners are left, for Persian and emoji.
fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}
