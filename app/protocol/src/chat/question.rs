//! What an agent asks a person to fill in, or to do on a web page.

use serde::{Deserialize, Serialize};

/// Whether a permission request or a question can still be answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum RequestStatus {
    Open,
    Answered,
    /// Its turn ended first.
    #[serde(other)]
    Lapsed,
}

/// A form, which only the turn's sender may fill in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Question {
    pub text: String,
    /// A web page to visit, in place of fields.
    pub url: Option<String>,
    pub fields: Vec<Field>,
    pub status: RequestStatus,
    /// The values of each field, in their order. One that is answered without any was declined.
    pub answers: Option<Vec<Vec<String>>>,
}

/// One thing that a form asks for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Field {
    pub name: String,
    pub label: String,
    pub description: Option<String>,
    pub kind: FieldKind,
    pub is_required: bool,
    pub choices: Vec<Alternative>,
    /// What it starts with.
    pub values: Vec<String>,
}

/// What a field takes. Values are always text: a switch's is `true` or `false`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum FieldKind {
    /// Its answer goes to the agent, and is neither shown nor stored.
    Secret,
    Number,
    Integer,
    Switch,
    OneOf,
    SomeOf,
    #[default]
    #[serde(other)]
    Text,
}

/// One of the values that a field or an option can have.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Alternative {
    pub value: String,
    pub name: String,
    pub description: Option<String>,
}
