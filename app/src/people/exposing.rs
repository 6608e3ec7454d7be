//! The ways of letting other devices in, for a server that only its own machine can reach.

use leptos::prelude::*;
use protocol::Exposure;

use crate::context::PageContext;
use crate::ui::clipboard;

#[component]
pub fn Exposing(restart_command: String) -> impl IntoView {
    let toasts = expect_context::<PageContext>().toasts;
    let chosen = RwSignal::new(0);
    let exposure = move || &Exposure::ALL[chosen.get()];
    let command = Memo::new(move |_| format!("{restart_command} {}", exposure().flags));
    let choice = move |(index, exposure): (usize, Exposure)| {
        view! {
            <label>
                <input type="radio" name="exposure" prop:checked=move || chosen.get() == index on:change=move |_| chosen.set(index) />
                <span>{exposure.name}</span>
            </label>
        }
    };
    view! {
        <div class="link-card exposing">
            <div>
                <p id="exposing-label"><strong>"Only the server's own machine can reach it so far."</strong>" Choose a way in:"</p>
                <div class="segmented" role="radiogroup" aria-labelledby="exposing-label">{Exposure::ALL.into_iter().enumerate().map(choice).collect_view()}</div>
                <small aria-live="polite">{move || format!("{} {}", exposure().needs, exposure().audience)}</small>
                <pre class="quote" tabindex="0">{command}</pre>
                <button type="button" class="button primary" on:click=move |_| clipboard::copy(command.get(), "Command copied", toasts)>"Copy command"</button>
                <small>"Run it in any terminal here, then come back for the code. Shells keep running."</small>
            </div>
        </div>
    }
}
