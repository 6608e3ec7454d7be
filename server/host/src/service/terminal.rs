//! Making a terminal, and answering calls about one.

use engine::{Setup, Summary, Terminal};
use protocol::{ApiError, ErrorCode, TerminalId, keys};
use serde::Serialize;

use super::Host;
use crate::link::{Answer, Ask, Blueprint, Broken, Sender, Stream, time_since_boot};
use crate::shell::History;

pub async fn create(
    host: &Host,
    id: TerminalId,
    blueprint: Blueprint,
) -> Result<Summary, ApiError> {
    let Blueprint {
        size,
        folder,
        command,
        history,
        inherits_history,
        ends_history,
        variables,
        is_paused,
        origin,
    } = blueprint;
    // With the dot, a folder that this account cannot enter counts as gone.
    let folder = folder
        .map(|folder| host.workspace_root.join(folder))
        .filter(|folder| folder.join(".").is_dir());
    let folder = folder.unwrap_or_else(|| host.workspace_root.clone());
    let own_files = history
        .as_deref()
        .filter(|_| ends_history)
        .map(|owner| host.shell.history_files(owner));
    let history = history.as_deref().map(|owner| History {
        owner,
        is_inherited: inherits_history,
    });
    let mut command = host.shell.command(&id, folder, history, command);
    command.environment.extend(
        variables
            .into_iter()
            .map(|(name, value)| (name.into(), value.into())),
    );
    let terminal = host.engine.terminal(Setup {
        command,
        size,
        pause_marker: host.shell.pause_marker(&id),
        origin,
    });
    if is_paused {
        terminal.pause().await.map_err(failed)?;
    }
    let summary = terminal.summary().borrow().clone();
    host.terminals
        .add(id, terminal, own_files.unwrap_or_default())?;
    Ok(summary)
}

pub async fn answer(host: &Host, id: TerminalId, ask: Ask, stream: Stream) -> Result<(), Broken> {
    let Stream {
        mut sender,
        mut receiver,
    } = stream;
    let Some(terminal) = host.terminals.get(&id) else {
        let unknown = ErrorCode::WrongState.with("The terminal is gone.");
        return sender.message(&Err::<(), _>(unknown)).await;
    };
    let (terminal, ask) = match ask {
        Ask::AsOutsider(ask) => (terminal.for_outsider(), *ask),
        ask => (terminal, ask),
    };
    let reply = Reply {
        sender,
        terminal: &terminal,
    };
    match ask {
        Ask::Start => {
            reply
                .or_refuse(terminal.start().await.map_err(failed))
                .await
        }
        Ask::End | Ask::Remove => {
            if matches!(ask, Ask::Remove) {
                host.terminals.remove(&id);
            }
            terminal.end().await;
            reply.with(()).await
        }
        Ask::Pause => {
            reply
                .with(terminal.pause().await.err().map(|error| error.to_string()))
                .await
        }
        Ask::Resume { not_after } if not_after.is_some_and(|deadline| clock() >= deadline) => {
            let late = ErrorCode::TooLate
                .with("The request was held up on its way, so nothing was changed.");
            reply.or_refuse(Err::<(), _>(late)).await
        }
        Ask::Resume { .. } => {
            terminal.resume().await;
            reply.with(()).await
        }
        Ask::Folder => {
            let folder = terminal.folder().await;
            reply
                .with(folder.as_ref().and_then(|folder| folder.to_str()))
                .await
        }
        Ask::ConcealPast => {
            terminal.conceal_past().await;
            reply.with(()).await
        }
        Ask::StopConcealing => {
            terminal.stop_concealing().await;
            reply.with(()).await
        }
        Ask::AsOutsider(_) => Err(Broken::Rubbish),
        Ask::Command { number, most_bytes } => {
            reply.with(terminal.command(number, most_bytes).await).await
        }
        Ask::Listens(port) => reply.with(terminal.listener(port).await.is_some()).await,
        Ask::Inspect => reply.with(terminal.inspect().await).await,
        Ask::Text => reply.with(terminal.text().await).await,
        Ask::Copied(number) => reply.with(terminal.copied(number).await).await,
        Ask::Read { after, max_bytes } => reply.with(terminal.read(after, max_bytes).await).await,
        Ask::Screen => reply.with(terminal.screen().await).await,
        Ask::SendInput { text, keys } => {
            reply
                .or_refuse(send_input(&terminal, text, &keys).await)
                .await
        }
        Ask::Wait(until) => tokio::select! {
            waited = terminal.wait(until) => reply.or_refuse(waited).await,
            left = receiver.message() => left,
        },
    }
}

pub fn clock() -> u64 {
    time_since_boot().as_millis() as u64
}

struct Reply<'a> {
    sender: Sender,
    terminal: &'a Terminal,
}

impl Reply<'_> {
    async fn with(self, value: impl Serialize) -> Result<(), Broken> {
        self.or_refuse(Ok(value)).await
    }

    async fn or_refuse(mut self, value: Result<impl Serialize, ApiError>) -> Result<(), Broken> {
        let summary = self.terminal.summary().borrow().clone();
        self.sender
            .message(&value.map(|value| Answer { value, summary }))
            .await
    }
}

async fn send_input(terminal: &Terminal, text: String, names: &[String]) -> Result<u64, ApiError> {
    let named = |name: &String| {
        keys::named(name).ok_or_else(|| {
            let known = keys::NAMES;
            ErrorCode::BadInput.with(format!(
                "There is no key called {name:.40}, so nothing was sent. Keys are {known}."
            ))
        })
    };
    let keys = names.iter().map(named).collect::<Result<_, _>>()?;
    Ok(terminal.send_input(text, keys).await?)
}

fn failed(error: impl ToString) -> ApiError {
    ErrorCode::Internal.with(error.to_string())
}
