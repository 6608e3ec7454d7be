//! Something that a person can do, as menus and the palette list it.

use std::sync::Arc;

use icondata_core::Icon;

#[derive(Clone)]
pub struct Action {
    pub icon: Icon,
    pub label: String,
    /// More to find it by, such as a terminal's folder.
    pub detail: String,
    pub keys: Option<String>,
    run: Arc<dyn Fn() + Send + Sync>,
}

impl Action {
    pub fn new(
        icon: Icon,
        label: impl Into<String>,
        run: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        Self {
            icon,
            label: label.into(),
            detail: String::new(),
            keys: None,
            run: Arc::new(run),
        }
    }

    pub fn with_keys(self, keys: String) -> Self {
        Self {
            keys: Some(keys),
            ..self
        }
    }

    pub fn with_detail(self, detail: impl Into<String>) -> Self {
        Self {
            detail: detail.into(),
            ..self
        }
    }

    /// The same action, with a step before it.
    pub fn after(self, first: impl Fn() + Send + Sync + 'static) -> Self {
        self.only_if(move || {
            first();
            true
        })
    }

    pub fn only_if(self, may_run: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        let then = self.run;
        let run = Arc::new(move || {
            if may_run() {
                then();
            }
        });
        Self { run, ..self }
    }

    pub fn run(&self) {
        leptos::prelude::untrack(|| (self.run)());
    }
}
