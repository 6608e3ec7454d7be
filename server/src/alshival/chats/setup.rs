//! What people can ask about a chat's folder, machine and agent.

use api::Caller;
use api::alshival::setup::SetupService;
use protocol::chat::{Agents, ChatInfo, Paths, Phase, Row, Setting, SigningIn};
use protocol::{ApiError, ChatId, ErrorCode, MachineId, RowId, TerminalId};

use super::Chats;
use super::state::{Reported, State};
use crate::access::Right;
use crate::files::check_path;
use crate::requests;
use crate::store::chats::{self, ChatRow};
use crate::store::now;

/// For each person.
const MAX_CHATS: usize = 500;

impl Chats {
    /// With its folder in absolute form.
    async fn checked(&self, caller: &Caller, setting: Setting) -> Result<Setting, ApiError> {
        let given =
            |text: Option<String>| Some(text?.trim().to_owned()).filter(|text| !text.is_empty());
        let mut setting = Setting {
            cwd: given(setting.cwd),
            agent: given(setting.agent),
            machine_id: setting.machine_id,
        };
        if setting == Setting::default() {
            return Ok(setting);
        }
        let venue = self
            .launcher
            .venue_for(&caller.user_id, setting.machine_id.as_ref())
            .await?;
        if let Some(cwd) = setting.cwd {
            check_path(&cwd)?;
            setting.cwd = Some(venue.folder(Some(cwd)).await?);
        }
        if let Some(id) = &setting.agent {
            setting.agent = Some(self.launcher.agent(&venue, Some(id)).await?.id().into());
        }
        Ok(setting)
    }

    /// As much of a terminal's place as a chat can have. A paused one's folder is not for agents.
    async fn beside(&self, caller: &Caller, id: &TerminalId) -> Option<Setting> {
        let entry = self.toolbox.terminals.find(caller, id, Right::Join).ok()?;
        let machine = entry.machine();
        if machine.is_some_and(|machine| machine.owner_id != caller.user_id) {
            return None;
        }
        let on_machine = Setting {
            machine_id: machine.map(|machine| machine.id.clone()),
            ..Setting::default()
        };
        let in_folder = async {
            let terminal = entry
                .terminal()
                .ok()
                .filter(|_| !entry.summary().is_paused)?;
            let cwd = terminal.folder().await.ok()?;
            self.checked(
                caller,
                Setting {
                    cwd,
                    ..on_machine.clone()
                },
            )
            .await
            .ok()
        };
        Some(in_folder.await.unwrap_or(on_machine))
    }
}

#[async_trait::async_trait]
impl SetupService for Chats {
    async fn create(
        &self,
        caller: &Caller,
        setting: Setting,
        cwd_of: Option<TerminalId>,
        request_id: Option<&str>,
    ) -> Result<ChatInfo, ApiError> {
        let id = requests::new_id(caller, "chat", request_id)?;
        if let Some(first) = self.index.find(&caller.user_id, &id) {
            return Ok(first);
        }
        let beside = match cwd_of.filter(|_| setting.cwd.is_none() && setting.machine_id.is_none())
        {
            Some(terminal_id) => self.beside(caller, &terminal_id).await,
            None => None,
        };
        let setting = match (beside, setting.agent.clone()) {
            (Some(beside), None) => beside,
            (Some(beside), agent) => self.checked(caller, Setting { agent, ..beside }).await?,
            (None, _) => self.checked(caller, setting).await?,
        };
        let user_id = caller.user_id.clone();
        let index = self.index.clone();
        let create = move |db: &mut rusqlite::Connection| {
            if let Some(first) = index.find(&user_id, &id) {
                return Ok(first);
            }
            if index.of(&user_id).len() >= MAX_CHATS {
                let refusal = format!("You already have {MAX_CHATS} chats. Delete one first.");
                return Err(ErrorCode::OverLimit.with(refusal).into());
            }
            let head = ChatRow {
                id,
                owner_id: Some(user_id),
                updated_at: now(),
                setting,
                ..ChatRow::default()
            };
            chats::put(db, &head)?;
            let state = State::new(head, Vec::new());
            index.add(&state);
            Ok(state.info())
        };
        self.store.write(create).await
    }

    async fn configure(
        &self,
        caller: &Caller,
        id: &ChatId,
        setting: Setting,
    ) -> Result<ChatInfo, ApiError> {
        let chat = self.find_private(caller, id).await?;
        let setting = self.checked(caller, setting).await?;
        chat.change(move |state, controls| {
            if state.head.setting == setting {
                return Ok(state.info());
            }
            if state.shown_turn().phase != Phase::Idle || state.rows().any(Row::is_running_command)
            {
                return Err(ErrorCode::WrongState
                    .with("The chat is at work. Stop it, or wait, and try again."));
            }
            let before = std::mem::replace(&mut state.head.setting, setting);
            let now = &state.head.setting;
            let is_same_agent = before.agent == now.agent && before.machine_id == now.machine_id;
            state.reported = Reported {
                offers: state.reported.offers.take().filter(|_| is_same_agent),
                usage: None,
            };
            // An agent keeps its sessions by folder.
            state.head.session_id = None;
            controls.tuner = None;
            // What kept the last one from starting may not hold for this one.
            state.clear_obstacles();
            Ok(state.info())
        })
        .await
    }

    async fn agents(
        &self,
        caller: &Caller,
        machine_id: Option<&MachineId>,
    ) -> Result<Agents, ApiError> {
        let venue = self.launcher.venue_for(&caller.user_id, machine_id).await?;
        self.launcher.agents(&venue).await
    }

    async fn start_agent(&self, caller: &Caller, id: &ChatId) -> Result<(), ApiError> {
        let chat = self.find_private(caller, id).await?;
        chat.show(|state, _| match state.shown_turn().phase {
            Phase::Idle => {
                state.wants_agent = true;
                Ok(())
            }
            Phase::Starting | Phase::Waiting => Ok(()),
            _ => Err(ErrorCode::WrongState.with("The agent is at work. Stop it first.")),
        })
        .await?
    }

    async fn set_option(
        &self,
        caller: &Caller,
        id: &ChatId,
        option_id: String,
        value: String,
    ) -> Result<(), ApiError> {
        let chat = self.find_private(caller, id).await?;
        let wanted = value.clone();
        let live = chat.change(move |state, controls| {
            let mut options = state
                .reported
                .offers
                .iter()
                .flat_map(|offers| &offers.options);
            let option = options.find(|option| option.id == option_id && option.offers(&wanted));
            let unknown = || {
                ErrorCode::BadInput.with("The agent has no such option, or no such value for it.")
            };
            let option = option.cloned().ok_or_else(unknown)?;
            match controls.tuner.clone() {
                Some(tuner) => Ok(Some((tuner, option))),
                None if state.turn.phase != Phase::Idle => {
                    Err(ErrorCode::WrongState.with("The agent is starting. Try again in a moment."))
                }
                // The next agent is given it as it starts.
                None => {
                    state.set_option(&option.id, wanted);
                    Ok(None)
                }
            }
        });
        let Some((tuner, option)) = live.await? else {
            return Ok(());
        };
        let set = tuner.set(&option, &value).await;
        let all = set.map_err(|cause| ErrorCode::OutsideFailure.with(cause))?;
        chat.record(move |state, _| match all {
            Some(all) => state.offers_mut().options = all,
            None => state.set_option(&option.id, value),
        })
        .await
    }

    async fn sign_in(
        &self,
        caller: &Caller,
        id: &ChatId,
        row_id: RowId,
        method_id: &str,
    ) -> Result<SigningIn, ApiError> {
        let chat = self.find(caller, id).await?;
        self.begin_sign_in(caller, chat, row_id, method_id).await
    }

    async fn search_files(
        &self,
        caller: &Caller,
        id: &ChatId,
        query: String,
    ) -> Result<Paths, ApiError> {
        let chat = self.find_private(caller, id).await?;
        if !query.is_empty() {
            check_path(&query)?;
        }
        let folder = chat.read(|state| state.head.setting.cwd.clone());
        let venue = self.launcher.venue_of(&chat).await?;
        let paths = venue.host.search(folder.unwrap_or_default(), query).await?;
        Ok(Paths { paths })
    }
}
