//! A terminal's name on its tab and over its pane.

use icondata_lu::{LuServer, LuUsers};
use leptos::prelude::*;
use model::naming::doing;
use protocol::{Scope, TerminalId, titles};

use super::Terminals;
use crate::ui::Icon;

#[derive(Clone, PartialEq)]
struct Label {
    is_team: bool,
    machine: Option<String>,
    title: Title,
}

#[derive(Clone, PartialEq)]
enum Title {
    Whole {
        title: String,
        command: Option<String>,
    },
    /// The number stays, since Alshival and notifications call the terminal by it.
    Numbered {
        words: &'static str,
        number: u16,
        doing: String,
    },
}

/// A tab takes its title from its first pane, `id`, and what it is doing from the one that it `shows`.
#[component]
pub fn TerminalLabel(
    #[prop(into)] id: Signal<TerminalId>,
    #[prop(into)] shows: Signal<TerminalId>,
) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let label = Memo::new(move |_| {
        let info = terminals.info(&id.read())?;
        let activity = terminals.info(&shows.read())?.activity;
        let title = match titles::numbered(info.scope, &info.title).zip(doing(&activity)) {
            Some(((words, number), doing)) => Title::Numbered {
                words,
                number,
                doing,
            },
            None => Title::Whole {
                title: info.title,
                command: activity.command,
            },
        };
        Some(Label {
            is_team: info.scope == Scope::Team,
            machine: info.machine.map(|machine| machine.name),
            title,
        })
    });
    move || {
        let Label {
            is_team,
            machine,
            title,
        } = label.get()?;
        let machine = machine.map(|name| view! { <span class="label-machine" role="img" aria-label=format!("On {name}:")><Icon icon=LuServer /></span> });
        let title = match title {
            Title::Whole { title, command } => view! {
                <span class="label-text">
                    <span class="label-title">{title}</span>
                    {command.map(|command| view! { <span class="label-command">{command}</span> })}
                </span>
            }
            .into_any(),
            Title::Numbered { words, number, doing } => view! {
                <span class="label-title is-number"><span class="unseen">{words}</span>{number}</span>
                <span class="label-doing">{doing}</span>
            }
            .into_any(),
        };
        Some(view! { {is_team.then(|| view! { <Icon icon=LuUsers /> })}{machine}{title} })
    }
}

/// Nothing on the server's own machine.
#[component]
pub fn MachineName(#[prop(into)] id: Signal<Option<TerminalId>>) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let name = Memo::new(move |_| terminals.machine_name(&id.get()?));
    move || {
        name.get().map(|name| view! { <span class="machine-name" title="The machine that it runs on">{name}</span> })
    }
}
