//! Telling the server what this host has, and then what changes.

use std::sync::Arc;

use super::link::Link;
use super::{Host, Standing};
use crate::link::{Broken, Greeting, News, Sender, Terms, VERSION};

pub async fn report(
    host: &Host,
    link: Arc<Link>,
    terms: Terms,
    mut sender: Sender,
) -> Result<(), Broken> {
    let standing = Standing {
        link: Some(link.clone()),
        is_linked: true,
        terms: Some(terms),
    };
    if let Some(earlier) = host.standing.send_replace(standing).link {
        earlier.closed.cancel();
        earlier.chores.close();
        earlier.chores.wait().await;
    }
    let greeting = Greeting {
        version: VERSION,
        host_id: host.id.clone(),
        terminals: host.terminals.summaries(),
    };
    sender.message(&greeting).await?;
    let mut log = host.unsent_log.lock().await;
    let report = async {
        loop {
            let news = tokio::select! {
                changed = host.terminals.next_changes() => News::Changed(changed),
                Some(line) = log.recv() => News::Logged(line),
            };
            sender.message(&news).await?;
        }
    };
    tokio::select! {
        biased;
        () = link.closed.cancelled() => Ok(()),
        () = last_streams_done(host, &link) => Ok(()),
        broken = report => broken,
    }
}

/// The server closes the link when the news ends, so that waits for the viewers and jobs.
async fn last_streams_done(host: &Host, link: &Link) {
    host.leaving.cancelled().await;
    link.chores.close();
    link.viewers.close();
    tokio::join!(link.chores.wait(), link.viewers.wait());
}
