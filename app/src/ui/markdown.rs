//! An answer as it streams.

use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{HtmlTemplateElement, Node};

/// `html` is the server's rendering. Only the nodes that differ are touched, so what is above
/// keeps its layout and the reader's selection.
#[component]
pub fn GrowingMarkdown(
    #[prop(into)] html: Signal<String>,
    /// Changes the nodes before they are compared with those that are shown.
    decorate: RwSignal<Option<js_sys::Function>, LocalStorage>,
) -> impl IntoView {
    let element = NodeRef::<html::Div>::new();
    let first = html.get_untracked();
    let shown = first.clone();
    Effect::new(move |has_run: Option<()>| {
        let html = html.read();
        let decorate = decorate.get();
        if let Some(element) = element
            .get()
            .filter(|_| has_run.is_some() || *html != shown || decorate.is_some())
            && let Ok(wanted) = parse(&html)
        {
            decorate.map(|decorate| decorate.call1(&JsValue::NULL, &wanted));
            let _ = make_like(&element, &wanted);
        }
    });
    view! { <div class="markdown" node_ref=element inner_html=first></div> }
}

fn parse(html: &str) -> Result<Node, JsValue> {
    let template: HtmlTemplateElement = document().create_element("template")?.unchecked_into();
    template.set_inner_html(html);
    Ok(template.content().into())
}

/// Gives `shown` the children of `wanted`, keeping those at the start that are the same.
fn make_like(shown: &Node, wanted: &Node) -> Result<(), JsValue> {
    let mut old = shown.first_child();
    let mut new = wanted.first_child();
    while let (Some(kept), Some(model)) = (&old, &new) {
        if !kept.is_equal_node(Some(model)) && !update(kept, model)? {
            break;
        }
        old = kept.next_sibling();
        new = model.next_sibling();
    }
    while let Some(stale) = old {
        old = stale.next_sibling();
        shown.remove_child(&stale)?;
    }
    while let Some(fresh) = new {
        new = fresh.next_sibling();
        shown.append_child(&fresh)?;
    }
    Ok(())
}

/// Returns false for nodes that differ in more than their content.
fn update(kept: &Node, model: &Node) -> Result<bool, JsValue> {
    if let (Some(kept), Some(text)) = (kept.dyn_ref::<web_sys::Text>(), model.node_value()) {
        match text.strip_prefix(&kept.data()) {
            Some(more) => kept.append_data(more)?,
            None => kept.set_data(&text),
        }
        return Ok(true);
    }
    let is_same_element = kept.clone_node()?.is_equal_node(Some(&model.clone_node()?));
    if is_same_element {
        make_like(kept, model)?;
    }
    Ok(is_same_element)
}
