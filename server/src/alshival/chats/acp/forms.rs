//! An agent's questions, which come as JSON schemas, and their answers.

use std::collections::BTreeMap;

use agent_client_protocol::v1::schema::{
    CreateElicitationRequest, ElicitationContentValue as Content, ElicitationMode,
    ElicitationPropertySchema,
};
use protocol::chat::{Alternative, Field, FieldKind, Question, RequestStatus};
use serde_json::{Value, json};
use url::Url;

use super::options::alternative;
use crate::text::clipped;

const MOST_FIELDS: usize = 32;
const MOST_CHOICES: usize = 100;
const TEXT_BYTES: usize = 16 * 1024;
const LABEL_BYTES: usize = 1024;

pub fn question(request: CreateElicitationRequest) -> Option<Question> {
    let (url, fields) = match request.mode {
        ElicitationMode::Url(page) => {
            let url = Url::parse(&page.url).ok();
            let url = url.filter(|url| matches!(url.scheme(), "http" | "https"))?;
            (Some(url.into()), Vec::new())
        }
        ElicitationMode::Form(form) => {
            let schema = form.requested_schema;
            let required = schema.required.unwrap_or_default();
            let fields = schema.properties.into_iter().take(MOST_FIELDS);
            let fields = fields.map(|(name, schema)| Field {
                is_required: required.contains(&name),
                ..field(name, &schema)
            });
            (None, fields.collect())
        }
        _ => return None,
    };
    Some(Question {
        text: clipped(&request.message, TEXT_BYTES),
        url,
        fields,
        status: RequestStatus::Open,
        answers: None,
    })
}

/// Read as JSON, where every kind has its title and default in the same place.
fn field(name: String, schema: &ElicitationPropertySchema) -> Field {
    let schema = json!(schema);
    let is_list = schema["type"] == "array";
    let choices = choices(if is_list { &schema["items"] } else { &schema });
    let kind = match schema["type"].as_str() {
        _ if is_list => FieldKind::SomeOf,
        _ if !choices.is_empty() => FieldKind::OneOf,
        Some("boolean") => FieldKind::Switch,
        Some("integer") => FieldKind::Integer,
        Some("number") => FieldKind::Number,
        _ if schema["_meta"]["codex"]["isSecret"] == true => FieldKind::Secret,
        _ => FieldKind::Text,
    };
    let as_text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    let values = match &schema["default"] {
        Value::Null => Vec::new(),
        Value::Array(values) => values.iter().map(as_text).collect(),
        value => vec![as_text(value)],
    };
    let text = |key: &str| Some(clipped(schema[key].as_str()?, LABEL_BYTES));
    Field {
        label: text("title").unwrap_or_else(|| clipped(&name, LABEL_BYTES)),
        description: text("description"),
        name,
        kind,
        is_required: false,
        choices,
        values,
    }
}

fn choices(schema: &Value) -> Vec<Alternative> {
    let listed = ["oneOf", "anyOf", "enum"]
        .into_iter()
        .find_map(|key| schema[key].as_array());
    let choice = |choice: &Value| {
        let value = choice.as_str().or(choice["const"].as_str())?;
        let description = choice["description"].as_str().map(Into::into);
        let name = choice["title"].as_str().unwrap_or(value);
        Some(alternative(value.into(), name, description))
    };
    let choices = listed.into_iter().flatten().filter_map(choice);
    choices.take(MOST_CHOICES).collect()
}

/// A field that was left blank is left out.
pub fn content(fields: &[Field], answers: &[Vec<String>]) -> BTreeMap<String, Content> {
    let typed = |(field, values): (&Field, &Vec<String>)| {
        let first = values.first()?;
        let value = match field.kind {
            FieldKind::SomeOf => Content::StringArray(values.clone()),
            FieldKind::Switch => Content::Boolean(first == "true"),
            FieldKind::Integer => Content::Integer(first.trim().parse().ok()?),
            FieldKind::Number => Content::Number(first.trim().parse().ok()?),
            FieldKind::Text | FieldKind::Secret | FieldKind::OneOf => {
                Content::String(first.clone())
            }
        };
        Some((field.name.clone(), value))
    };
    fields.iter().zip(answers).filter_map(typed).collect()
}
