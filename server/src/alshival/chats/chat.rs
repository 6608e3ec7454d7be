//! A handle to a chat's task, which takes changes one at a time. The task ends with the last handle.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use protocol::{ApiError, ChannelId, ChatId, ErrorCode, TerminalId};
use tokio::sync::{Mutex, mpsc, oneshot, watch};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::keeper::{Controls, Keeper};
use super::state::State;

/// Past this, those who ask wait for room.
const QUEUED_REQUESTS: usize = 16;

type Work = Box<dyn for<'a> FnOnce(&'a mut Keeper) -> BoxFuture<'a, ()> + Send>;

pub struct Chat {
    pub id: ChatId,
    /// `None` for a private chat.
    pub channel_id: Option<ChannelId>,
    /// Cancelled when the chat is deleted, or the server stops.
    pub closed: CancellationToken,
    /// Its runner and its commands, which end their processes once it is closed.
    pub tasks: TaskTracker,
    /// The latest that was opened to sign its agent in, with its command.
    pub sign_in_terminal: Mutex<Option<(String, TerminalId)>>,
    /// Each with a handle, so that the task can keep itself alive.
    requests: mpsc::Sender<(Arc<Chat>, Work)>,
    state: watch::Receiver<State>,
}

impl Chat {
    /// `start_runner` is called when a turn is due and no runner is there to take it.
    pub fn spawn(
        keeper: Keeper,
        closed: CancellationToken,
        start_runner: impl Fn(Arc<Chat>) + Send + 'static,
    ) -> Arc<Self> {
        let (requests, received) = mpsc::channel(QUEUED_REQUESTS);
        let state = keeper.subscribe();
        let id = state.borrow().head.id.clone();
        let channel_id = state.borrow().is_channel().then(|| id.as_channel());
        tokio::spawn(serve(keeper, received, start_runner));
        Arc::new(Self {
            id,
            channel_id,
            closed,
            tasks: TaskTracker::new(),
            sign_in_terminal: Mutex::default(),
            requests,
            state,
        })
    }

    /// Looks at the state as the last change left it.
    pub fn read<T>(&self, look: impl FnOnce(&State) -> T) -> T {
        look(&self.state.borrow())
    }

    pub fn changes(&self) -> watch::Receiver<State> {
        self.state.clone()
    }

    /// For what a person asks: it happens, on disk too, or not at all.
    pub async fn change<T: Send + 'static>(
        self: &Arc<Self>,
        change: impl FnOnce(&mut State, &mut Controls) -> Result<T, ApiError> + Send + 'static,
    ) -> Result<T, ApiError> {
        self.ask(|keeper| keeper.change(change).boxed()).await?
    }

    /// For what streams: people see it at once, and it is stored with the next change.
    pub async fn show<T: Send + 'static>(
        self: &Arc<Self>,
        change: impl FnOnce(&mut State, &mut Controls) -> T + Send + 'static,
    ) -> Result<T, ApiError> {
        self.ask(|keeper| std::future::ready(keeper.show(change)).boxed())
            .await
    }

    /// For what has happened, and must be shown even if the disk is full.
    pub async fn record<T: Send + 'static>(
        self: &Arc<Self>,
        change: impl FnOnce(&mut State, &mut Controls) -> T + Send + 'static,
    ) -> Result<T, ApiError> {
        self.ask(|keeper| {
            let value = keeper.show(change);
            keeper.save().map(|()| value).boxed()
        })
        .await
    }

    pub async fn save(self: &Arc<Self>) {
        let _ = self.ask(|keeper| keeper.save().boxed()).await;
    }

    /// Returns once its agent and its commands are gone too.
    pub async fn delete(self: &Arc<Self>) -> Result<(), ApiError> {
        self.ask(|keeper| keeper.delete().boxed()).await??;
        self.closed.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        Ok(())
    }

    /// False once its task has panicked.
    pub fn is_alive(&self) -> bool {
        !self.requests.is_closed()
    }

    /// Once it is queued, `work` runs even if the caller stops waiting.
    async fn ask<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl for<'a> FnOnce(&'a mut Keeper) -> BoxFuture<'a, T> + Send + 'static,
    ) -> Result<T, ApiError> {
        let (reply, replied) = oneshot::channel();
        let work: Work = Box::new(|keeper| work(keeper).map(|value| _ = reply.send(value)).boxed());
        // If the task has gone, the reply is dropped with the work.
        let _ = self.requests.send((self.clone(), work)).await;
        replied.await.map_err(|_| {
            self.closed.cancel();
            ErrorCode::Internal.with("The chat failed.")
        })
    }
}

async fn serve(
    mut keeper: Keeper,
    mut requests: mpsc::Receiver<(Arc<Chat>, Work)>,
    start_runner: impl Fn(Arc<Chat>),
) {
    let mut _kept_in_memory = None;
    while let Some((chat, work)) = requests.recv().await {
        work(&mut keeper).await;
        if !chat.closed.is_cancelled() && keeper.claim_runner() {
            start_runner(chat.clone());
        }
        _kept_in_memory = (!keeper.is_at_rest()).then_some(chat);
    }
}
