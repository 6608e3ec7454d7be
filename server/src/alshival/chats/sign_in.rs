//! Signing an agent in from its chat.

use std::sync::Arc;

use api::Caller;
use protocol::chat::{Body, SignInMethod, SigningIn};
use protocol::{ApiError, ErrorCode, RowId};

use super::Chats;
use super::actor::Actor;
use super::chat::Chat;
use super::state::State;
use crate::access::{self, Right};
use crate::terminals::{Entry, Plan};

fn offered(
    state: &State,
    actor: &Actor,
    row_id: &RowId,
    id: &str,
) -> Result<SignInMethod, ApiError> {
    let Some(Body::Error {
        sign_in,
        failed_row_id,
        ..
    }) = state.item(row_id).map(|item| &item.row.body)
    else {
        return Err(access::not_found("row"));
    };
    let failed = failed_row_id
        .as_ref()
        .and_then(|id| state.item(id)?.envelope.as_ref());
    actor.require_sender(failed.map(|envelope| &envelope.sender_id))?;
    let method = sign_in.iter().find(|method| method.id == id).cloned();
    method.ok_or_else(|| ErrorCode::BadInput.with("The agent offers no such way to sign in."))
}

impl Chats {
    pub(super) async fn begin_sign_in(
        &self,
        caller: &Caller,
        chat: Arc<Chat>,
        row_id: RowId,
        method_id: &str,
    ) -> Result<SigningIn, ApiError> {
        let actor = self.actor(caller, &chat.id);
        let method = chat.read(|state| offered(state, &actor, &row_id, method_id))?;
        let Some(command) = method.command else {
            let begin = chat.change(move |state, controls| {
                state.retry(&actor, &row_id)?;
                controls.sign_in = Some(method.id);
                Ok(SigningIn { terminal: None })
            });
            return begin.await;
        };
        // Pressing again gives the same terminal, and after one has failed a new one.
        let mut latest = chat.sign_in_terminal.lock().await;
        let open = latest
            .as_ref()
            .filter(|(own, _)| *own == command)
            .and_then(|(_, id)| {
                let entry = self.toolbox.terminals.find(caller, id, Right::Manage).ok();
                entry.filter(|entry| entry.is_running())
            });
        if let Some(entry) = open {
            return Ok(SigningIn {
                terminal: Some(entry.info(Right::Manage)),
            });
        }
        let entry = self
            .open_sign_in_terminal(caller, &chat, command.clone())
            .await?;
        *latest = Some((command, entry.id.clone()));
        drop(latest);
        let terminal = Some(entry.info(Right::Manage));
        self.spawn(&chat.clone(), async move {
            if chat.closed.run_until_cancelled(entry.exit_code()).await == Some(Some(0)) {
                // A retry meanwhile has put another row in its place.
                let retry = chat.change(move |state, _| {
                    let obstacle = state.rows().rfind(|row| row.is_obstacle());
                    state.retry(&actor, &obstacle.map_or(row_id, |row| row.id.clone()))
                });
                let _ = retry.await;
            }
        });
        Ok(SigningIn { terminal })
    }

    /// Paused, where the agent runs.
    async fn open_sign_in_terminal(
        &self,
        caller: &Caller,
        chat: &Chat,
        command: String,
    ) -> Result<Arc<Entry>, ApiError> {
        let machines = &self.launcher.machines;
        let setting = chat.read(|state| state.head.setting.clone());
        let machine = setting
            .machine_id
            .map(|id| machines.find(&caller.user_id, &id));
        // Only a channel's own terminal runs as the account of its agent.
        let channel_id = chat
            .channel_id
            .clone()
            .filter(|_| machines.local.is_per_person());
        let plan = Plan {
            title: Some("Agent sign-in".into()),
            machine: machine.transpose()?,
            folder: setting.cwd,
            command: Some(command),
            is_credential: true,
            ..Plan::new(channel_id)
        };
        let terminals = &self.toolbox.terminals;
        let entry = terminals.prepare(caller, plan).await?;
        terminals
            .start(&entry)
            .await
            .inspect_err(|_| terminals.remove(&entry))?;
        Ok(entry)
    }
}
