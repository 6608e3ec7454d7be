//! What can be done with one command. Its host has its whole line, and its exact output.

use std::rc::Rc;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};
use icondata_lu::{
    LuBot, LuChevronUp, LuCopy, LuHash, LuMessagesSquare, LuRotateCcw, LuSquareTerminal,
};
use leptos::prelude::*;
use model::commands::{Mark, message};
use model::text::{harmless_line, revealed};
use protocol::{Channel, CommandRef, MarkedCommand};

use super::Pane;
use crate::context::App;
use crate::net::{Creation, promptly};
use crate::ui::{Action, ActionItems, Icon, Popup, Question, Sheet, clipboard, position_by};
use api::alshival::chats;
use api::{CallError, terminals};

const FETCHING: &str = "Fetching the command…";
const NO_LINE: &str = "The shell did not give all of this command's line.";

type Fetching = Shared<LocalBoxFuture<'static, Result<Rc<MarkedCommand>, CallError>>>;

#[derive(Clone, Copy, Default)]
pub struct CommandMenu {
    position: RwSignal<Option<String>>,
    mark: RwSignal<Mark>,
    /// Safari lets a page copy only during the press, so this starts when the menu opens.
    fetching: StoredValue<Option<Fetching>, LocalStorage>,
    is_sending: RwSignal<bool>,
    message: RwSignal<String>,
    is_withheld: RwSignal<bool>,
}

impl Pane {
    pub(super) fn open_command_menu(self, mark: Mark, position: String) {
        let menu = self.command_menu;
        let number = mark.number;
        let fetching = terminals::command(self.id(), number, None)
            .map(|marked| marked.map(Rc::new))
            .boxed_local()
            .shared();
        self.tasks.spawn(fetching.clone().map(move |marked| {
            marked
                .iter()
                .for_each(|marked| self.correct_duration(number, marked))
        }));
        menu.fetching.set_value(Some(fetching));
        menu.mark.set(mark);
        menu.position.set(Some(position));
    }

    /// For the pane's own menu, which is the way without a pointer.
    pub(super) fn mark_actions(self) -> Vec<Action> {
        let shown = self.gutter.in_view();
        let Some(mark) = shown.current else {
            return Vec::new();
        };
        let open = move || {
            if let Some(viewport) = self.viewport.get() {
                let corner = viewport.parent_element().and_then(|body| {
                    body.query_selector(".command-bar, .command-mark:last-child")
                        .ok()?
                });
                let (mark, position) = (
                    mark.clone(),
                    position_by(&corner.unwrap_or(viewport.into())),
                );
                // Once the menu that offered this has gone.
                request_animation_frame(move || {
                    _ = self
                        .is_mounted()
                        .then(|| self.open_command_menu(mark, position))
                });
            }
        };
        vec![
            Action::new(
                LuSquareTerminal,
                if shown.is_scrolled {
                    "This command…"
                } else {
                    "Last command…"
                },
                open,
            )
            .with_detail("Copy its output, rerun it, or ask Alshival"),
            Action::new(LuChevronUp, "Previous command", move || self.jump(true))
                .with_keys("Ctrl+Shift+Up".into()),
        ]
    }

    /// What came when the menu opened will do, unless it failed or the command was still running.
    async fn latest_of(self, number: u32) -> Result<Rc<MarkedCommand>, CallError> {
        let fetching = self.command_menu.fetching.get_value();
        if let Some(Ok(marked)) = fetching.as_ref().and_then(Shared::peek)
            && marked.duration_ms.is_some()
        {
            return Ok(marked.clone());
        }
        let fetch = async {
            match fetching.filter(|fetching| fetching.peek().is_none()) {
                Some(underway) => underway.await,
                None => terminals::command(self.id(), number, None)
                    .await
                    .map(Rc::new),
            }
        };
        self.page.toasts.tell(FETCHING);
        let marked = promptly(fetch).await;
        self.page.toasts.withdraw(FETCHING);
        marked
    }

    fn command_actions(self) -> Vec<Vec<Action>> {
        let action = |icon, label: &str, act: fn(Pane, Mark, Rc<MarkedCommand>)| {
            Action::new(icon, label, move || {
                let mark = self.command_menu.mark.get();
                self.tasks.spawn(async move {
                    if let Some(marked) = self.page.toasts.report(self.latest_of(mark.number).await)
                    {
                        act(self, mark, marked);
                    }
                });
            })
        };
        let mut own = vec![action(LuCopy, "Copy output", Self::copy_output)];
        if !self.command_menu.mark.read().line.is_empty() {
            own.push(action(LuCopy, "Copy command", Self::copy_command));
            if !self.is_watching() {
                own.push(action(LuRotateCcw, "Rerun", |pane, mark, marked| {
                    pane.tasks.spawn(pane.rerun(mark, marked))
                }));
            }
        }
        let onward = vec![
            action(LuMessagesSquare, "Send to a channel", Self::choose_channel),
            action(LuBot, "Ask Alshival", Self::ask_alshival),
        ];
        vec![own, onward]
    }

    fn copy_output(self, _: Mark, marked: Rc<MarkedCommand>) {
        let toasts = self.page.toasts;
        match (marked.output.is_empty(), marked.is_cut) {
            (true, true) => toasts.warn("That output is no longer kept."),
            (true, false) => toasts.tell("That command printed nothing."),
            (false, true) => clipboard::copy(
                marked.output.clone(),
                "Copied the end of the output. Its start is no longer kept.",
                toasts,
            ),
            (false, false) => clipboard::copy(marked.output.clone(), "Output copied", toasts),
        }
    }

    fn copy_command(self, _: Mark, marked: Rc<MarkedCommand>) {
        match &marked.command {
            Some(line) => clipboard::copy(line.clone(), "Command copied", self.page.toasts),
            None => self.page.toasts.warn(NO_LINE),
        }
    }

    async fn rerun(self, mark: Mark, marked: Rc<MarkedCommand>) {
        let toasts = self.page.toasts;
        let Some(line) = &marked.command else {
            return toasts.warn(NO_LINE);
        };
        let here = self
            .info
            .get_untracked()
            .and_then(|info| info.activity.cwd)
            .unwrap_or_default();
        let has_moved = !mark.folder.is_empty() && here != mark.folder;
        // Any program can print a mark, so nothing runs that the menu did not show.
        if has_moved || harmless_line(line) != mark.line {
            let question = Question {
                title: "Run this again?".into(),
                detail: if has_moved {
                    format!("It ran in {}, and the shell is now in {here}.", mark.folder)
                } else {
                    String::new()
                },
                quote: Some(revealed(line)),
                action: "Run",
                ..Question::default()
            };
            if !self.page.questions.confirm(question).await {
                return;
            }
        }
        let lines_before = self.lines_entered.get_value();
        let Some(seen) = toasts.report(promptly(terminals::inspect(self.id())).await) else {
            return;
        };
        if seen.busy || lines_before != self.lines_entered.get_value() {
            toasts.warn("A program is running, so nothing was typed.");
        } else if seen.has_unfinished_line {
            toasts.warn("There is text at the prompt. Finish or erase it first.");
        } else if self.paste(line).await {
            self.send(b"\r");
            self.refocus();
        }
    }

    fn choose_channel(self, _: Mark, marked: Rc<MarkedCommand>) {
        self.command_menu.message.set(message(&marked));
        self.command_menu.is_withheld.set(marked.is_withheld);
        self.command_menu.is_sending.set(true);
    }

    fn ask_alshival(self, mark: Mark, marked: Rc<MarkedCommand>) {
        if marked.is_withheld {
            self.page.toasts.tell("Nothing is attached, because Alshival is paused here, or was while that command ran.");
        }
        let about = CommandRef {
            terminal_id: self.id(),
            number: mark.number,
        };
        self.page
            .asked_about
            .set((!marked.is_withheld).then(|| (about, harmless_line(&mark.line))));
        self.page.windows.summon(App::Alshival);
    }
}

#[component]
pub fn CommandMenuView(pane: Pane) -> impl IntoView {
    let menu = pane.command_menu;
    let footer = move || {
        let mark = menu.mark.get_untracked();
        view! { <div class="menu-footer command-summary"><code>{harmless_line(&mark.line)}</code><small>{mark.outcome()}</small></div> }
    };
    view! {
        <Popup label="Command" position=menu.position footer><ActionItems groups=untrack(|| pane.command_actions()) /></Popup>
        <Sheet title="Send to a channel" open=menu.is_sending class="sheet is-wide"><ChannelChoice pane /></Sheet>
    }
}

#[component]
fn ChannelChoice(pane: Pane) -> impl IntoView {
    let menu = pane.command_menu;
    let toasts = pane.page.toasts;
    let creation = Creation::new();
    let item = move |Channel { id, name, .. }| {
        let label = name.clone();
        let send = move |_| {
            let (id, name, text) = (id.clone(), name.clone(), menu.message.get());
            pane.tasks.spawn(async move {
                let sent = creation
                    .run(id.to_string(), |request_id| {
                        chats::send_to_channel(id.clone(), text.clone(), Some(true), request_id)
                    })
                    .await;
                if sent.and_then(|sent| toasts.report(sent)).is_some() {
                    toasts.tell(format!("Sent to {name}"));
                    menu.is_sending.set(false);
                }
            });
        };
        view! { <button type="button" class="list-item" on:click=send><Icon icon=LuHash />{label}</button> }
    };
    let channels = move || {
        pane.page
            .feed
            .team
            .get()
            .channels
            .into_iter()
            .filter(Channel::is_current)
    };
    let shown = menu
        .message
        .get_untracked()
        .replacen("```\n", "", 1)
        .replace("\n```\n", "\n\n");
    view! {
        <pre class="quote sent-command" tabindex="0">{shown}</pre>
        <Show when=move || menu.is_withheld.get()><p class="is-problem">"This is hidden from Alshival by a pause. In a channel, Alshival can be given it."</p></Show>
        <For each=channels key=|channel| channel.id.clone() children=item />
    }
}
