//! Everyone in the workspace, and what an administrator can do about them.

use icondata_lu::{
    LuEllipsis, LuLink, LuPencil, LuPower, LuShield, LuShieldOff, LuUserCheck, LuUserX,
};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::limits::TITLE_CHARS;
use protocol::{Role, User};

use super::link::{LinkCard, Shown, shown_link};
use crate::context::PageContext;
use crate::net::Creation;
use crate::ui::{Avatar, Menu, MenuItem, Question};
use api::{people, terminals};

#[component]
pub fn People() -> impl IntoView {
    let page = expect_context::<PageContext>();
    let is_admin = Memo::new(move |_| page.me().role == Role::Admin);
    let has_account = page.signed_in.read_value().has_account;
    let name = RwSignal::new(String::new());
    let what_they_get = match page.signed_in.read_value().runs_as_person {
        true => {
            "They get a Unix account and a private home of their own, and can change everything in the workspace folder."
        }
        false => {
            "They get shells under this server's one Unix account, and so its files and keys, everyone's chats, and the means to become an administrator."
        }
    };
    let link = shown_link();
    let creation = Creation::new();
    let invite = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let invitee = name.get();
        spawn_local(async move {
            let invited = creation
                .run(invitee.clone(), |request_id| {
                    people::invite(invitee.clone(), None, request_id)
                })
                .await;
            if let Some(invitation) = invited.and_then(|invited| page.toasts.report(invited)) {
                name.try_set(String::new());
                link.try_set(Some(invitation.into()));
            }
        });
    };
    let card = move |shown: Shown| {
        let id = shown.link.user_id.clone();
        let note = format!(
            "Send this to {}. It works once, within 7 days.",
            page.feed.name(&id)
        );
        let renew = move || {
            page.feed
                .user(&id)
                .into_iter()
                .for_each(|user| spawn_local(make_link(page, creation, user, link)))
        };
        view! { <LinkCard shown note renew /> }
    };
    view! {
        <Show when=move || is_admin.get() && has_account>
            <form class="inline-form" on:submit=invite>
                <input aria-label="Name of the person to invite" placeholder="Their name" required maxlength=TITLE_CHARS bind:value=name />
                <button class="button primary" aria-busy=move || creation.is_underway.get().to_string()>"Invite"</button>
            </form>
            <p class="hint">{what_they_get}</p>
        </Show>
        {(!has_account).then(|| view! { <p class="hint">"People appear here when they first sign in through the proxy."</p> })}
        {move || link.get().map(card)}
        <ul class="rows">
            <For each=move || page.feed.team.get().users key=|user| user.id.clone() let:initial>
                <Person initial is_admin link />
            </For>
        </ul>
    }
}

/// For someone who has signed in before, it asks first.
async fn make_link(
    page: PageContext,
    creation: Creation,
    user: User,
    link: RwSignal<Option<Shown>>,
) {
    let User {
        id, name, invited, ..
    } = user;
    let question = Question {
        title: format!("Make a sign-in link for {name}?"),
        detail: "They are signed out of every device, and their agent tokens are revoked. Their shells keep running.".into(),
        action: "Make link",
        ..Question::default()
    };
    let made = match invited {
        true => {
            creation
                .run(id.to_string(), |request_id| {
                    people::invite_again(id.clone(), request_id)
                })
                .await
        }
        false if page.questions.confirm(question).await => {
            creation
                .run(id.to_string(), |request_id| {
                    people::reset_sign_in(id.clone(), request_id)
                })
                .await
        }
        false => None,
    };
    if let Some(made) = made {
        link.try_set(page.toasts.report(made).map(Into::into));
    }
}

fn counted(terminals: usize) -> String {
    if terminals == 1 {
        "1 terminal".into()
    } else {
        format!("{terminals} terminals")
    }
}

#[component]
fn Person(initial: User, is_admin: Memo<bool>, link: RwSignal<Option<Shown>>) -> impl IntoView {
    let page = expect_context::<PageContext>();
    let toasts = page.toasts;
    let questions = page.questions;
    let own_id = initial.id.clone();
    let is_me = initial.id == page.signed_in.read_value().user.id;
    let user = Memo::new(move |_| {
        page.feed
            .user(&initial.id)
            .unwrap_or_else(|| initial.clone())
    });
    let name = Signal::derive(move || user.get().name);
    let terminal_count = Memo::new(move |_| {
        let count = page.feed.terminal_counts.read().get(&own_id).copied();
        count.filter(|count| is_admin.get() && *count > 0)
    });
    let standing = move || {
        let count = terminal_count.get().map(counted);
        let User {
            role,
            disabled,
            invited,
            ..
        } = user.get();
        let role = if role == Role::Admin {
            "Administrator"
        } else {
            "Member"
        };
        let notes = [
            (true, role),
            (is_me, "You"),
            (invited && !disabled, "Invited"),
            (disabled, "Disabled"),
        ];
        notes
            .iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, note)| *note)
            .chain(count.as_deref())
            .collect::<Vec<_>>()
            .join(" · ")
    };

    let rename = move |_| {
        let User { id, name, .. } = user.get();
        spawn_local(async move {
            let question = Question {
                title: format!("Rename {name}"),
                field: Some(("Name", name)),
                action: "Rename",
                ..Question::default()
            };
            if let Some(name) = questions.ask(question).await {
                toasts.report(people::rename(id, name).await);
            }
        });
    };
    let set_role = move |role| {
        let id = user.get().id;
        spawn_local(async move { _ = toasts.report(people::set_role(id, role).await) });
    };
    let set_disabled = move |disabled: bool| {
        let User { id, name, .. } = user.get();
        spawn_local(async move {
            let detail =
                "They are signed out everywhere at once. Their shells keep running.".into();
            let question = Question {
                title: format!("Disable {name}?"),
                detail,
                action: "Disable",
                is_destructive: true,
                ..Question::default()
            };
            if !disabled || questions.confirm(question).await {
                toasts.report(people::set_disabled(id, disabled).await);
            }
        });
    };
    let end_terminals = move |_| {
        let User { id, name, .. } = user.get();
        let question = Question {
            title: format!("End {name}'s terminals?"),
            detail: "Everything running in them stops, in their Team Terminals too. You are not shown what that is.".into(),
            action: "End terminals",
            is_destructive: true,
            ..Question::default()
        };
        spawn_local(async move {
            if questions.confirm(question).await
                && let Some(outcome) = toasts.report(terminals::end_all_of(id).await)
            {
                toasts.tell(format!("Ended {}.", counted(outcome.ended)));
            }
        });
    };
    let creation = Creation::new();
    let has_account = page.signed_in.read_value().has_account;
    let new_link = move |_| spawn_local(make_link(page, creation, user.get(), link));
    let admin_items = move || {
        let User {
            role,
            disabled,
            invited,
            ..
        } = user.get();
        let (role_icon, role_label, other_role) = match role {
            Role::Admin => (LuShieldOff, "Make member", Role::Member),
            Role::Member => (LuShield, "Make administrator", Role::Admin),
        };
        let (icon, label) = if disabled {
            (LuUserCheck, "Enable")
        } else {
            (LuUserX, "Disable")
        };
        let link_label = if invited {
            "New invitation link"
        } else {
            "New sign-in link"
        };
        view! {
            {(has_account && !disabled && !is_me).then(|| view! { <MenuItem icon=LuLink label=link_label on:click=new_link /> })}
            <MenuItem icon=role_icon label=role_label on:click=move |_| set_role(other_role) />
            <MenuItem icon label on:click=move |_| set_disabled(!disabled) />
            <Show when=move || disabled && terminal_count.get().is_some()>
                <MenuItem icon=LuPower label="End their terminals" on:click=end_terminals />
            </Show>
        }
    };
    view! {
        <li class="row">
            <Avatar name attr:aria-hidden="true" />
            <span class="list-text"><span>{name}</span><small>{standing}</small></span>
            <Show when=move || is_me || is_admin.get()>
                <Menu icon=LuEllipsis label="Manage">
                    <MenuItem icon=LuPencil label="Rename" on:click=rename />
                    {move || is_admin.get().then(admin_items)}
                </Menu>
            </Show>
        </li>
    }
}
