//! All that the palette can find.

use icondata_lu::{
    LuAArrowDown, LuAArrowUp, LuALargeSmall, LuAccessibility, LuBell, LuHash, LuMessageCircle,
    LuMonitorSmartphone, LuPlug, LuPlus, LuServer, LuSettings, LuSquarePen, LuSunMoon, LuUsers,
};
use leptos::prelude::*;
use model::preferences::TextSize;
use protocol::{ChannelId, ChatId, Subject};

use super::settings::THEMES;
use super::sheets::Sheets;
use crate::attention::Needs;
use crate::context::{App, PageContext, app_icon};
use crate::terminals::Terminals;
use crate::ui::Action;

/// In the order that an empty query shows.
pub fn all() -> Vec<Action> {
    let page = expect_context::<PageContext>();
    let terminals = expect_context::<Terminals>();
    [
        terminals.destinations(),
        terminals.actions(),
        apps(page),
        conversations(page),
        sheets(page),
        preferences(page),
    ]
    .concat()
}

fn apps(page: PageContext) -> Vec<Action> {
    let windows = page.windows;
    let open = |app: App| {
        Action::new(app_icon(app), format!("Open {}", app.name()), move || {
            windows.summon(app)
        })
    };
    let places = |app: App| {
        let name = move |action: Action| action.with_detail(format!("{} window", app.name()));
        windows.actions(app).into_iter().map(name)
    };
    let front = windows.front().filter(|_| !page.device.is_phone.get());
    App::ALL
        .map(open)
        .into_iter()
        .chain(front.into_iter().flat_map(places))
        .collect()
}

fn conversations(page: PageContext) -> Vec<Action> {
    let needs = expect_context::<Needs>();
    let start = |icon, label, app: App, subject: Subject| {
        let start = move || {
            page.windows.summon(app);
            page.sight.wanted.set(Some(subject.clone()));
        };
        Action::new(icon, label, start).with_detail(app.name())
    };
    let open = |icon, label: String, kind, subject: Subject| {
        Action::new(icon, label, move || needs.open(subject.clone())).with_detail(kind)
    };
    let channels = page.feed.team.get().channels.into_iter();
    let chats = page.feed.chats.get().into_iter();
    let mut actions = vec![
        start(
            LuSquarePen,
            "New chat",
            App::Alshival,
            Subject::Chat(ChatId::default()),
        ),
        start(
            LuPlus,
            "New channel",
            App::TeamChat,
            Subject::Channel(ChannelId::default()),
        ),
    ];
    actions.extend(channels.map(|channel| {
        open(
            LuHash,
            channel.name,
            "Channel",
            Subject::Channel(channel.id),
        )
    }));
    actions.extend(chats.map(|chat| {
        let title = chat.title.unwrap_or_else(|| "Untitled".into());
        open(
            LuMessageCircle,
            title,
            "Chat with Alshival",
            Subject::Chat(chat.id),
        )
    }));
    actions
}

fn sheets(page: PageContext) -> Vec<Action> {
    let sheets = expect_context::<Sheets>();
    let show =
        |icon, label, sheet: RwSignal<bool>| Action::new(icon, label, move || sheet.set(true));
    let mut actions = vec![
        show(LuBell, "Needs you", sheets.needs),
        show(LuSettings, "Settings", sheets.settings)
            .with_detail("Font, colours, cursor, notifications, sign out"),
        show(LuUsers, "People", page.shows_people).with_detail("Invite, roles"),
        show(LuServer, "Machines", sheets.machines),
        show(LuPlug, "Connect an agent", sheets.agents),
    ];
    if page.signed_in.read_value().has_account {
        actions.push(
            show(LuMonitorSmartphone, "Your devices", sheets.devices).with_detail("Add a phone"),
        );
    }
    actions
}

fn preferences(page: PageContext) -> Vec<Action> {
    let preferences = page.preferences;
    let theme = |(name, theme)| {
        Action::new(LuSunMoon, format!("{name} theme"), move || {
            preferences.write().theme = theme
        })
    };
    let resize = |icon, label, change: fn(TextSize) -> TextSize| {
        Action::new(icon, label, move || {
            preferences.update(|chosen| chosen.text_size = change(chosen.text_size))
        })
        .with_detail("Font")
    };
    let reader = if preferences.read().screen_reader {
        "off"
    } else {
        "on"
    };
    let mut actions = vec![
        resize(LuAArrowUp, "Increase text size", |size| size.step(1)),
        resize(LuAArrowDown, "Decrease text size", |size| size.step(-1)),
        resize(LuALargeSmall, "Reset text size", |_| TextSize::default()),
        Action::new(
            LuAccessibility,
            format!("Turn screen-reader mode {reader}"),
            move || preferences.write().screen_reader ^= true,
        ),
    ];
    actions.extend(THEMES.map(theme));
    actions
}
