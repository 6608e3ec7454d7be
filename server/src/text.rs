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
    } else if text.contains(char::is_control) {
        "cannot hold line breaks or control characters".into()
    } else {
        return Ok(text.into());
    };
    Err(ErrorCode::BadInput.with(format!("The {what} {problem}.")))
}

/// A blank label counts as none.
pub fn optional_label(what: &str, text: Option<String>) -> Result<Option<String>, ApiError> {
    text.filter(|text| !text.trim().is_empty()).map(|text| label(what, &text)).transpose()
}
