//! Under the message box: images, the chat's folder, the agent's model and mode, and its context.

use icondata_lu::{LuChevronDown, LuFolder, LuImagePlus, LuSlidersHorizontal};
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::chat::{AgentOption, Alternative, Phase, Usage};

use super::{Alshival, Images};
use crate::context::PageContext;
use crate::net::promptly;
use crate::ui::{Icon, IconButton, keep_focus};
use api::alshival::setup;

#[component]
pub fn Bar(images: Images) -> impl IntoView {
    let feed = expect_context::<PageContext>().feed;
    let app = expect_context::<Alshival>();
    let place = Memo::new(move |_| {
        let setting = app.setting();
        let machines = feed.machines.read();
        let machine = setting.machine_id.map(|id| {
            let machine = machines.iter().find(|machine| machine.id == id);
            machine.map_or("a removed machine", |machine| &machine.name)
        });
        model::chat::place_in_words(setting.cwd.as_deref(), machine)
    });
    let picker = NodeRef::<html::Input>::new();
    let pick = move |event| {
        let input = event_target::<web_sys::HtmlInputElement>(&event);
        input.files().inspect(|files| images.add(files));
        input.set_value("");
    };
    view! {
        <div class="chat-bar">
            <input type="file" accept="image/*" multiple hidden node_ref=picker on:change=pick />
            <IconButton icon=LuImagePlus label="Add an image" on:mousedown=keep_focus on:click=move |_| picker.get().iter().for_each(|picker| picker.click()) />
            <button type="button" class="icon-button place" aria-haspopup="dialog" aria-label=move || format!("Chat settings: {}", place.get()) title="Folder, agent and options" on:click=move |_| app.shows_settings.set(true)>
                <Icon icon=LuFolder /><span>{place}</span>
            </button>
            <Show when=move || app.offers.read().is_some() fallback=move || view! { <StartAgent label="Model and mode" /> }>
                <Pickers are_labelled=false />
            </Show>
        </div>
    }
}

#[component]
pub fn ContextUse() -> impl IntoView {
    let app = expect_context::<Alshival>();
    move || {
        let Usage { used, size } = app.usage.get()?;
        let percent = used.saturating_mul(100) / size.max(1);
        let words = format!("{used} of {size} tokens");
        Some(
            view! { <span class="usage" class:is-high={percent >= 80} title=words>{format!("{percent}% of context")}</span> },
        )
    }
}

/// Only a running agent can say what it offers.
#[component]
pub fn StartAgent(label: &'static str) -> impl IntoView {
    let toasts = expect_context::<PageContext>().toasts;
    let app = expect_context::<Alshival>();
    let start = move |_| {
        let chat_id = app.have_chat();
        app.shows_settings.set(false);
        spawn_local(async move {
            let start = async { promptly(setup::start_agent(chat_id.await?)).await };
            toasts.report(start.await);
        });
    };
    let is_at_work = move || {
        app.chat
            .read()
            .as_ref()
            .is_some_and(|chat| chat.phase != Phase::Idle)
    };
    view! {
        <button type="button" class="icon-button start-agent" hidden=is_at_work on:mousedown=keep_focus on:click=start>
            <Icon icon=LuSlidersHorizontal /><span>{label}</span>
        </button>
    }
}

/// With labels, all of the agent's options. Without, its model and mode.
#[component]
pub fn Pickers(are_labelled: bool) -> impl IntoView {
    let app = expect_context::<Alshival>();
    let options = Memo::new(move |_| {
        let offers = app.offers.read();
        let all = offers.iter().flat_map(|offers| &offers.options);
        all.filter(|option| are_labelled || option.is_main)
            .cloned()
            .collect::<Vec<_>>()
    });
    let item = move |first: AgentOption| {
        let name = first.name.clone();
        let option = Memo::new(move |_| {
            let options = options.read();
            options
                .iter()
                .find(|option| option.id == first.id)
                .unwrap_or(&first)
                .clone()
        });
        match are_labelled {
            true => view! { <label class="field">{name}{picker(app, option)}</label> }.into_any(),
            // The list lies unseen over smaller text: iOS zooms the page for a small one.
            false => view! { <span class="chat-option"><span aria-hidden="true">{move || option.read().value_name().to_owned()}</span><Icon icon=LuChevronDown />{picker(app, option)}</span> }.into_any(),
        }
    };
    view! { <For each=move || options.get() key=|option| option.id.clone() children=item /> }
}

/// It shows only what the agent has agreed to.
fn picker(app: Alshival, option: Memo<AgentOption>) -> impl IntoView {
    let toasts = expect_context::<PageContext>().toasts;
    let is_asking = RwSignal::new(false);
    let change = move |event| {
        let select = event_target::<web_sys::HtmlSelectElement>(&event);
        let call = setup::set_option(
            app.id().unwrap_or_default(),
            option.get().id,
            select.value(),
        );
        is_asking.set(true);
        app.errands.run(async move {
            let is_set = toasts.report(promptly(call).await).is_some();
            if !is_set {
                option.try_with_untracked(|option| select.set_value(&option.value));
            }
            is_asking.try_set(false);
            is_set
        });
    };
    let choices = move || {
        let option = option.get();
        let unlisted = (!option.offers(&option.value)).then(|| Alternative {
            value: option.value.clone(),
            name: option.value.clone(),
            description: None,
        });
        let choice = |Alternative {
                          value,
                          name,
                          description,
                      }| {
            view! { <option prop:selected=value == option.value value=value.clone() title=description>{name}</option> }
        };
        unlisted
            .into_iter()
            .chain(option.choices.clone())
            .map(choice)
            .collect_view()
    };
    let name = option.get_untracked().name;
    view! { <select aria-label=name.clone() title=name aria-busy=move || is_asking.get().to_string() on:change=change>{choices}</select> }
}
