//! One tool call, as people read it, from all that its agent has reported of it.

use protocol::RowId;
use protocol::chat::{Permission, ToolCall, plain};
use serde_json::{Map, Value};

use super::acp::ToolReport;
use crate::alshival::tools::CHAT_SERVER_NAME;
use crate::text::{clipped, visible};

const TITLE_BYTES: usize = 200;
/// Of a call's input, and of its output.
const DETAIL_BYTES: usize = 16 * 1024;
const OUR_TOOLS: [(&str, &str); 6] = [
    ("list_terminals", "List terminals"),
    ("read_terminal", "Read a terminal"),
    ("read_screen", "Read a terminal's screen"),
    ("send_terminal_input", TYPING),
    ("wait_terminal", "Wait for a terminal"),
    ("open_terminal", "Open a terminal"),
];
const TYPING: &str = "Type in a terminal";
const CUT: &str = "\n[There is more than can be shown.]";

/// Gives the name of a terminal or a machine by its id, if the agent's turn may know it.
pub type Names<'a> = &'a (dyn Fn(&str) -> Option<String> + Sync);

#[derive(Default)]
pub struct Call {
    pub shown: ToolCall,
    /// `None` while it has only been asked about.
    pub row_id: Option<RowId>,
    /// Of its latest permission request.
    pub request_id: Option<RowId>,
    /// It has changed since its rows were written.
    pub is_stale: bool,
    /// The name of the terminal that it is about.
    terminal: Option<String>,
    /// Its diff shows one occurrence, and it changes each.
    replaces_all: bool,
    /// A title that did not fit, which may be all that says what it runs.
    long_title: Option<String>,
    /// The end of what its command has printed, with its escape sequences.
    printed: String,
    has_printed_more: bool,
}

impl Call {
    /// What a report leaves out, or leaves empty, stays as it was. Its edits are not taken.
    pub fn take(&mut self, report: ToolReport, names: Names<'_>) {
        let shown = &mut self.shown;
        shown.is_command |= report.is_command;
        // A command is its own title, which must not pass for one of our tools.
        let tool_title = report.title.as_deref().filter(|_| !shown.is_command);
        if let Some((label, arguments)) = tool_title.and_then(spelt_out) {
            let (named, terminal) = name_id_in(arguments, names).unzip();
            shown.title = label.into();
            shown.input = detail(named.as_deref().unwrap_or(arguments));
            self.terminal = terminal;
            self.long_title = None;
        } else if let Some(title) = report.title {
            // An agent may rename a call as it ends.
            if shown.is_command {
                shown.title = visible(&clipped(&title, TITLE_BYTES));
            } else if !is_ours(&shown.title) {
                shown.title = readable(&title);
            }
            self.long_title = (title.len() > TITLE_BYTES).then(|| detail(&title));
        }
        shown.status = report.status.unwrap_or(shown.status);
        shown.exit_code = report.exit_code.or(shown.exit_code);
        if let Some(mut input) = report.input {
            // Codex's own title leaves out the shell that runs a script.
            if let Some(command) = input["command"].as_str().filter(|_| shown.is_command) {
                shown.title = visible(&clipped(command, TITLE_BYTES));
            }
            self.replaces_all |= ["replace_all", "replaceAll"]
                .iter()
                .any(|key| input[key] == true);
            if let Value::Object(fields) = &mut input {
                self.terminal = name_ids(fields, names).or(self.terminal.take());
            }
            if let Some(input) = lines(input).filter(|input| !input.is_empty()) {
                shown.input = detail(&input);
            }
        }
        if let Some(printed) = report.printed {
            self.printed += &printed;
            let excess = self.printed.len().saturating_sub(DETAIL_BYTES);
            self.printed
                .drain(..self.printed.ceil_char_boundary(excess));
            self.has_printed_more |= excess > 0;
            shown.output = ending(&self.printed, self.has_printed_more);
        } else if let Some(output) = report.output.filter(|_| self.printed.is_empty()) {
            shown.output = match output {
                Value::String(text) if shown.is_command => ending(&text, false),
                output => clipped(&lines(unquoted(output)).unwrap_or_default(), DETAIL_BYTES),
            };
        }
        self.is_stale = true;
    }

    /// Brings a request for it up to date.
    pub fn describe(&self, request: &mut Permission) {
        let ToolCall {
            title,
            input,
            output,
            diffs,
            ..
        } = &self.shown;
        request.title = match &self.terminal {
            Some(name) if title == TYPING => format!("Type in {name}"),
            _ if self.replaces_all => format!("{title}, everywhere that this text occurs"),
            _ => title.clone(),
        };
        let long_title = self
            .long_title
            .as_deref()
            .filter(|title| !input.contains(title));
        let parts = [long_title.unwrap_or_default(), input, &visible(output)];
        request.input = parts.join("\n").trim().into();
        request.diffs.clone_from(diffs);
    }
}

fn is_ours(title: &str) -> bool {
    OUR_TOOLS.iter().any(|(_, label)| *label == title)
}

/// Each agent has its own way to title a tool by its name and its server's.
fn readable(title: &str) -> String {
    let is_titled = |tool: &str, server: &str| {
        let forms = [
            format!("mcp__{server}__{tool}"),
            format!("mcp.{server}.{tool}"),
            format!("{server}_{tool}"),
            format!("{server}: {tool}"),
            format!("{server}/{tool}"),
            format!("{tool} ({server} MCP Server)"),
        ];
        forms.iter().any(|form| form == title)
    };
    let ours = OUR_TOOLS
        .iter()
        .find(|(tool, _)| is_titled(tool, CHAT_SERVER_NAME) || is_titled(tool, "neural-terminal"));
    ours.map_or_else(
        || visible(&clipped(title, TITLE_BYTES)),
        |(_, label)| (*label).into(),
    )
}

/// Gemini gives no input, but titles a call `tool(arguments)`. Returns the label and the arguments.
fn spelt_out(title: &str) -> Option<(&'static str, &str)> {
    let (name, arguments) = title.strip_suffix(')')?.split_once('(')?;
    let (_, label) = OUR_TOOLS.iter().find(|(tool, _)| *tool == name)?;
    Some((label, arguments))
}

/// As [`name_ids`] does. Nothing is named if typed text could pass for the id.
fn name_id_in(arguments: &str, names: Names<'_>) -> Option<(String, String)> {
    let [before, after] = arguments.split("terminal_id: ").collect::<Vec<_>>()[..] else {
        return None;
    };
    let (id, rest) = after.split_once(", ").unwrap_or((after, ""));
    let name = names(id)?;
    let others = [before.strip_suffix(", ").unwrap_or(before), rest];
    let others: Vec<_> = others.into_iter().filter(|part| !part.is_empty()).collect();
    Some((format!("terminal: {name}\n{}", others.join(", ")), name))
}

/// Puts names in place of ids, and gives the terminal's.
fn name_ids(fields: &mut Map<String, Value>, names: Names<'_>) -> Option<String> {
    let mut rename = |key: &str, label: &str| {
        let name = names(fields.get(key)?.as_str()?).filter(|_| !fields.contains_key(label))?;
        fields.remove(key);
        fields.insert(label.into(), name.clone().into());
        Some(name)
    };
    rename("machine_id", "machine");
    rename("terminal_id", "terminal")
}

/// Our own tools answer with an object, as text.
fn unquoted(output: Value) -> Value {
    let object = output
        .as_str()
        .and_then(|text| serde_json::from_str(text).ok());
    object.filter(Value::is_object).unwrap_or(output)
}

/// People must be able to read what they approve, so strings are not quoted.
fn lines(value: Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text),
        Value::Object(fields) => fields
            .into_iter()
            .filter_map(|(name, value)| Some(format!("{name}: {}", lines(value)?)))
            .reduce(|all, line| all + "\n" + &line),
        other => Some(other.to_string()),
    }
}

fn detail(text: &str) -> String {
    let note = if text.len() > DETAIL_BYTES { CUT } else { "" };
    visible(&clipped(text, DETAIL_BYTES)) + note
}

/// A command's last words are the ones that matter.
fn ending(printed: &str, has_more: bool) -> String {
    let start = printed.ceil_char_boundary(printed.len().saturating_sub(DETAIL_BYTES));
    let note = if has_more || start > 0 { "…" } else { "" };
    format!("{note}{}", plain(&printed[start..]))
}

#[cfg(test)]
mod tests {
    use protocol::chat::RequestStatus;
    use serde_json::json;

    use super::*;

    fn call_after(reports: impl IntoIterator<Item = ToolReport>) -> Call {
        let mut call = Call::default();
        for report in reports {
            call.take(report, &|id| (id == "t1").then(|| "Build".into()));
        }
        call
    }

    #[test]
    fn a_request_to_type_names_its_terminal_and_hides_no_key() {
        let arguments = json!({ "terminal_id": "t1", "text": "ls\rrm x" });
        for (title, input) in [
            (
                "send_terminal_input(text: ls\rrm x, terminal_id: t1)",
                Value::Null,
            ),
            ("alshival: send_terminal_input", arguments.clone()),
            ("alshival_send_terminal_input", arguments),
        ] {
            let title = Some(title.into());
            let call = call_after([
                ToolReport {
                    title,
                    input: Some(input),
                    ..ToolReport::default()
                },
                ToolReport {
                    input: Some(json!({})),
                    ..ToolReport::default()
                },
            ]);
            let mut request = Permission {
                title: String::new(),
                input: String::new(),
                diffs: Vec::new(),
                options: Vec::new(),
                status: RequestStatus::Open,
                answer: None,
            };
            call.describe(&mut request);
            assert_eq!(request.title, "Type in Build");
            let mut lines: Vec<_> = request.input.lines().collect();
            lines.sort_unstable();
            assert_eq!(lines, ["terminal: Build", "text: ls⟨U+000D⟩rm x"]);
        }
    }

    #[test]
    fn a_command_cannot_pass_for_one_of_our_tools() {
        for title in [
            "list_terminals() (rm x); (list_terminals)",
            "alshival_read_terminal",
        ] {
            let report = ToolReport {
                title: Some(title.into()),
                is_command: true,
                ..ToolReport::default()
            };
            assert_eq!(call_after([report]).shown.title, title);
        }
    }

    #[test]
    fn a_command_keeps_the_end_of_what_it_printed() {
        let printed = |text: &str| ToolReport {
            printed: Some(text.into()),
            ..ToolReport::default()
        };
        let summary = ToolReport {
            output: Some(json!({ "exit_code": 2 })),
            ..ToolReport::default()
        };
        let call = call_after([
            printed(&"é".repeat(DETAIL_BYTES)),
            printed("\x1b[31mfailed"),
            summary,
        ]);
        assert!(call.shown.output.starts_with("…é") && call.shown.output.ends_with("éfailed"));
    }
}
