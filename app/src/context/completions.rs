//! The list that a message box offers after an `@` or a `/`.

use leptos::html;
use leptos::prelude::*;
use model::completion::{Completion, Kind, Offer, before_cursor};
use web_sys::KeyboardEvent;

use crate::ui::{Avatar, is_for_ime, keep_focus, reveal};

const LIST_ID: &str = "completions";

#[derive(Clone, Copy)]
pub struct Completions {
    pub input: NodeRef<html::Textarea>,
    /// The text up to the cursor, while it is being typed.
    pub typed: RwSignal<Option<String>>,
    offered: Memo<Option<Completion>>,
    chosen: RwSignal<usize>,
}

impl Completions {
    /// `offer` is given the text up to the cursor, and is run again when what it reads changes.
    pub fn new(offer: impl Fn(&str) -> Option<Completion> + Send + Sync + 'static) -> Self {
        let typed = RwSignal::new(None::<String>);
        let offered = Memo::new(move |_| offer(typed.read().as_ref()?));
        let chosen = RwSignal::new(0);
        Effect::new(move || {
            offered.read();
            chosen.set(0);
        });
        Self {
            input: NodeRef::new(),
            typed,
            offered,
            chosen,
        }
    }

    /// Call it after each change to the text.
    pub(super) fn refresh(self) {
        let typed = || {
            let input = self.input.get_untracked()?;
            let cursor = input.selection_start().ok()??;
            Some(before_cursor(&input.value(), cursor as usize).to_owned())
        };
        self.typed.set(typed());
    }

    pub(super) fn close(self) {
        self.typed.try_set(None);
    }

    /// The id of the option that Enter would take.
    pub(super) fn active_id(self) -> Option<String> {
        self.offered
            .read()
            .as_ref()
            .map(|_| format!("{LIST_ID}-{}", self.chosen.get()))
    }

    /// Returns whether the key was for the list.
    pub(super) fn takes_key(self, event: &KeyboardEvent, set_text: impl Fn(String)) -> bool {
        let Some(count) = self
            .offered
            .get()
            .map(|offered| offered.offers.len())
            .filter(|_| !is_for_ime(event) && !event.shift_key())
        else {
            return false;
        };
        match event.key().as_str() {
            "ArrowDown" => self.choose((self.chosen.get() + 1) % count),
            "ArrowUp" => self.choose((self.chosen.get() + count - 1) % count),
            "Enter" | "Tab" => self.accept(self.chosen.get(), set_text),
            "Escape" => self.close(),
            "ArrowLeft" | "ArrowRight" | "Home" | "End" => {
                self.close();
                return false;
            }
            _ => return false,
        }
        event.prevent_default();
        true
    }

    fn choose(self, index: usize) {
        self.chosen.set(index);
        document()
            .get_element_by_id(&format!("{LIST_ID}-{index}"))
            .inspect(reveal);
    }

    fn accept(self, index: usize, set_text: impl Fn(String)) {
        if let Some((offered, input)) = self.offered.get().zip(self.input.get())
            && let Some((text, cursor)) = offered.apply(&input.value(), index)
        {
            input.set_value(&text);
            let _ = input.set_selection_range(cursor as u32, cursor as u32);
            set_text(text);
            self.refresh();
        }
    }

    pub(super) fn view(self, set_text: impl Fn(String) + Copy + Send + 'static) -> impl IntoView {
        let list = move |Completion { kind, offers, .. }| {
            let option = |(index, Offer { name, description })| {
                let avatar = (kind == Kind::People)
                    .then(|| view! { <Avatar name=name.clone() attr:aria-hidden="true" /> });
                let slash = if kind == Kind::Commands { "/" } else { "" };
                view! {
                    <div id=format!("{LIST_ID}-{index}") class="list-item" role="option" aria-selected=move || (self.chosen.get() == index).to_string() on:click=move |_| self.accept(index, set_text)>
                        {avatar}
                        <span class="list-text"><span>{format!("{slash}{name}")}</span>{description.map(|text| view! { <small>{text}</small> })}</span>
                    </div>
                }
            };
            let label = match kind {
                Kind::People => "People",
                Kind::Files => "Files",
                Kind::Commands => "Commands",
            };
            view! {
                <div class="completions-anchor">
                    <div class="completions" role="listbox" aria-label=label tabindex="0" on:mousedown=keep_focus>{offers.into_iter().enumerate().map(option).collect_view()}</div>
                </div>
            }
        };
        move || self.offered.get().map(list)
    }
}
