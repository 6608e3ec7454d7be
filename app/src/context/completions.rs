//! The list of names that a message box offers after an `@`.

use leptos::html;
use leptos::prelude::*;
use model::mentions::Completion;
use web_sys::KeyboardEvent;

use crate::ui::{Avatar, is_for_ime, keep_focus};

const LIST_ID: &str = "completions";

#[derive(Clone, Copy)]
pub struct Completions {
    input: NodeRef<html::Textarea>,
    names: Signal<Vec<String>>,
    set_text: Callback<String>,
    offered: RwSignal<Option<Completion>>,
    chosen: RwSignal<usize>,
}

impl Completions {
    pub fn new(
        input: NodeRef<html::Textarea>,
        names: Signal<Vec<String>>,
        set_text: Callback<String>,
    ) -> Self {
        Self {
            input,
            names,
            set_text,
            offered: RwSignal::new(None),
            chosen: RwSignal::new(0),
        }
    }

    /// Call it after each change to the text.
    pub fn refresh(self) {
        let offer = || {
            let input = self.input.get_untracked()?;
            Completion::at(
                &input.value(),
                input.selection_start().ok()?? as usize,
                &self.names.read_untracked(),
            )
        };
        self.offered.set(offer());
        self.chosen.set(0);
    }

    pub fn close(self) {
        self.offered.try_set(None);
    }

    /// The id of the option that Enter would take.
    pub fn active_id(self) -> Option<String> {
        self.offered
            .read()
            .as_ref()
            .map(|_| format!("{LIST_ID}-{}", self.chosen.get()))
    }

    /// Returns whether the key was for the list.
    pub fn takes_key(self, event: &KeyboardEvent) -> bool {
        let Some(count) = self
            .offered
            .get()
            .map(|offered| offered.names.len())
            .filter(|_| !is_for_ime(event) && !event.shift_key())
        else {
            return false;
        };
        match event.key().as_str() {
            "ArrowDown" => self.chosen.set((self.chosen.get() + 1) % count),
            "ArrowUp" => self.chosen.set((self.chosen.get() + count - 1) % count),
            "Enter" | "Tab" => self.accept(self.chosen.get()),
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

    fn accept(self, index: usize) {
        let offered = self.offered.write().take();
        if let Some((offered, input)) = offered.zip(self.input.get())
            && let Some((text, cursor)) = offered
                .names
                .get(index)
                .and_then(|name| offered.apply(&input.value(), name))
        {
            input.set_value(&text);
            let _ = input.set_selection_range(cursor as u32, cursor as u32);
            self.set_text.run(text);
        }
    }

    pub fn view(self) -> impl IntoView {
        let option = move |(index, name): (usize, String)| {
            view! {
                <div id=format!("{LIST_ID}-{index}") class="list-item" role="option" aria-selected=move || (self.chosen.get() == index).to_string() on:click=move |_| self.accept(index)>
                    <Avatar name=name.clone() attr:aria-hidden="true" /><span class="list-text"><span>{name}</span></span>
                </div>
            }
        };
        let list = move |offered: Completion| {
            view! {
                <div class="completions-anchor">
                    <div class="completions" role="listbox" aria-label="People" on:mousedown=keep_focus>{offered.names.into_iter().enumerate().map(option).collect_view()}</div>
                </div>
            }
        };
        move || self.offered.get().map(list)
    }
}
