//! Terminals that an agent asks for. One desktop claims each, and its command starts only once
//! that terminal is on screen.

use std::collections::HashMap;

use std::sync::Arc;
use std::time::Duration;

use api::Caller;
use parking_lot::Mutex;
use protocol::agent::{Launch, LaunchState, OpenTerminal};

use protocol::{ApiError, ErrorCode, LaunchId, TerminalInfo, UserId};
use tokio::sync::watch;
use tokio::time::{Instant, timeout, timeout_at};

use super::holder::Holder;
use crate::access::Right;
use crate::directory::Roster;
use crate::news::{News, Topic};
use crate::terminals::{Entry, Plan, Terminals};
use crate::{requests, secret, text};

const EXPIRY: Duration = Duration::from_secs(30);
/// A call waits this long for the start, which usually spares the agent a second call.
const ANSWER_WITHIN: Duration = Duration::from_secs(2);
/// A request id is remembered this long, and a person may have this many.
const REMEMBERED: Duration = Duration::from_secs(24 * 60 * 60);
const MAX_REMEMBERED: usize = 1000;
const CALLED_OFF: &str = "The agent lost its access before the terminal started.";

struct Record {
    id: LaunchId,
    holder: Holder,
    roster: Roster,
    request_id: String,
    requested: Instant,
    /// Taken by the one desktop that claims it.
    plan: Mutex<Option<Plan>>,
    launch: watch::Sender<Launch>,
}

pub struct Launches {
    roster: Roster,
    terminals: Arc<Terminals>,
    news: News,
    records: Mutex<HashMap<UserId, Vec<Arc<Record>>>>,
}

impl Record {
    fn is_expired(&self) -> bool {
        self.requested.elapsed() >= EXPIRY
    }

    fn is_called_off(&self) -> bool {
        !self.holder.may_still_act(&self.roster.directory())
    }

    fn report(&self) -> Launch {
        let mut launch = self.launch.borrow().clone();
        if launch.state == LaunchState::Pending && self.is_expired() {
            launch.state = LaunchState::Expired;
        } else if launch.state == LaunchState::Pending && self.is_called_off() {
            launch.state = LaunchState::Failed;
            launch.message = Some(CALLED_OFF.into());
        }
        launch
    }

    fn settle(&self, state: LaunchState, message: Option<String>) {
        self.launch
            .send_modify(|launch| (launch.state, launch.message) = (state, message));
    }
}

impl Launches {
    pub fn new(roster: Roster, terminals: Arc<Terminals>, news: News) -> Self {
        Self {
            roster,
            terminals,
            news,
            records: Mutex::default(),
        }
    }

    pub fn pending_ids(&self, user_id: &UserId) -> Vec<LaunchId> {
        let records = self.records.lock();
        let newest_first = records.get(user_id).into_iter().flatten().rev();
        let recent = newest_first.take_while(|record| !record.is_expired());
        let pending = recent.filter(|record| record.report().state == LaunchState::Pending);
        let mut ids: Vec<_> = pending.map(|record| record.id.clone()).collect();
        ids.reverse();
        ids
    }

    pub(super) async fn request(
        &self,
        holder: Holder,
        arguments: OpenTerminal,
    ) -> Result<Launch, ApiError> {
        let request_id = arguments.request_id.clone();
        // A repeat does without its plan, even if that fails.
        let plan = self.plan(&holder, arguments).await;
        let record = self.find_or_add(holder, request_id, plan)?;
        let mut changes = record.launch.subscribe();
        let is_settled =
            |launch: &Launch| !matches!(launch.state, LaunchState::Pending | LaunchState::Claimed);
        if !record.is_expired() {
            let _ = timeout(ANSWER_WITHIN, changes.wait_for(is_settled)).await;
        }
        Ok(record.report())
    }

    /// Under one lock, so that concurrent repeats find the first.
    fn find_or_add(
        &self,
        holder: Holder,
        request_id: String,
        plan: Result<Plan, ApiError>,
    ) -> Result<Arc<Record>, ApiError> {
        let user_id = holder.caller.user_id.clone();
        let mut records = self.records.lock();
        let own = records.entry(user_id.clone()).or_default();
        own.retain(|record| record.requested.elapsed() < REMEMBERED);
        for record in own.iter().filter(|record| record.is_expired()) {
            *record.plan.lock() = None;
        }
        if let Some(first) = own
            .iter()
            .find(|record| record.holder.is_peer_of(&holder) && record.request_id == request_id)
        {
            return Ok(first.clone());
        }
        if own.len() >= MAX_REMEMBERED {
            return Err(ErrorCode::OverLimit.with(format!(
                "There have been {MAX_REMEMBERED} launches in a day. Use an open terminal."
            )));
        }
        let plan = Mutex::new(Some(plan?));
        if !self.news.has_page(&user_id) {
            return Err(ErrorCode::WrongState
                .with("No desktop is connected. Ask the person to open Neural Terminal."));
        }
        let launch = watch::Sender::new(Launch {
            state: LaunchState::Pending,
            terminal_id: None,
            message: None,
        });
        let record = Arc::new(Record {
            id: secret::random().into(),
            holder,
            roster: self.roster.clone(),
            request_id,
            requested: Instant::now(),
            plan,
            launch,
        });
        own.push(record.clone());
        self.news.tell(&user_id, Topic::Launches);
        Ok(record)
    }

    async fn plan(&self, holder: &Holder, arguments: OpenTerminal) -> Result<Plan, ApiError> {
        let OpenTerminal {
            request_id,
            command,
            title,
            cwd,
            credential,
            machine_id,
        } = arguments;
        requests::check(&request_id)?;
        let command = text::command(&command.unwrap_or_default())?;
        let title = text::optional_label("title", title)?;
        let machines = &self.terminals.machines;
        let machine = machine_id
            .map(|id| machines.find(&holder.caller.user_id, &id.into()))
            .transpose()?;
        let plan = Plan {
            title,
            command,
            machine,
            is_credential: credential == Some(true),
            ..Plan::new(holder.channel_id.clone())
        };
        let (_, host) = self.terminals.host_for(&holder.caller, &plan).await?;
        let folder = host.client.find_folder(cwd.unwrap_or_default()).await?;
        Ok(Plan {
            folder: Some(folder),
            ..plan
        })
    }

    pub async fn claim(&self, caller: &Caller, id: &LaunchId) -> Result<TerminalInfo, ApiError> {
        let find = |own: &Vec<Arc<Record>>| own.iter().find(|record| record.id == *id).cloned();
        let record = self.records.lock().get(&caller.user_id).and_then(find);
        let record = record.ok_or_else(|| crate::access::not_found("launch"))?;
        if record.is_called_off() {
            return Err(ErrorCode::WrongState.with(CALLED_OFF));
        }
        let plan = record.plan.lock().take().filter(|_| !record.is_expired());
        let plan = plan.ok_or_else(|| {
            ErrorCode::WrongState.with("The launch has expired, or another desktop has it.")
        })?;
        let entry = self
            .terminals
            .prepare(caller, plan)
            .await
            .inspect_err(|error| record.settle(LaunchState::Failed, Some(error.message.clone())))?;
        record.launch.send_replace(Launch {
            state: LaunchState::Claimed,
            terminal_id: Some(entry.id.clone()),
            message: None,
        });
        self.news.tell(&caller.user_id, Topic::Launches);
        tokio::spawn(start_once_on_screen(
            self.terminals.clone(),
            record,
            entry.clone(),
        ));
        Ok(entry.info(Right::Manage))
    }
}

async fn start_once_on_screen(terminals: Arc<Terminals>, record: Arc<Record>, entry: Arc<Entry>) {
    let on_screen = entry
        .removed
        .run_until_cancelled(entry.seen_by_creator.cancelled());
    let (state, problem) = match timeout_at(record.requested + EXPIRY, on_screen).await {
        Ok(Some(())) if record.is_called_off() => (LaunchState::Failed, Some(CALLED_OFF.into())),
        Ok(Some(())) => match terminals.start(&entry).await {
            Ok(()) => {
                if let Some(chat) = record.holder.chat() {
                    (chat.on_launch)(entry.id.clone(), entry.title());
                }
                return record.settle(LaunchState::Started, None);
            }
            Err(error) => (LaunchState::Failed, Some(error.message)),
        },
        Ok(None) => (
            LaunchState::Failed,
            Some("The person closed the terminal, or its machine went away.".into()),
        ),
        Err(_) => (LaunchState::Expired, None),
    };
    terminals.remove(&entry);
    record.settle(state, problem);
}
