//! A chat's machine, folder and agent, and all of the agent's options.

use leptos::prelude::*;
use protocol::chat::{AgentName, Agents, Setting};
use protocol::{MachineId, MachineInfo};

use super::Alshival;
use super::bar::{Pickers, StartAgent};
use super::rows::with_code;
use crate::context::PageContext;
use crate::net::promptly;
use crate::ui::task::{Tasks, spawn_owned};
use api::alshival::setup;

#[component]
pub fn Settings() -> impl IntoView {
    let feed = expect_context::<PageContext>().feed;
    let app = expect_context::<Alshival>();
    let first = untrack(|| app.setting());
    let machine_id = RwSignal::new(first.machine_id.clone());
    let cwd = RwSignal::new(first.cwd.clone().unwrap_or_default());
    let agent = RwSignal::new(first.agent.clone());
    let agents = RwSignal::new(Agents::default());
    let problem = RwSignal::new(None::<String>);
    Effect::new(move || {
        let call = setup::agents(machine_id.get());
        agents.set(Agents::default());
        spawn_owned(async move {
            let found = promptly(call).await;
            problem.set(found.as_ref().map_or_else(
                |error| Some(error.0.message.clone()),
                |found| found.problem.clone(),
            ));
            agents.set(found.unwrap_or_default());
        });
    });
    let wanted = move || Setting {
        cwd: Some(cwd.get()).filter(|cwd| !cwd.trim().is_empty()),
        machine_id: machine_id.get(),
        agent: agent.get(),
    };
    let is_changed = Memo::new(move |_| wanted() != first);

    let tasks = Tasks::new();
    let is_saving = RwSignal::new(false);
    let save = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let Setting {
            cwd,
            machine_id,
            agent,
        } = wanted();
        let known = app.id();
        let create = app.create(Some(wanted()));
        is_saving.set(true);
        tasks.spawn(async move {
            let save = async {
                let chat_id = match known {
                    Some(id) => id,
                    None => create.await?,
                };
                // Also for a new chat, which an earlier try may have made otherwise.
                promptly(setup::configure(chat_id, cwd, machine_id, agent)).await
            };
            let saved = save.await;
            is_saving.set(false);
            match saved {
                Ok(_) => app.shows_settings.set(false),
                Err(error) => problem.set(Some(error.0.message)),
            }
        });
    };
    let choose_machine = move |event| {
        let id = Some(event_target_value(&event)).filter(|id| !id.is_empty());
        machine_id.set(id.map(MachineId::from));
        cwd.set(String::new());
        agent.set(None);
    };
    let machine = move |MachineInfo { id, name, online }| {
        let is_chosen = machine_id.get_untracked().as_ref() == Some(&id);
        view! { <option value=id.to_string() selected=is_chosen>{name}{(!online).then_some(" (offline)")}</option> }
    };
    let agent_option = move |AgentName { id, name }| {
        view! { <option selected=agent.get_untracked().as_ref() == Some(&id) value=id.clone()>{name}</option> }
    };
    // So that what has gone can be left, even for the only other.
    let is_machine_gone = move || {
        let machines = feed.machines.read();
        machine_id
            .read()
            .as_ref()
            .is_some_and(|id| machines.iter().all(|own| own.id != *id))
    };
    let is_agent_gone = move || {
        let agents = &agents.read().agents;
        agent
            .read()
            .as_ref()
            .is_some_and(|id| agents.iter().all(|own| own.id != *id))
    };
    view! {
        <form class="chat-settings" on:submit=save>
            <Show when=move || !feed.machines.read().is_empty() || machine_id.read().is_some()>
                <label class="field">"Machine"
                    <select on:change=choose_machine>
                        <Show when=is_machine_gone><option selected disabled>"A removed machine"</option></Show>
                        <option value="">"The server"</option>
                        <For each=move || feed.machines.get() key=|machine| machine.id.clone() children=machine />
                    </select>
                </label>
            </Show>
            <label class="field">"Folder"
                <input type="text" placeholder="The workspace" autocapitalize="off" spellcheck="false" bind:value=cwd />
            </label>
            <Show when=move || !agents.read().agents.is_empty()>
                <label class="field">"Agent"
                    <select on:change=move |event| agent.set(Some(event_target_value(&event)))>
                        <Show when=is_agent_gone><option selected disabled>{move || agent.get()}" (not installed)"</option></Show>
                        {move || agents.get().agents.into_iter().map(agent_option).collect_view()}
                    </select>
                </label>
            </Show>
            {move || problem.get().map(|text| view! { <p class="is-problem" role="alert">{with_code(&text)}</p> })}
            <Show when=move || is_changed.get()>
                <p class="hint" hidden=move || app.offers.read().is_none()>"The agent starts afresh, and is retold the end of the conversation."</p>
                <div class="actions"><button class="button primary" aria-busy=move || is_saving.get().to_string()>"Save"</button></div>
            </Show>
        </form>
        <Show when=move || !is_changed.get()>
            <Pickers are_labelled=true />
            {move || match app.offers.read().is_some() {
                true => view! { <StartAgent label="Restart the agent" /> },
                false => view! { <StartAgent label="Start the agent to see its options" /> },
            }}
        </Show>
    }
}
