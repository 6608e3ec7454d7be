//! A button that opens a list of actions: under it on a desktop, from the bottom on a phone.

use icondata_core::Icon as IconData;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent, MouseEvent};

use super::{Dialog, Icon, IconButton, arrow};

#[component]
pub fn Menu(icon: IconData, label: &'static str, children: ChildrenFn) -> impl IntoView {
    let position = RwSignal::new(None::<String>);
    let open = move |event: MouseEvent| {
        let button = event
            .current_target()
            .and_then(|target| target.dyn_into::<Element>().ok());
        position.set(button.map(|button| position_by(&button)));
    };
    // Before the item acts, so that the focus is back on the button before an item opens another dialog.
    let close = move |event: MouseEvent| {
        let dialog = event_target::<Element>(&event)
            .closest("dialog")
            .ok()
            .flatten();
        dialog.into_iter().for_each(|dialog| {
            dialog
                .unchecked_into::<web_sys::HtmlDialogElement>()
                .close()
        });
    };
    let children = StoredValue::new(children);
    view! {
        <IconButton icon label attr:aria-haspopup="menu" on:click=open />
        <Show when=move || position.read().is_some()>
            <Dialog label class="menu" on_close=move || position.set(None) attr:style=position.get_untracked()>
                <div role="menu" aria-label=label on:click:capture=close on:click=move |_| position.set(None) on:keydown=move_focus>
                    {children.read_value()()}
                </div>
            </Dialog>
        </Show>
    }
}

/// Add `on:click` where it is used.
#[component]
pub fn MenuItem(icon: IconData, #[prop(into)] label: String) -> impl IntoView {
    view! { <button type="button" role="menuitem" class="list-item"><Icon icon />{label}</button> }
}

/// Opens towards the middle of the page, where there is room.
pub fn position_by(button: &Element) -> String {
    let button = button.get_bounding_client_rect();
    let [width, height] = [window().inner_width(), window().inner_height()].map(|length| {
        length
            .ok()
            .and_then(|length| length.as_f64())
            .unwrap_or_default()
    });
    let across = match button.left() < width / 2.0 {
        true => format!("--left:{}px", button.left()),
        false => format!("--right:{}px", width - button.right()),
    };
    match button.top() < height / 2.0 {
        true => format!("{across};--top:{}px", button.bottom() + 4.0),
        false => format!("{across};--bottom:{}px", height - button.top() + 4.0),
    }
}

fn move_focus(event: KeyboardEvent) {
    let item = event_target::<Element>(&event);
    let next = match (arrow(&event), item.parent_element()) {
        (Some((0, 1)), Some(menu)) => item.next_element_sibling().or(menu.first_element_child()),
        (Some((0, -1)), Some(menu)) => item
            .previous_element_sibling()
            .or(menu.last_element_child()),
        _ => return,
    };
    event.prevent_default();
    let _ = next.map(|next| next.unchecked_into::<HtmlElement>().focus());
}
