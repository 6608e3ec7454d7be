//! An agent's Markdown, with its code blocks highlighted and ready to use.

use js_sys::Function;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::{Element, MouseEvent};

use crate::context::PageContext;
use crate::terminals::Terminals;
use crate::ui::{GrowingMarkdown, clipboard, js};

#[component]
pub fn Answer(#[prop(into)] html: Signal<String>) -> impl IntoView {
    let toasts = expect_context::<PageContext>().toasts;
    let terminals = expect_context::<Terminals>();
    let decorate = RwSignal::new_local(None::<Function>);
    let has_code = Memo::new(move |_| html.read().contains("<pre>"));
    Effect::new(move || {
        if has_code.get() {
            spawn_local(async move {
                if let Ok(module) = js::load_module("./code-blocks.mjs").await {
                    decorate.try_set(js::get(&module, &["decorate"]).dyn_into().ok());
                }
            });
        }
    });
    let act = move |event: MouseEvent| {
        let Some((action, code)) = pressed(&event) else {
            return;
        };
        match &*action {
            "copy" => clipboard::copy(code, "Code copied", toasts),
            _ => terminals.insert(&code),
        }
    };
    view! { <GrowingMarkdown html decorate on:click=act /> }
}

/// What the button does, and its block's text.
fn pressed(event: &MouseEvent) -> Option<(String, String)> {
    let button = event_target::<Element>(event)
        .closest("[data-action]")
        .ok()??;
    let block = button.closest(".code-block").ok()??;
    let code = block.query_selector("pre").ok()??.text_content()?;
    Some((
        button.get_attribute("data-action")?,
        code.trim_end_matches('\n').into(),
    ))
}
