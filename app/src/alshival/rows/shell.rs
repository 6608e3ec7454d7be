//! A `!` command and its output.

use icondata_lu::LuSquareTerminal;
use leptos::prelude::*;
use model::shell_mode::{first_link, needs_terminal};
use protocol::RowId;
use protocol::chat::{ShellRun, ShellStatus, Stream};

use super::tail;
use crate::alshival::Live;
use crate::terminals::Terminals;
use crate::ui::{Icon, keep_focus};
use api::alshival::chats;

pub fn view(live: Live, id: RowId, run: Memo<ShellRun>) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let id = StoredValue::new(id);
    let is_running = move || run.read().status == ShellStatus::Running;
    let has_failed = move || run.read().exit_code.is_some_and(|code| code != 0);
    let status = move || match run.with(|run| (run.status, run.exit_code)) {
        (ShellStatus::Running, _) => "Running".into(),
        (ShellStatus::Cancelled, _) => "Cancelled".into(),
        (ShellStatus::Completed, Some(code)) => format!("Exit code {code}"),
        _ => "Interrupted".into(),
    };
    let output = move |stream, name| tail(Memo::new(move |_| run.read().plain(stream)), name);
    let wants_terminal = Memo::new(move |_| {
        run.with(|run| needs_terminal(&run.stdout) || needs_terminal(&run.stderr))
    });
    let link = Memo::new(move |_| {
        let run = run.read();
        first_link(&run.stdout)
            .or_else(|| first_link(&run.stderr))
            .filter(|_| is_running())
            .map(str::to_owned)
    });
    let cancel = move || live.act(|chat_id| chats::cancel_shell(chat_id, id.get_value()));
    let move_to_terminal = move |_| {
        if is_running() {
            cancel();
        }
        terminals.run(run.read().command.clone(), live.setting());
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
                <Show when=move || run.read().is_withdrawn><span>"· Not sent to Alshival"</span></Show>
                <span class="spacer"></span>
                <Show when=move || link.read().is_some()>
                    <a class="button" href=link title=link target="_blank" rel="noopener noreferrer">"Open link"</a>
                </Show>
                <Show when=move || wants_terminal.get() || !is_running() && run.read().exit_code != Some(0)>
                    <button type="button" class="button" class:primary=wants_terminal on:click=move_to_terminal><Icon icon=LuSquareTerminal />"Run in a terminal"</button>
                </Show>
                <Show when=is_running><button type="button" class="button" on:mousedown=keep_focus on:click=move |_| cancel()>"Cancel"</button></Show>
            </div>
        </div>
    }
}
