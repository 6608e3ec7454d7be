//! Finding messages in every channel that a person can see.

use std::time::Duration;

use leptos::prelude::*;
use model::text::from_near;
use protocol::ChannelMessage;
use protocol::limits::MESSAGES_IN_PAGE;

use super::Channels;
use crate::context::PageContext;
use crate::net::promptly;
use crate::ui::task::{sleep, spawn_owned};
use crate::ui::time::moment;
use api::messages;

const TYPING_PAUSE: Duration = Duration::from_millis(200);

#[component]
pub fn Search(open: RwSignal<bool>, query: RwSignal<String>) -> impl IntoView {
    let feed = expect_context::<PageContext>().feed;
    let app = expect_context::<Channels>();
    let found = RwSignal::new(Vec::<ChannelMessage>::new());
    let status = RwSignal::new(String::new());
    let again = Trigger::new();
    Effect::new(move || {
        again.track();
        let query = query.get();
        found.write().clear();
        if query.trim().is_empty() {
            return status
                .set("Finds messages that hold every word, in all of your channels.".into());
        }
        status.set("Searching…".into());
        spawn_owned(async move {
            sleep(TYPING_PAUSE).await;
            let messages = match promptly(messages::search(query)).await {
                Ok(page) => page.messages,
                Err(error) => return status.set(error.0.message),
            };
            status.set(match messages.len() as u32 {
                0 => "No message matches.".into(),
                1 => "1 message".into(),
                MESSAGES_IN_PAGE => {
                    format!("The newest {MESSAGES_IN_PAGE}. Add a word to find older ones.")
                }
                count => format!("{count} messages"),
            });
            found.set(messages);
        });
    });
    let result = move |ChannelMessage {
                           channel_id,
                           number,
                           author_id,
                           from_agent,
                           text,
                           sent_at,
                           ..
                       }| {
        let channel = feed
            .channel(&channel_id)
            .map(|channel| channel.name)
            .unwrap_or_default();
        let author = if from_agent {
            "Alshival".into()
        } else {
            feed.name(&author_id)
        };
        let text = from_near(
            &text,
            query
                .read_untracked()
                .split_whitespace()
                .next()
                .unwrap_or_default(),
        );
        let go = move |_| {
            app.chosen_id.set(channel_id.clone());
            app.sought.set(Some((channel_id.clone(), number)));
            open.set(false);
        };
        view! {
            <button type="button" class="list-item found-message" on:click=go>
                <span class="list-text"><small>{format!("#{channel} · {author} · {}", moment(sent_at))}</small><span>{text}</span></span>
            </button>
        }
    };
    view! {
        <form on:submit=move |event| { event.prevent_default(); again.notify(); }>
            <input type="search" aria-label="Search messages" placeholder="Search messages" autofocus autocapitalize="off" bind:value=query
                on:focus={|event| event_target::<web_sys::HtmlInputElement>(&event).select()} />
        </form>
        <p class="hint" role="status">{status}</p>
        <div class="drawer-list"><For each=move || found.get() key=|message| (message.channel_id.clone(), message.number) children=result /></div>
    }
}
