//! A `!` command and its output.

use icondata_lu::LuSquareTerminal;
use leptos::prelude::*;
use model::shell_mode::{needs_terminal, plain};
use protocol::chat::{ShellRun, ShellStatus, Stream};

use crate::alshival::Live;
use crate::api::chats;
use crate::terminal::Sessions;
use crate::ui::Icon;

pub fn view(live: Live, id: String, run: Memo<ShellRun>) -> impl IntoView {
    let (sessions, id) = (expect_context::<Sessions>(), StoredValue::new(id));
    let is_running = move || run.read().status == ShellStatus::Running;
    let has_failed = move || run.read().exit_code.is_some_and(|code| code != 0);
    let status = move || match run.with(|run| (run.status, run.exit_code)) {
        (ShellStatus::Running, _) => "Running".into(),
        (ShellStatus::Cancelled, _) => "Cancelled".into(),
        (ShellStatus::Completed, Some(code)) => format!("Exit code {code}"),
        _ => "Interrupted".into(),
    };
    let output = move |stream, name: &'static str| {
        let text = Memo::new(move |_| plain(run.read().stream(stream).0));
        // Reversed, so that it stays at its end.
        view! { <div class="output is-tail" data-stream=name role="group" aria-label=name tabindex="0" hidden=move || text.read().is_empty()><pre>{text}</pre></div> }
    };
    let wants_terminal = Memo::new(move |_| {
        run.with(|run| needs_terminal(&run.stdout) || needs_terminal(&run.stderr))
    });
    let cancel = move || live.act(|chat_id| chats::cancel_shell(chat_id, id.get_value()));
    let move_to_terminal = move |_| {
        if is_running() {
            cancel();
        }
        sessions.run(run.read().command.clone());
    };
    view! {
        <div class="card">
            <p class="card-heading command"><span aria-hidden="true">"!"</span><code>{run.read_untracked().command.clone()}</code></p>
            <Show when=move || run.read().truncated><p class="card-note">"Output was truncated: each stream keeps its last 200 KiB."</p></Show>
            {output(Stream::Stdout, "stdout")}
            {output(Stream::Stderr, "stderr")}
            <Show when=move || wants_terminal.get()><p class="card-note">"This command seems to need a terminal."</p></Show>
            <div class="card-footer">
                <Show when=is_running><span class="spinner"></span></Show>
                <span class="shell-status" class:is-bad=has_failed>{status}</span>
                <span class="spacer"></span>
                <Show when=move || wants_terminal.get() || !is_running() && run.read().exit_code != Some(0)>
                    <button type="button" class="button" class:primary=wants_terminal on:click=move_to_terminal><Icon icon=LuSquareTerminal />"Run in a terminal"</button>
                </Show>
                <Show when=is_running><button type="button" class="button" on:click=move |_| cancel()>"Cancel"</button></Show>
            </div>
        </div>
    }
}
