//! How much a chat may hold.

use protocol::chat::{AnswerStatus, Body, FileDiff, Phase, Row};
use protocol::{ApiError, ErrorCode};

use super::state::State;
use crate::store::now;

/// A chat is in memory whole while it is used.
const MAX_ROWS: usize = 2000;
pub const MAX_BYTES: usize = 16 * 1024 * 1024;
pub const OUTGROWN: &str = "The answer outgrew the chat. Start a new one.";
/// A turn that has begun may go this many times past those limits.
const TURN_ALLOWANCE: usize = 2;
const MAX_QUEUED: usize = 32;
/// A channel cannot start afresh, so it forgets its oldest rows.
const CHANNEL_ROWS: usize = 200;

impl State {
    fn exceeds(&self, times: usize) -> bool {
        let patches = |diffs: &[FileDiff]| {
            diffs
                .iter()
                .map(|diff| diff.path.len() + diff.patch.len())
                .sum::<usize>()
        };
        let bytes = |row: &Row| match &row.body {
            Body::User { text, .. } | Body::Error { text, .. } | Body::Notice { text } => {
                text.len()
            }
            Body::Reply(reply) | Body::Thought(reply) => reply.text.len() + reply.html.len(),
            Body::Tool(call) => call.input.len() + call.output.len() + patches(&call.diffs),
            Body::Permission(ask) => ask.input.len() + patches(&ask.diffs),
            Body::Changes { diffs } => patches(diffs),
            Body::Plan { steps } => steps.iter().map(|step| step.text.len()).sum(),
            Body::Question(question) => question.text.len(),
            Body::Shell(run) => run.command.len() + run.stdout.len() + run.stderr.len(),
            Body::Terminal { .. } | Body::Unknown => 0,
        };
        self.items.len() >= times * MAX_ROWS
            || self.rows().map(bytes).sum::<usize>() >= times * MAX_BYTES
    }

    pub fn is_overfull(&self) -> bool {
        self.exceeds(TURN_ALLOWANCE)
    }

    /// For each thing that a person adds.
    pub fn make_room(&mut self) -> Result<(), ApiError> {
        if self.is_channel() && self.turn.phase == Phase::Idle {
            let excess = self.items.len().saturating_sub(CHANNEL_ROWS);
            let oldest_kept = self.items.get(excess).map_or(0, |item| item.row.position);
            self.items
                .retain(|item| item.row.position >= oldest_kept || item.row.is_pending());
        }
        self.head.updated_at = now();
        match !self.is_channel() && self.exceeds(1) {
            true => Err(ErrorCode::OverLimit.with("This chat is full. Start a new one.")),
            false => Ok(()),
        }
    }

    pub fn check_queue(&self) -> Result<(), ApiError> {
        let queued = self.rows().filter(|row| {
            row.answer_status == Some(AnswerStatus::Queued) && matches!(row.body, Body::User { .. })
        });
        match queued.count() >= MAX_QUEUED {
            true => Err(ErrorCode::OverLimit.with(format!(
                "{MAX_QUEUED} messages are already waiting for Alshival."
            ))),
            false => Ok(()),
        }
    }
}
