//! The colours, font and cursor that follow a person between devices.

use leptos::prelude::*;
use model::fonts::BUNDLED;
use protocol::{AppearanceChange, Cursor, Scheme, Theme};
use wasm_bindgen_futures::spawn_local;

use crate::context::PageContext;
use crate::terminals::css;
use api::people;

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
    in_turn: StoredValue<std::sync::Arc<futures::lock::Mutex<()>>>,
}

impl Saver {
    fn save(self, change: AppearanceChange) {
        let (page, in_turn) = (self.page, self.in_turn.get_value());
        spawn_local(async move {
            let _turn = in_turn.lock().await;
            let AppearanceChange {
                font,
                scheme,
                cursor,
            } = change;
            if let Err(error) = people::set_appearance(font, scheme, cursor).await {
                page.toasts
                    .warn(format!("That was not changed. {}", error.0));
                // The controls go back to what is stored.
                page.feed.appearance.notify();
            }
        });
    }
}

#[component]
pub fn AppearanceSettings() -> impl IntoView {
    let page = expect_context::<PageContext>();
    let saver = Saver {
        page,
        in_turn: StoredValue::default(),
    };
    let appearance = page.feed.appearance;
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
                <span>"Font's name" <small>"Used on each device that has it."</small></span>
                <input
                    type="text"
                    autocapitalize="off"
                    spellcheck="false"
                    placeholder="MesloLGS NF"
                    prop:value=move || Some(appearance.get().font).filter(|font| !BUNDLED.contains(&font.as_str())).unwrap_or_default()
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
