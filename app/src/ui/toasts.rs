//! Brief messages that need no answer.

use std::time::Duration;

use leptos::prelude::*;
use leptos_use_resize_observer::use_resize_observer;

use api::CallError;

const SHOWN_FOR: Duration = Duration::from_secs(3);
const PROBLEM_SHOWN_FOR: Duration = Duration::from_secs(8);
const MOST_AT_ONCE: usize = 3;

#[derive(Clone)]
struct Toast {
    id: u32,
    text: String,
    is_problem: bool,
}

#[derive(Clone, Copy)]
pub struct Toasts {
    shown: RwSignal<Vec<Toast>>,
    count: StoredValue<u32>,
}

impl Toasts {
    pub fn new() -> Self {
        Self {
            shown: RwSignal::default(),
            count: StoredValue::new(0),
        }
    }

    pub fn tell(self, text: impl Into<String>) {
        self.show(text.into(), false);
    }

    pub fn warn(self, text: impl Into<String>) {
        self.show(text.into(), true);
    }

    /// Takes down a message that is no longer true.
    pub fn withdraw(self, text: &str) {
        self.shown
            .maybe_update(|shown| shown.extract_if(.., |toast| toast.text == text).count() > 0);
    }

    /// The result of a call, or `None` after showing why it failed.
    pub fn report<T>(self, result: Result<T, CallError>) -> Option<T> {
        result.map_err(|error| self.warn(error.0.message)).ok()
    }

    fn show(self, text: String, is_problem: bool) {
        self.count.update_value(|count| *count += 1);
        let id = self.count.get_value();
        self.shown.update(|shown| {
            shown.retain(|toast| toast.text != text);
            shown.push(Toast {
                id,
                text,
                is_problem,
            });
            shown.drain(..shown.len().saturating_sub(MOST_AT_ONCE));
        });
        let remove = move || {
            self.shown
                .update(|shown| shown.retain(|toast| toast.id != id))
        };
        set_timeout(
            remove,
            if is_problem {
                PROBLEM_SHOWN_FOR
            } else {
                SHOWN_FOR
            },
        );
    }

    pub fn view(self) -> impl IntoView {
        // A popover, shown again for each message, is the one thing that lies above a dialog.
        let layer = NodeRef::<leptos::html::Div>::new();
        Effect::new(move || {
            self.shown.track();
            let _ = layer
                .get()
                .map(|layer| layer.hide_popover().and_then(|()| layer.show_popover()));
        });
        // Banners make way by this much.
        use_resize_observer(layer, move |entries, _| {
            if let Some((entry, body)) = entries.last().zip(document().body()) {
                let height = format!("{}px", entry.content_rect().height());
                let _ = body.style().set_property("--toasts-height", &height);
            }
        });
        view! {
            <div class="toasts" popover="manual" aria-live="polite" node_ref=layer>
                <For each=move || self.shown.get() key=|toast| toast.id let:toast>
                    <p class="toast" class:is-problem=toast.is_problem>{toast.text}</p>
                </For>
            </div>
        }
    }
}
