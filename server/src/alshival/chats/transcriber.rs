//! Turns what an agent reports into rows, and keeps track of its tool calls.

use std::time::Duration;

use host::client::Client;
use indexmap::IndexMap;
use protocol::chat::{Body, FileChange, FileDiff, Permission, RequestStatus, ToolStatus};
use protocol::{RowId, UserId};
use tokio::time::Instant;

use super::acp::{Event, Fault, Permit, Progress, ToolReport};
use super::call::Call;
use super::diffs;
use super::scribe::Scribe;

/// A command's output goes to pages whole, so the more there is, the less often it is shown.
const OUTPUT_INTERVAL: Duration = Duration::from_millis(100);
const OUTPUT_INTERVAL_PER_BYTE: Duration = Duration::from_micros(60);
/// Calls that outlast their turn, in the background, and whose ends are still taken.
const MOST_OUTLASTING: usize = 64;

pub struct Transcriber {
    scribe: Scribe,
    /// Where the agent runs.
    host: Client,
    folder: String,
    /// By the agent's id for each.
    calls: IndexMap<String, Call>,
    outlasting: IndexMap<String, Call>,
    next_output: Instant,
    plan_id: Option<RowId>,
    /// The turn has had no answer of any kind.
    pub is_blank: bool,
    /// From here on, a tool that ends was ended by us, whatever the agent calls it.
    pub is_stopped: bool,
}

impl Transcriber {
    pub fn new(scribe: Scribe, host: Client, folder: String) -> Self {
        Self {
            scribe,
            host,
            folder,
            calls: IndexMap::new(),
            outlasting: IndexMap::new(),
            next_output: Instant::now(),
            plan_id: None,
            is_blank: true,
            is_stopped: false,
        }
    }

    pub fn sender_id(&self) -> &UserId {
        &self.scribe.sender_id
    }

    pub fn begin_turn(&mut self, sender_id: UserId) {
        self.scribe.sender_id = sender_id;
        self.is_blank = true;
        self.is_stopped = false;
    }

    /// Shows all that is unshown, and then the files that the turn changed.
    pub async fn end_turn(&mut self) -> Result<(), Fault> {
        self.show().await?;
        self.scribe.finish_prose().await?;
        self.plan_id = None;
        let mut made = Vec::new();
        for (id, mut call) in self.calls.drain(..) {
            if call.shown.status == ToolStatus::Completed {
                made.append(&mut call.shown.diffs);
            } else if call.shown.status == ToolStatus::Running && call.row_id.is_some() {
                call.shown.status = ToolStatus::Stopped;
                self.outlasting.insert(id, call);
            }
        }
        self.outlasting
            .drain(..self.outlasting.len().saturating_sub(MOST_OUTLASTING));
        let diffs = diffs::merged(made);
        if !diffs.is_empty() {
            self.scribe.place(None, Body::Changes { diffs }).await?;
        }
        Ok(())
    }

    pub fn has_open_tool(&self) -> bool {
        let mut calls = self.calls.values();
        calls.any(|call| call.row_id.is_some() && call.shown.status == ToolStatus::Running)
    }

    /// Whether an event that comes between turns is the agent carrying on by itself.
    pub fn begins_turn(&self, event: &Event) -> bool {
        match event {
            Event::Progress(Progress::Text(text) | Progress::Thought(text)) => {
                !text.trim().is_empty()
            }
            Event::Progress(Progress::Tool(report)) => report.is_start,
            Event::Progress(Progress::Plan(steps)) => !steps.is_empty(),
            Event::Permission(..) | Event::Question(..) => true,
            _ => false,
        }
    }

    /// When to call [`Self::show`].
    pub fn due(&self) -> Option<Instant> {
        let has_output = self.calls.values().any(|call| call.is_stale);
        let output = has_output.then_some(self.next_output);
        self.scribe.due().into_iter().chain(output).min()
    }

    pub async fn show(&mut self) -> Result<(), Fault> {
        if self.calls.values().any(|call| call.is_stale) {
            self.next_output = Instant::now() + OUTPUT_INTERVAL;
        }
        for call in self.calls.values_mut().filter(|call| call.is_stale) {
            self.next_output += OUTPUT_INTERVAL_PER_BYTE * call.shown.output.len() as u32;
            show_call(&mut self.scribe, call).await?;
        }
        self.scribe.show_prose().await
    }

    /// An ending is not its affair.
    pub async fn take(&mut self, event: Event) -> Result<(), Fault> {
        match event {
            Event::Progress(Progress::Text(text)) => {
                self.is_blank &= text.trim().is_empty();
                self.scribe.write(&text, false).await?;
            }
            Event::Progress(Progress::Thought(text)) => self.scribe.write(&text, true).await?,
            Event::Progress(Progress::Plan(steps)) if !steps.is_empty() => {
                self.is_blank = false;
                let plan = Body::Plan { steps };
                self.plan_id = Some(self.scribe.place(self.plan_id.clone(), plan).await?);
            }
            Event::Progress(Progress::Tool(report)) => self.write_call(*report).await?,
            Event::Progress(Progress::Notice(text)) => {
                self.scribe.place(None, Body::Notice { text }).await?;
            }
            Event::News(news) => self.scribe.chat.show(|state, _| state.hear(news)).await?,
            // Dropping a request refuses it.
            Event::Permission(..) | Event::Question(..) if self.is_stopped => {}
            Event::Permission(report, permit) => self.ask_permission(*report, permit).await?,
            Event::Question(question, asking) => {
                self.is_blank = false;
                self.scribe.ask(Body::Question(*question), asking).await?;
            }
            Event::Progress(_) | Event::Ended(_) => {}
        }
        Ok(())
    }

    async fn write_call(&mut self, report: ToolReport) -> Result<(), Fault> {
        let id = report.id.clone();
        if !report.is_start && !self.calls.contains_key(&id) {
            if let Some(mut call) = self.outlasting.shift_remove(&id) {
                self.apply(&mut call, report).await;
                if call.shown.status == ToolStatus::Running {
                    call.shown.status = ToolStatus::Stopped;
                }
                show_call(&mut self.scribe, &mut call).await?;
                self.outlasting.insert(id, call);
                return Ok(());
            }
            if report.title.is_none() {
                // A late word about a call that ended with an earlier turn.
                return Ok(());
            }
        }
        self.is_blank = false;
        let mut call = std::mem::take(self.calls.entry(id.clone()).or_default());
        let before = call.shown.status;
        let is_only_output = report.status.is_none_or(|status| status == before)
            && call.shown.is_command
            && report.input.is_none();
        self.apply(&mut call, report).await;
        let was_cut_off =
            self.is_stopped && matches!(before, ToolStatus::Running | ToolStatus::Stopped);
        let has_edited = call.shown.status == ToolStatus::Completed && !call.shown.diffs.is_empty();
        if was_cut_off && call.shown.status != ToolStatus::Running && !has_edited {
            call.shown.status = ToolStatus::Stopped;
        }
        if call.row_id.is_none() {
            call.row_id = Some(
                self.scribe
                    .place(None, Body::Tool(call.shown.clone()))
                    .await?,
            );
        }
        if !is_only_output {
            show_call(&mut self.scribe, &mut call).await?;
        }
        self.calls.insert(id, call);
        Ok(())
    }

    async fn apply(&self, call: &mut Call, mut report: ToolReport) {
        let edits = std::mem::take(&mut report.edits);
        if !edits.is_empty() {
            let earlier = std::mem::take(&mut call.shown.diffs);
            call.shown.diffs = diffs::of(edits, self.folder.clone()).await;
            let was_there = |diff: &FileDiff| {
                let mut earlier = earlier.iter();
                earlier.any(|old| old.path == diff.path && old.change == FileChange::Replaced)
            };
            mark_replaced(&mut call.shown.diffs, was_there);
        }
        // Such as where a file is moved from, or one whose diff was too large for the agent.
        if !report.touched.is_empty() {
            let known = std::mem::take(&mut call.shown.diffs);
            let mut others =
                diffs::of(std::mem::take(&mut report.touched), self.folder.clone()).await;
            others.retain(|other| known.iter().all(|diff| diff.path != other.path));
            call.shown.diffs = diffs::merged(known.into_iter().chain(others));
        }
        let Scribe {
            chats,
            chat,
            sender_id,
            ..
        } = &self.scribe;
        call.take(report, &|id| {
            chats
                .toolbox
                .name_of(sender_id, chat.channel_id.as_ref(), id)
        });
    }

    async fn ask_permission(
        &mut self,
        mut report: ToolReport,
        permit: Permit,
    ) -> Result<(), Fault> {
        self.is_blank = false;
        let id = report.id.clone();
        let mut call = std::mem::take(self.calls.entry(id.clone()).or_default());
        report.status = None;
        self.apply(&mut call, report).await;
        self.find_replaced(&mut call.shown.diffs).await;
        let Permit {
            mut options,
            asking,
        } = permit;
        // A channel has one session, so what the agent remembers would cover every member's turns.
        options.retain(|option| !option.is_lasting || self.scribe.chat.channel_id.is_none());
        let mut request = Permission {
            title: String::new(),
            input: String::new(),
            diffs: Vec::new(),
            options,
            status: RequestStatus::Open,
            answer: None,
        };
        call.describe(&mut request);
        call.request_id = self.scribe.ask(Body::Permission(request), asking).await?;
        self.calls.insert(id, call);
        Ok(())
    }

    /// An agent that writes a whole file gives no old text, whether or not the file is there.
    async fn find_replaced(&self, diffs: &mut [FileDiff]) {
        let created = diffs
            .iter()
            .filter(|diff| diff.change == FileChange::Created);
        let paths: Vec<_> = created.map(|diff| diff.path.clone()).collect();
        if !paths.is_empty() {
            let found = self
                .host
                .find_paths(self.folder.clone(), paths.clone())
                .await;
            let found: Vec<_> = paths.iter().zip(found.unwrap_or_default()).collect();
            mark_replaced(diffs, |diff| {
                found
                    .iter()
                    .any(|(path, found)| **path == diff.path && found.is_some())
            });
        }
    }
}

fn mark_replaced(diffs: &mut [FileDiff], is_there: impl Fn(&FileDiff) -> bool) {
    for diff in diffs {
        if diff.change == FileChange::Created && is_there(diff) {
            diff.change = FileChange::Replaced;
        }
    }
}

/// In its own row, and in a request for it that is still open: what was answered stays as it was read.
async fn show_call(scribe: &mut Scribe, call: &mut Call) -> Result<(), Fault> {
    call.is_stale = false;
    if call.row_id.is_some() {
        let body = Body::Tool(call.shown.clone());
        call.row_id = Some(scribe.place(call.row_id.take(), body).await?);
    }
    let open = call.request_id.as_ref().and_then(|id| {
        scribe
            .chat
            .read(|state| state.item(id).map(|item| item.row.clone()))
    });
    if let Some(row) = open.filter(|row| row.is_open_request())
        && let Body::Permission(mut request) = row.body
    {
        call.describe(&mut request);
        let follow = scribe.chat.show(move |state, _| {
            if let Some(item) = state
                .item_mut(&row.id)
                .filter(|item| item.row.is_open_request())
            {
                item.row.body = Body::Permission(request);
            }
        });
        follow.await?;
    }
    Ok(())
}
