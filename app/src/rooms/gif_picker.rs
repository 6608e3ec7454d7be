//! The GIF picker.

use std::time::Duration;

use leptos::prelude::*;
use protocol::{OfferedGif, TerminalId};

use super::overlays::GifImage;
use crate::context::PageContext;
use crate::ui::move_in_grid;
use crate::ui::task::{sleep, spawn_owned};
use api::rooms;

const DEBOUNCE: Duration = Duration::from_millis(350);

#[derive(Clone, PartialEq)]
enum Status {
    Loading,
    /// With the cursor of the next page, if there is one.
    Loaded(Option<String>),
    Failed(String),
}

#[component]
pub fn GifPicker(
    terminal_id: TerminalId,
    #[prop(into)] on_pick: Callback<(String,)>,
) -> impl IntoView {
    let PageContext {
        signed_in, device, ..
    } = expect_context();
    if !signed_in.read_value().has_gifs {
        return view! {
            <input type="search" aria-label="Search KLIPY" placeholder="Search KLIPY" disabled />
            <p class="picker-note">"GIF search is off, because the server has no KLIPY_API_KEY. Emoji still work."</p>
        }
        .into_any();
    }
    let gifs = RwSignal::new(Vec::<OfferedGif>::new());
    let status = RwSignal::new(Status::Loading);
    // The text and the cursor. Setting it drops the search that was under way.
    let wanted = RwSignal::new((String::new(), None::<String>));
    Effect::new(move || {
        let (query, cursor) = wanted.get();
        let terminal_id = terminal_id.clone();
        status.set(Status::Loading);
        spawn_owned(async move {
            if cursor.is_none() {
                gifs.write().clear();
                sleep(if query.is_empty() {
                    Duration::ZERO
                } else {
                    DEBOUNCE
                })
                .await;
            }
            match rooms::search_gifs(terminal_id, Some(query), cursor).await {
                Ok(page) => {
                    gifs.write().extend(page.gifs);
                    status.set(Status::Loaded(page.next_cursor));
                }
                Err(error) => status.set(Status::Failed(error.0.message)),
            }
        });
    });

    let button = move |OfferedGif { token, gif }| {
        view! { <button type="button" on:click=move |_| on_pick.run((token.clone(),))><GifImage url=gif.preview_url.clone() gif /></button> }
    };
    // The button that was pressed is about to go, and the keyboard must stay in the picker.
    let results = NodeRef::<leptos::html::Div>::new();
    let ask_for = move |cursor| {
        let _ = results.get().map(|results| results.focus());
        wanted.write().1 = cursor;
    };
    let note = move || {
        match status.get() {
        Status::Loading => view! { <p>"Loading…"</p> }.into_any(),
        Status::Failed(problem) => {
            view! { <p>{problem}</p><button type="button" class="button" on:click=move |_| ask_for(wanted.get().1)>"Retry"</button> }.into_any()
        }
        Status::Loaded(Some(cursor)) => {
            view! { <button type="button" class="button" on:click=move |_| ask_for(Some(cursor.clone()))>"Load more"</button> }.into_any()
        }
        Status::Loaded(None) => gifs.read().is_empty().then(|| view! { <p>"No GIFs match."</p> }).into_any(),
    }
    };
    view! {
        <input
            type="search"
            aria-label="Search KLIPY"
            placeholder="Search KLIPY"
            autofocus=!device.is_touch.get_untracked()
            on:input=move |event| wanted.set((event_target_value(&event), None))
        />
        <div class="picker-results" tabindex="-1" node_ref=results>
            <div class="gif-grid" on:keydown=move_in_grid>
                <For each=move || gifs.get() key=|gif| gif.token.clone() children=button />
            </div>
            <div class="picker-note" role="status">{note}</div>
        </div>
        <small class="picker-credit">"Powered by KLIPY"</small>
    }
    .into_any()
}
