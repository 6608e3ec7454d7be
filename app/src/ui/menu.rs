//! Lists of actions: by a button or the pointer on a desktop, from the bottom on a phone.

use icondata_core::Icon as IconData;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent, MouseEvent};

use super::{Action, Dialog, Icon, IconButton, arrow, close_around, keep_focus};

/// A button that opens a menu.
#[component]
pub fn Menu(
    icon: IconData,
    label: &'static str,
    #[prop(optional, into)] footer: ViewFn,
    children: ChildrenFn,
) -> impl IntoView {
    let position = RwSignal::new(None::<String>);
    let open = move |event: MouseEvent| {
        let button = event
            .current_target()
            .and_then(|target| target.dyn_into::<Element>().ok());
        position.set(button.map(|button| position_by(&button)));
    };
    view! {
        <IconButton icon label attr:aria-haspopup="menu" on:mousedown=keep_focus on:click=open />
        <Popup label position footer>{children()}</Popup>
    }
}

/// A menu that is open while it has a position.
#[component]
pub fn Popup(
    label: &'static str,
    position: RwSignal<Option<String>>,
    /// Controls under the items, which leave it open.
    #[prop(optional, into)]
    footer: ViewFn,
    children: ChildrenFn,
) -> impl IntoView {
    let content = StoredValue::new((children, footer));
    let close = move || position.set(None);
    view! {
        <Show when=move || position.read().is_some()>
            <Dialog label class="menu" on_close=close attr:style=position.get_untracked() on:contextmenu=move |event| {
                event.prevent_default();
                if event.target() == event.current_target() {
                    close();
                }
            }>
                <div role="menu" aria-label=label on:click:capture=|event| close_around(&event) on:click=move |_| close() on:keydown=move_focus>
                    {content.read_value().0()}
                </div>
                {content.read_value().1.run()}
            </Dialog>
        </Show>
    }
}

/// Add `on:click` where it is used.
#[component]
pub fn MenuItem(icon: IconData, #[prop(into)] label: String) -> impl IntoView {
    view! { <button type="button" role="menuitem" class="list-item"><Icon icon />{label}</button> }
}

/// A menu's items, with a line between groups.
#[component]
pub fn ActionItems(groups: Vec<Vec<Action>>) -> impl IntoView {
    let item = |(index, action): (usize, Action)| {
        let Action {
            icon, label, keys, ..
        } = action.clone();
        view! { <MenuItem icon label class:starts-group=index == 0 attr:data-keys=keys on:click=move |_| action.run() /> }
    };
    let numbered = groups
        .into_iter()
        .flat_map(|group| group.into_iter().enumerate());
    numbered.map(item).collect_view()
}

pub fn position_by(button: &Element) -> String {
    let button = button.get_bounding_client_rect();
    position_around(
        [button.left(), button.right()],
        [button.top() - 4.0, button.bottom() + 4.0],
    )
}

/// For a right click, whose own menu it takes the place of.
pub fn position_at(event: &MouseEvent) -> String {
    event.prevent_default();
    position_around([event.client_x().into(); 2], [event.client_y().into(); 2])
}

/// Opens towards the middle of the page, where there is room.
fn position_around([left, right]: [f64; 2], [top, bottom]: [f64; 2]) -> String {
    let (width, height) = super::page_size();
    let across = match left < width / 2.0 {
        true => format!("--left:{left}px"),
        false => format!("--right:{}px", width - right),
    };
    match top < height / 2.0 {
        true => format!("{across};--top:{bottom}px"),
        false => format!("{across};--bottom:{}px", height - top),
    }
}

fn move_focus(event: KeyboardEvent) {
    let item = event_target::<Element>(&event);
    let next = match (arrow(&event), item.parent_element()) {
        // A menu that is long enough to scroll takes the focus itself.
        (Some((0, 1)), _) if event.target() == event.current_target() => item.first_element_child(),
        (Some((0, -1)), _) if event.target() == event.current_target() => item.last_element_child(),
        (Some((0, 1)), Some(menu)) => item.next_element_sibling().or(menu.first_element_child()),
        (Some((0, -1)), Some(menu)) => item
            .previous_element_sibling()
            .or(menu.last_element_child()),
        _ => return,
    };
    event.prevent_default();
    let _ = next.map(|next| next.unchecked_into::<HtmlElement>().focus());
}
