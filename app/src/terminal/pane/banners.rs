//! Messages over a pane. They float, so that showing one never resizes the shell.

use icondata_lu::LuX;
use leptos::prelude::*;

use super::Pane;
use crate::net::State;
use crate::ui::IconButton;

#[component]
pub fn Banners(pane: Pane) -> impl IntoView {
    let sessions = pane.sessions;
    let exit_code = Memo::new(move |_| pane.info.read().as_ref().and_then(|info| info.exit_code));
    let ending = move || {
        pane.farewell.get().or(exit_code.get().map(|code| match pane.team {
            Some(_) => "This Team Terminal has ended.".into(),
            None => format!("The shell exited with code {code}."),
        }))
    };
    let is_replacement = move || sessions.replacements.read().contains(&pane.id());
    let upload_name =
        Memo::new(move |_| pane.upload.read().as_ref().map(|upload| upload.name.clone()));
    view! {
        <div class="banners" class:is-low=pane.is_cursor_high aria-live="polite">
            <Show when=move || pane.connection.state.get() == State::Reconnecting && ending().is_none()>
                <div class="banner is-warning"><p>"The connection is lost. Trying again…"</p></div>
            </Show>
            <Show when=is_replacement>
                <div class="banner">
                    <p>"The server restarted, which ended your previous shell. This is a fresh one."</p>
                    <IconButton icon=LuX label="Dismiss" on:click=move |_| {
                        sessions.replacements.write().remove(&pane.id());
                        pane.refocus();
                    } />
                </div>
            </Show>
            <Show when=move || pane.warning.read().is_some() && ending().is_none()>
                <div class="banner is-warning">
                    <p>{pane.warning}</p>
                    <IconButton icon=LuX label="Dismiss" on:click=move |_| {
                        pane.warning.set(None);
                        pane.refocus();
                    } />
                </div>
            </Show>
            <Show when=move || upload_name.read().is_some()>
                <div class="banner">
                    <p>"Uploading " {upload_name}</p>
                    <progress aria-label="Upload" value=move || pane.upload.read().as_ref().map(|upload| upload.share)></progress>
                </div>
            </Show>
            <Show when=move || ending().is_some()>
                <div class="banner">
                    <p>{ending}</p>
                    <Show when=move || pane.team.is_none() && !pane.is_embedded>
                        <button type="button" class="button" on:click=move |_| sessions.restart(pane.id())>"New shell"</button>
                    </Show>
                    <Show when=move || !pane.is_embedded>
                        <button type="button" class="button" on:click=move |_| sessions.close(vec![pane.id()])>"Close"</button>
                    </Show>
                </div>
            </Show>
        </div>
    }
}
