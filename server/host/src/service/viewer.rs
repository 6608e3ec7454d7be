//! A viewer's stream: frames down, and input and wishes up.

use std::convert::Infallible;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use engine::{Hello, Outgoing, Terminal, Viewer};
use protocol::{ServerMessage, TerminalId};
use tokio::sync::mpsc;
use tokio::time::sleep;

use super::Host;
use super::link::Link;
use crate::link::{Broken, Part, Receiver, Sender, Sight, Stream, Wish};

/// Answers that wait behind frames. Past this, input waits too.
const UNSENT_ANSWERS: usize = 1024;
/// How long viewers have to take their seats again, once a server is back.
const SEAT_KEPT: Duration = Duration::from_secs(5);

pub async fn view(
    host: &Host,
    link: &Link,
    id: TerminalId,
    hello: Hello,
    stream: Stream,
) -> Result<(), Broken> {
    let Stream {
        mut sender,
        receiver,
    } = stream;
    let terminal = host.terminals.get(&id).ok_or(Broken::Ended)?;
    let can_return = hello.client.is_some();
    let viewer = match terminal.attach(hello).await {
        Ok(viewer) => viewer,
        Err(full) => {
            return sender
                .message(&Sight::TooManyViewers(full.to_string()))
                .await;
        }
    };
    let (answers, unsent) = mpsc::channel(UNSENT_ANSWERS);
    let Err(broken) = tokio::select! {
        stopped = listen(&viewer, receiver, answers) => stopped,
        stopped = tell(&viewer, &terminal, sender, unsent) => stopped,
    };
    // Otherwise the first to come back would lead, and a phone would set everyone's width.
    let was_cut_off =
        broken == Broken::Lost || link.closed.is_cancelled() || link.keeps_seats.load(Relaxed);
    if was_cut_off && can_return && viewer.has_company().await {
        let closed = link.closed.clone();
        let mut standing = host.standing.subscribe();
        tokio::spawn(async move {
            closed.cancelled().await;
            let _ = standing.wait_for(|standing| standing.has_open_link()).await;
            sleep(SEAT_KEPT).await;
            drop(viewer);
        });
    }
    Ok(())
}

async fn listen(
    viewer: &Viewer,
    mut receiver: Receiver,
    answers: mpsc::Sender<Sight>,
) -> Result<Infallible, Broken> {
    loop {
        match receiver.part().await? {
            Part::Bytes(bytes) | Part::ErrorBytes(bytes) => {
                if let Err(refusal) = viewer.input(&bytes).await {
                    let _ = answers.send(Sight::InputRefused(refusal.into())).await;
                }
            }
            // The server has checked the count.
            Part::Message(Wish::Ack(frames)) => _ = viewer.ack(frames),
            Part::Message(Wish::Resize(size)) => viewer.resize(size),
            Part::Message(Wish::Theme(theme)) => viewer.set_theme(theme),
            Part::Message(Wish::Look(look)) => viewer.set_look(look),
            Part::Message(Wish::Reset) => viewer.reset().await,
            Part::Message(Wish::Lead) => viewer.lead(),
            Part::Message(Wish::Clear) => viewer.clear().await,
            Part::Message(Wish::Settle) => {
                viewer.settle().await;
                let _ = answers.send(Sight::Settled).await;
            }
        }
    }
}

async fn tell(
    viewer: &Viewer,
    terminal: &Terminal,
    mut sender: Sender,
    mut answers: mpsc::Receiver<Sight>,
) -> Result<Infallible, Broken> {
    let mut summary = terminal.summary().clone();
    let mut is_replaced = false;
    while !is_replaced {
        let part = tokio::select! {
            biased;
            Some(answer) = answers.recv() => Part::Message(answer),
            outgoing = viewer.next() => match outgoing {
                Some(Outgoing::Frame(frame)) => Part::Bytes(frame.into()),
                Some(Outgoing::Message(message)) => Part::Message(sight(message)?),
                None => Part::Message(Sight::Replaced),
            },
        };
        is_replaced = matches!(part, Part::Message(Sight::Replaced));
        let sent = async {
            if summary.has_changed().unwrap_or(false) {
                let latest = summary.borrow_and_update().clone();
                sender.message(&Sight::Summary(latest.into())).await?;
            }
            sender.part(&part).await
        };
        // Only `listen` can tell a lost link from a viewer that left, and it may have input to read yet.
        if sent.await.is_err() {
            std::future::pending::<()>().await;
        }
    }
    Err(Broken::Ended)
}

fn sight(message: ServerMessage) -> Result<Sight, Broken> {
    Ok(match message {
        ServerMessage::Ready { size, leader } => Sight::Ready { size, leader },
        ServerMessage::Layout(size) => Sight::Layout(size),
        ServerMessage::Leader { leader } => Sight::Leader(leader),
        ServerMessage::Scrollback { complete } => Sight::Scrollback { complete },
        ServerMessage::Exit { exit_code } => Sight::Exit(exit_code),
        ServerMessage::CopyOffer(offer) => Sight::CopyOffer(offer),
        ServerMessage::OpenOffer { target } => Sight::OpenOffer(target),
        _ => return Err(Broken::Rubbish),
    })
}
