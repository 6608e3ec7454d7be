//! Creating, listing and revoking tokens.

use icondata_lu::LuKeyRound;
use leptos::prelude::*;
use protocol::agent::{NewToken, TokenInfo};
use protocol::limits::TITLE_CHARS;
use protocol::{Channel, ChannelId};

use super::settings::AgentSettings;
use crate::context::PageContext;
use crate::net::Creation;
use crate::ui::Icon;
use crate::ui::task::Tasks;
use crate::ui::time::moment;
use api::alshival::tools;

const HOUR: i64 = 60 * 60;
const LIFETIMES: [(&str, i64); 4] = [
    ("1 hour", HOUR),
    ("1 day", 24 * HOUR),
    ("30 days", 30 * 24 * HOUR),
    ("1 year", 365 * 24 * HOUR),
];

#[component]
pub fn ConnectAgent() -> impl IntoView {
    let PageContext { feed, toasts, .. } = expect_context();
    let tasks = Tasks::new();
    let tokens = RwSignal::new(Vec::new());
    let created = RwSignal::new(None::<NewToken>);
    let reload = move || async move {
        toasts
            .report(tools::list_tokens().await)
            .into_iter()
            .for_each(|list| tokens.set(list.tokens))
    };
    tasks.spawn(reload());

    let name = RwSignal::new(String::new());
    let channel_id = RwSignal::new(String::new());
    let lifetime = RwSignal::new(String::new());
    let creation = Creation::new();
    let create = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let channel_id = Some(channel_id.get())
            .filter(|id| !id.is_empty())
            .map(ChannelId::from);
        let name = Some(name.get());
        let ttl_s = lifetime.get().parse().ok();
        let wish = format!("{channel_id:?} {name:?} {ttl_s:?}");
        tasks.spawn(async move {
            let call = |request_id| {
                tools::create_token(channel_id.clone(), name.clone(), ttl_s, request_id)
            };
            let Some(result) = creation.run(wish, call).await else {
                return;
            };
            created.set(toasts.report(result));
            reload().await;
        });
    };
    let row = move |TokenInfo {
                        id,
                        name,
                        channel_id,
                        expires_at,
                    }| {
        let reach = channel_id.map_or("All your terminals".into(), |id| {
            format!(
                "#{}",
                feed.channel(&id)
                    .map(|channel| channel.name)
                    .unwrap_or_default()
            )
        });
        let revoke = move |_| {
            let id = id.clone();
            tasks.spawn(async move {
                created.write().take_if(|token| token.info.id == id);
                toasts.report(tools::revoke_token(id).await);
                reload().await;
            });
        };
        view! {
            <li class="row">
                <Icon icon=LuKeyRound />
                <span class="list-text"><span>{name.clone()}</span><small>{format!("{reach} · until {}", moment(expires_at))}</small></span>
                <button type="button" class="button" aria-label=format!("Revoke {name}") on:click=revoke>"Revoke"</button>
            </li>
        }
    };
    let channel = |channel: Channel| view! { <option value=channel.id.to_string()>{format!("Only #{}", channel.name)}</option> };
    view! {
        <p class="hint">"A token lets an agent read and type in terminals as you, over MCP. Pause Alshival shuts it out of one."</p>
        <form class="token-form" on:submit=create>
            <label class="field">"Name"<input placeholder="Agent" maxlength=TITLE_CHARS bind:value=name /></label>
            <label class="field">
                "Reaches"
                <select on:change=move |event| channel_id.set(event_target_value(&event))>
                    <option value="">"All your terminals"</option>
                    {feed.team.get_untracked().channels.into_iter().map(channel).collect_view()}
                </select>
            </label>
            <label class="field">
                "Lasts"
                <select on:change=move |event| lifetime.set(event_target_value(&event))>
                    {LIFETIMES.map(|(name, seconds)| view! { <option value=seconds>{name}</option> })}
                </select>
            </label>
            <button class="button primary" aria-busy=move || creation.is_underway.get().to_string()>"Create token"</button>
        </form>
        {move || created.get().map(|created| view! { <AgentSettings token=created.token /> })}
        <ul class="rows">{move || tokens.get().into_iter().map(row).collect_view()}</ul>
    }
}
