//! The colours, font and cursor that follow a person between devices.

use std::collections::VecDeque;

use leptos::prelude::*;
use model::fonts::BUNDLED;
use protocol::{Appearance, AppearanceChange, Cursor, Scheme, Theme};
use wasm_bindgen_futures::spawn_local;

use crate::context::PageContext;
use crate::net::promptly;
use api::people;
use model::colors::css;

const SCHEMES: [(&str, Scheme); 4] = [
    ("Standard", Scheme::Standard),
    ("Catppuccin", Scheme::Catppuccin),
    ("Gruvbox", Scheme::Gruvbox),
    ("Solarized", Scheme::Solarized),
];
const CURSORS: [(&str, Cursor); 3] = [
    ("Bar", Cursor::Bar),
    ("Block", Cursor::Block),
    ("Underline", Cursor::Underline),
];
const ANOTHER_FONT: &str = "Another…";

/// On the root element, so that the page's own background and scrollbars follow.
pub fn apply_to_page(page: PageContext) {
    let theme = if page.theme.get() == Theme::Light {
        "light"
    } else {
        "dark"
    };
    let scheme = if page.look.get().scheme == Scheme::Standard {
        ""
    } else {
        " has-scheme"
    };
    let size = page.preferences.read().text_size.percent();
    let palette = page.palette.get();
    if let Some(root) = document().document_element() {
        root.set_class_name(&format!("theme-{theme} text-{size}{scheme}"));
        let _ = root.set_attribute(
            "style",
            &format!(
                "--terminal:{};--ink:{}",
                css(palette.background),
                css(palette.foreground)
            ),
        );
    }
}

/// Sends changes one at a time, so that the last one made is the one that stays.
#[derive(Clone, Copy)]
struct Saver {
    page: PageContext,
    /// Oldest first. The first is on its way.
    unsaved: RwSignal<VecDeque<AppearanceChange>>,
}

impl Saver {
    /// What the controls show: the stored choices, with those on their way laid over them.
    fn chosen(self) -> Appearance {
        let apply = |before: Appearance, change: AppearanceChange| {
            change.apply(before.clone()).unwrap_or(before)
        };
        self.unsaved
            .get()
            .into_iter()
            .fold(self.page.feed.appearance.get(), apply)
    }

    fn save(self, change: AppearanceChange) {
        self.unsaved.write().push_back(change);
        if self.unsaved.read_untracked().len() == 1 {
            // It goes on if Settings is closed.
            spawn_local(send_all(self.page, self.unsaved.into()));
        }
    }
}

async fn send_all(page: PageContext, unsaved: ArcRwSignal<VecDeque<AppearanceChange>>) {
    while let Some(AppearanceChange {
        font,
        scheme,
        cursor,
    }) = unsaved.with_untracked(|unsaved| unsaved.front().cloned())
    {
        match promptly(people::set_appearance(font, scheme, cursor)).await {
            Ok(stored) => page.feed.appearance.set(stored),
            Err(error) => page
                .toasts
                .warn(format!("That was not changed. {}", error.0)),
        }
        unsaved.write().pop_front();
    }
}

#[component]
pub fn AppearanceSettings() -> impl IntoView {
    let page = expect_context::<PageContext>();
    let saver = Saver {
        page,
        unsaved: RwSignal::default(),
    };
    let appearance = Memo::new(move |_| saver.chosen());
    let own_font = Memo::new(move |_| {
        Some(appearance.get().font)
            .filter(|font| !BUNDLED.contains(&font.as_str()))
            .unwrap_or_default()
    });
    let save_font = move |font| {
        saver.save(AppearanceChange {
            font: Some(font),
            ..Default::default()
        })
    };

    let wants_another = RwSignal::new(false);
    let font = move || {
        let chosen = appearance.get().font;
        let bundled = BUNDLED
            .into_iter()
            .find(|name| chosen.is_empty() || name.eq_ignore_ascii_case(&chosen));
        bundled
            .filter(|_| !wants_another.get())
            .unwrap_or(ANOTHER_FONT)
    };
    let fonts = BUNDLED
        .into_iter()
        .chain([ANOTHER_FONT])
        .map(|name| (name, name))
        .collect();
    let choose_font = move |name: &str| {
        wants_another.set(name == ANOTHER_FONT);
        if name != ANOTHER_FONT {
            save_font(name.into());
        }
    };
    let choose_scheme = move |scheme| {
        saver.save(AppearanceChange {
            scheme: Some(scheme),
            ..Default::default()
        })
    };
    let choose_cursor = move |cursor| {
        saver.save(AppearanceChange {
            cursor: Some(cursor),
            ..Default::default()
        })
    };
    view! {
        {choice("Colours", SCHEMES.into(), move || appearance.read().look.scheme, choose_scheme)}
        {choice("Font", fonts, font, choose_font)}
        <Show when=move || font() == ANOTHER_FONT>
            <label class="setting">
                <span>"Font's name" <small>"A monospace one. A device that lacks it uses JetBrains Mono."</small></span>
                <input
                    type="text"
                    autocapitalize="off"
                    spellcheck="false"
                    placeholder="MesloLGS NF"
                    prop:value=own_font
                    on:change=move |event| save_font(event_target_value(&event))
                />
            </label>
        </Show>
        {choice("Cursor", CURSORS.into(), move || appearance.read().look.cursor, choose_cursor)}
    }
}

fn choice<T: Copy + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    options: Vec<(&'static str, T)>,
    chosen: impl Fn() -> T + Copy + Send + Sync + 'static,
    choose: impl Fn(T) + 'static,
) -> impl IntoView {
    let option = move |&(name, value): &(&'static str, T)| view! { <option prop:selected=move || chosen() == value>{name}</option> };
    let views = options.iter().map(option).collect_view();
    let change = move |event| {
        let name = event_target_value(&event);
        options
            .iter()
            .filter(|(own, _)| *own == name)
            .for_each(|(_, value)| choose(*value));
    };
    view! { <label class="setting"><span>{label}</span><select on:change=change>{views}</select></label> }
}
