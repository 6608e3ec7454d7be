//! An agent's errors as sentences. Most pass on their model's, as JSON inside JSON.

use agent_client_protocol as acp;
use serde_json::Value;

use crate::text::clipped;

const ERROR_BYTES: usize = 1024;
/// Where the words are, the likeliest first.
const KEYS: [&str; 4] = ["error", "message", "details", "detail"];
/// Brackets at which JSON is looked for.
const MOST_TRIES: usize = 3;
const GENERIC: &str = "Internal error";

pub fn explained(error: &acp::Error) -> String {
    let headline = error.message.trim_start_matches(GENERIC);
    let headline = in_words(headline.trim_start_matches([':', ' ']));
    let words = match error.data.as_ref().and_then(words_of) {
        Some(detail) if detail.contains(&headline) => detail,
        Some(detail) if !headline.contains(&detail) => format!("{headline}: {detail}"),
        _ if headline.is_empty() => format!("code {}", i32::from(error.code)),
        _ => headline,
    };
    reported(&words)
}

pub fn reported(words: &str) -> String {
    format!(
        "The agent reported an error: {}",
        clipped(words, ERROR_BYTES)
    )
}

/// With any JSON object in it replaced by its message.
pub fn in_words(text: &str) -> String {
    let unwrapped = |(start, _)| {
        let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter();
        let words = words_of(&values.next()?.ok()?)?;
        let rest = &text[start + values.byte_offset()..];
        Some(format!("{}{words}{rest}", &text[..start]))
    };
    let mut starts = text.match_indices(['{', '[']).take(MOST_TRIES);
    starts
        .find_map(unwrapped)
        .unwrap_or_else(|| text.into())
        .trim()
        .into()
}

fn words_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(in_words(text)).filter(|text| !text.is_empty()),
        Value::Array(values) => words_of(values.first()?),
        Value::Object(fields) => KEYS.iter().find_map(|key| words_of(fields.get(*key)?)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_words_of_an_error_are_shown_and_only_once() {
        let body = r#"{"type":"error","error":{"type":"invalid","message":"Too long."}}"#;
        for (message, data, expected) in [
            ("Internal error", json!({ "message": body }), "Too long."),
            (
                &format!("Internal error: API Error: 400 {body}"),
                json!(null),
                "API Error: 400 Too long.",
            ),
            (
                "Internal error: Too long.",
                json!({ "errorName": "APIError" }),
                "Too long.",
            ),
            (
                "Invalid params",
                json!({ "details": "No such model" }),
                "Invalid params: No such model",
            ),
            ("Expected { or [", json!(null), "Expected { or ["),
            ("Internal error", json!(null), "code -32603"),
        ] {
            let error = acp::Error::new(-32603, message).data(data);
            assert_eq!(
                explained(&error),
                format!("The agent reported an error: {expected}")
            );
        }
    }
}
