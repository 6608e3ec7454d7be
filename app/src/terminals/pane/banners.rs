//! Messages over a pane. They float, so that showing one never resizes the shell.

use icondata_lu::LuX;
use leptos::prelude::*;

use super::Pane;
use super::later::Part;
use crate::net::State;
use crate::ui::IconButton;

const AFTER_STOP: &str =
    "The server restarted, which ended your previous shell. This is a fresh one.";
const AFTER_LOSS: &str = "The previous shell was lost when its host or machine stopped. This is a fresh one, and nothing was rerun.";

#[component]
pub fn Banners(pane: Pane) -> impl IntoView {
    let terminals = pane.terminals;
    let exit_code = Memo::new(move |_| pane.info.read().as_ref().and_then(|info| info.exit_code));
    let ending = move || {
        pane.farewell
            .get()
            .or(exit_code.get().map(|code| match pane.is_own() {
                false => "This Team Terminal has ended.".into(),
                true => format!("The shell exited with code {code}."),
            }))
    };
    let is_replacement = move || terminals.replacements.read().contains(&pane.id());
    // The banner stays until this person has seen to it, whoever types first.
    let is_revived = Memo::new(move |_| pane.info.read().as_ref().is_some_and(|info| info.revived));
    let why_fresh = RwSignal::new(AFTER_STOP);
    Effect::new(move || {
        if is_revived.get() {
            why_fresh.set(AFTER_LOSS);
            terminals.replacements.write().insert(pane.id());
        }
    });
    let why_disconnected = move || match pane.offline_machine() {
        Some(name) => format!("{name} is offline. This terminal comes back when it does."),
        None => "The connection is lost. Trying again…".into(),
    };
    let warnings = Memo::new(move |_| {
        if ending().is_none() {
            pane.warnings.shown()
        } else {
            Vec::new()
        }
    });
    let warning = move |(topic, text)| {
        view! {
            <div class="banner is-warning">
                <p>{text}</p>
                <IconButton icon=LuX label="Dismiss" on:click=move |_| {
                    pane.warnings.dismiss(topic);
                    pane.refocus();
                } />
            </div>
        }
    };
    view! {
        <div class="banners" class:is-low=pane.is_cursor_high aria-live="polite">
            <Show when=move || pane.connection.state.get() == State::Reconnecting && ending().is_none()>
                <div class="banner is-warning"><p>{why_disconnected}</p></div>
            </Show>
            <Show when=is_replacement>
                <div class="banner">
                    <p>{why_fresh}</p>
                    <IconButton icon=LuX label="Dismiss" on:click=move |_| {
                        terminals.replacements.write().remove(&pane.id());
                        pane.refocus();
                    } />
                </div>
            </Show>
            <Show when=move || pane.lacks_lines.get() && pane.connection.state.get() != State::Stopped>
                <div class="banner is-note"><p>"Earlier lines are missing, and will follow."</p></div>
            </Show>
            <For each=move || warnings.get() key=|(_, text)| text.clone() children=warning />
            {Part::Offers.view(pane)}
            <Show when=move || ending().is_some()>
                <div class="banner">
                    <p>{ending}</p>
                    <Show when=move || pane.is_own() && !pane.is_embedded>
                        <button type="button" class="button" on:click=move |_| terminals.restart(pane.id())>"New shell"</button>
                    </Show>
                    <Show when=move || !pane.is_embedded>
                        <button type="button" class="button" on:click=move |_| terminals.close(vec![pane.id()])>"Close"</button>
                    </Show>
                </div>
            </Show>
        </div>
    }
}
