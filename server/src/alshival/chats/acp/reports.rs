//! What an agent reports, in our own terms and within our own limits.

use agent_client_protocol::v1::schema::{
    AvailableCommand, Notice, PlanEntry, PlanEntryStatus, SessionUpdate,
};
use protocol::chat::{AgentOption, SlashCommand, Step, StepStatus, Usage};

use super::tools::{ToolReport, text};
use super::{Event, errors, options};
use crate::text::clipped;

const MOST_STEPS: usize = 100;
const MOST_COMMANDS: usize = 200;
const LINE_BYTES: usize = 500;

/// What goes into the conversation.
pub enum Progress {
    Text(String),
    Thought(String),
    Plan(Vec<Step>),
    Tool(Box<ToolReport>),
    Notice(String),
    /// Why it is taking long.
    Delay(String),
    /// Whether it is at work, by an agent that says so.
    Busy(bool),
    /// The turn has failed, however it ends.
    Failure(String),
    /// It shows only that the agent is alive.
    Other,
}

/// What is now true of the session.
pub enum News {
    Options(Vec<AgentOption>),
    OptionValue { id: &'static str, value: String },
    Commands(Vec<SlashCommand>),
    Usage(Usage),
    Title(String),
}

pub fn event(update: SessionUpdate) -> Event {
    match update {
        SessionUpdate::ConfigOptionUpdate(update) => {
            Event::News(News::Options(options::converted(update.config_options)))
        }
        SessionUpdate::CurrentModeUpdate(update) => Event::News(News::OptionValue {
            id: options::MODE,
            value: update.current_mode_id.to_string(),
        }),
        SessionUpdate::AvailableCommandsUpdate(update) => {
            let commands = update.available_commands.into_iter().take(MOST_COMMANDS);
            Event::News(News::Commands(commands.map(command).collect()))
        }
        SessionUpdate::UsageUpdate(usage) => Event::News(News::Usage(Usage {
            used: usage.used,
            size: usage.size,
        })),
        SessionUpdate::SessionInfoUpdate(info) => match info.title.take() {
            Some(title) => Event::News(News::Title(title)),
            None => Event::Progress(Progress::Other),
        },
        other => Event::Progress(progress(other).unwrap_or(Progress::Other)),
    }
}

fn progress(update: SessionUpdate) -> Option<Progress> {
    Some(match update {
        SessionUpdate::AgentMessageChunk(chunk) => Progress::Text(text(chunk.content)?),
        SessionUpdate::AgentThoughtChunk(chunk) => Progress::Thought(text(chunk.content)?),
        SessionUpdate::ToolCall(call) => Progress::Tool(ToolReport::of_start(call).into()),
        SessionUpdate::ToolCallUpdate(update) => Progress::Tool(ToolReport::of(update).into()),
        SessionUpdate::Plan(update) => plan(update.entries),
        SessionUpdate::Notice(notice) => Progress::Notice(sentence(notice)),
        _ => return None,
    })
}

pub fn plan(entries: Vec<PlanEntry>) -> Progress {
    Progress::Plan(entries.into_iter().take(MOST_STEPS).map(step).collect())
}

fn sentence(notice: Notice) -> String {
    let text = match notice.description {
        Some(description) => format!("{}: {}", notice.title, errors::in_words(&description)),
        None => errors::in_words(&notice.title),
    };
    clipped(&text, LINE_BYTES)
}

fn command(command: AvailableCommand) -> SlashCommand {
    SlashCommand {
        name: clipped(&command.name, LINE_BYTES),
        description: clipped(&command.description, LINE_BYTES / 2),
    }
}

fn step(entry: PlanEntry) -> Step {
    Step {
        text: clipped(&entry.content, LINE_BYTES),
        status: match entry.status {
            PlanEntryStatus::InProgress => StepStatus::InProgress,
            PlanEntryStatus::Completed => StepStatus::Completed,
            _ => StepStatus::Pending,
        },
    }
}
