//! What an agent reports of a tool call.

use agent_client_protocol::v1::schema::{
    ContentBlock, Diff, ToolCall, ToolCallContent, ToolCallStatus, ToolCallUpdate, ToolKind,
};
use protocol::chat::{FileChange, ToolStatus};
use serde_json::Value;

/// What is new about a call.
#[derive(Default)]
pub struct ToolReport {
    pub id: String,
    pub is_start: bool,
    pub title: Option<String>,
    pub status: Option<ToolStatus>,
    pub input: Option<Value>,
    /// In place of the output so far.
    pub output: Option<Value>,
    /// To follow it.
    pub printed: Option<String>,
    pub is_command: bool,
    pub exit_code: Option<i32>,
    pub edits: Vec<Edit>,
    /// The files that it changes, by an agent that does not show how.
    pub touched: Vec<Edit>,
}

/// A whole file, or a piece of one.
pub struct Edit {
    pub path: String,
    pub change: FileChange,
    pub old: String,
    pub new: String,
}

impl ToolReport {
    pub(super) fn of_start(call: ToolCall) -> Self {
        let meta = call.meta.clone();
        let mut update = ToolCallUpdate::from(call);
        update.meta = meta;
        Self {
            is_start: true,
            ..Self::of(update)
        }
    }

    pub(super) fn of(update: ToolCallUpdate) -> Self {
        let fields = update.fields;
        let meta = Value::from(update.meta.unwrap_or_default());
        let is_deletion = fields.kind == Some(ToolKind::Delete);
        let mut texts = Vec::new();
        let mut edits = Vec::new();
        for content in fields.content.into_iter().flatten() {
            match content {
                ToolCallContent::Content(content) => texts.extend(text(content.content)),
                ToolCallContent::Diff(diff) => edits.push(edit(diff, is_deletion)),
                _ => {}
            }
        }
        let raw_output = fields.raw_output.unwrap_or_default();
        // Codex wraps what an MCP tool takes and gives.
        let unwrapped = |value: Value, path| {
            value
                .pointer(path)
                .filter(|inner| !inner.is_null())
                .cloned()
                .unwrap_or(value)
        };
        let is_mcp_call = meta["is_mcp_tool_call"] == true;
        // Outside the standard: Codex and Claude use the first, and opencode the last.
        let exit_codes = [
            &meta["terminal_exit"]["exit_code"],
            &raw_output["exit_code"],
            &raw_output["metadata"]["exit"],
        ];
        let exit_code = exit_codes.into_iter().find_map(Value::as_i64);
        let printed = ["terminal_output_delta", "terminal_output"]
            .into_iter()
            .find_map(|key| meta[key]["data"].as_str());
        let changes_files = is_deletion || fields.kind == Some(ToolKind::Edit);
        let locations = fields.locations.filter(|_| changes_files);
        let touched = locations.into_iter().flatten().map(|location| Edit {
            path: location.path.display().to_string(),
            change: if is_deletion {
                FileChange::Deleted
            } else {
                FileChange::Edited
            },
            old: String::new(),
            new: String::new(),
        });
        // To Codex an MCP call is a command too, and its request for one has no title.
        let is_command =
            fields.kind == Some(ToolKind::Execute) && !is_mcp_call && fields.title.is_some();
        Self {
            id: update.tool_call_id.to_string(),
            is_start: false,
            title: fields
                .title
                .filter(|title| !title.is_empty())
                .map(|title| with_tool(title, &meta)),
            status: fields.status.map(status),
            input: fields.raw_input.map(|input| {
                match input["server"].is_string() && input["tool"].is_string() {
                    true => unwrapped(input, "/arguments"),
                    false => input,
                }
            }),
            output: match texts.is_empty() {
                true => Some(unwrapped(raw_output, "/result/structuredContent"))
                    .filter(|output| !output.is_null()),
                false => Some(texts.join("\n").into()),
            },
            printed: printed.map(Into::into),
            is_command: printed.is_some() || is_command,
            exit_code: exit_code.and_then(|code| code.try_into().ok()),
            edits,
            touched: touched.collect(),
        }
    }
}

/// Gemini titles an MCP call `tool(arguments)`, but one with a `command` by that alone.
fn with_tool(title: String, meta: &Value) -> String {
    match meta["gemini-cli"]["mcp"]["tool_name"].as_str() {
        Some(tool)
            if !title.starts_with(&format!("{tool}("))
                && !title.starts_with(&format!("{tool} (")) =>
        {
            format!("{tool}(command: {title})")
        }
        _ => title,
    }
}

fn status(status: ToolCallStatus) -> ToolStatus {
    match status {
        ToolCallStatus::Completed => ToolStatus::Completed,
        ToolCallStatus::Failed => ToolStatus::Failed,
        _ => ToolStatus::Running,
    }
}

/// ACP cannot tell a deleted file from an emptied one, so Codex and Gemini add a `kind`.
fn edit(diff: Diff, is_deletion: bool) -> Edit {
    let kind = diff
        .meta
        .as_ref()
        .and_then(|meta| meta.get("kind")?.as_str());
    let old = diff.old_text.unwrap_or_default();
    let change = match kind {
        Some("add") => FileChange::Created,
        Some("delete") => FileChange::Deleted,
        Some(_) => FileChange::Edited,
        None if is_deletion => FileChange::Deleted,
        None if old.is_empty() => FileChange::Created,
        None => FileChange::Edited,
    };
    Edit {
        path: diff.path.display().to_string(),
        change,
        old,
        new: diff.new_text,
    }
}

pub(super) fn text(block: ContentBlock) -> Option<String> {
    match block {
        ContentBlock::Text(block) => Some(block.text),
        ContentBlock::ResourceLink(link) => Some(link.uri),
        _ => None,
    }
}
