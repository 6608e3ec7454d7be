//! Views whose code is not in the first wasm, so that the first prompt does not wait for it.
//!
//! The build moves all that only [`later!`]'s functions reach into a second file.

use std::cell::Cell;
use std::time::Duration;

use futures::future::LocalBoxFuture;
use leptos::html;
use leptos::prelude::*;

use super::task::sleep;

const BETWEEN_TRIES: Duration = Duration::from_secs(2);

pub type Build<Part> = fn(Part) -> AnyView;

/// Declares `$name()`, the [`Later`] that makes each `$part` with the function `$build`.
macro_rules! later {
    ($name:ident, $part:ty, $build:path) => {
        fn $name() -> &'static $crate::ui::Later<$part> {
            use wasm_split_helpers::SplitLoaderError;
            use $crate::ui::later::{Build, Later};

            #[cfg(is_split)]
            #[allow(unsafe_code)]
            #[wasm_split_helpers::wasm_split(later, fallible)]
            fn $name() -> Result<Build<$part>, SplitLoaderError> {
                Ok($build)
            }
            // `cargo leptos watch` makes one file.
            #[cfg(not(is_split))]
            async fn $name() -> Result<Build<$part>, SplitLoaderError> {
                Ok($build)
            }
            thread_local! {
                static LATER: &'static Later<$part> =
                    Box::leak(Box::new(Later::new(|| Box::pin(async { $name().await.ok() }))));
            }
            LATER.with(|later| *later)
        }
    };
}
pub(crate) use later;

pub struct Later<Part: 'static> {
    fetch: fn() -> LocalBoxFuture<'static, Option<Build<Part>>>,
    build: ArcRwSignal<Option<Build<Part>>>,
    is_asked_for: Cell<bool>,
}

impl<Part: Copy + Send + Sync> Later<Part> {
    pub fn new(fetch: fn() -> LocalBoxFuture<'static, Option<Build<Part>>>) -> Self {
        Self {
            fetch,
            build: ArcRwSignal::new(None),
            is_asked_for: Cell::new(false),
        }
    }

    /// It keeps trying.
    pub fn load(&'static self) {
        if self.is_asked_for.replace(true) {
            return;
        }
        wasm_bindgen_futures::spawn_local(async {
            loop {
                match (self.fetch)().await {
                    Some(build) => return self.build.set(Some(build)),
                    None => sleep(BETWEEN_TRIES).await,
                }
            }
        });
    }

    /// For what a person has opened: it is fetched now.
    pub fn on_use(&'static self, part: Part) -> AnyView {
        self.load();
        self.in_place_of(|_| waiting(), part)
    }

    /// For what nobody misses for a moment.
    pub fn in_place_of(&self, meanwhile: Build<Part>, part: Part) -> AnyView {
        let build = self.build.clone();
        let view = move || {
            let build = build.get().unwrap_or(meanwhile);
            untrack(|| build(part))
        };
        view.into_any()
    }
}

/// Whether something that a person has opened still waits for its code.
pub fn is_awaited() -> bool {
    matches!(document().query_selector(".is-awaited"), Ok(Some(_)))
}

/// In the front window it takes the focus, so that keys meant for it reach no terminal.
fn waiting() -> AnyView {
    let note = NodeRef::<html::P>::new();
    Effect::new(move || {
        let is_in_front = |note: &web_sys::HtmlParagraphElement| {
            note.matches(".is-front > .window-content > *") == Ok(true)
        };
        let _ = note.get().filter(is_in_front).map(|note| note.focus());
    });
    view! { <p class="pane-loading is-awaited" role="status" tabindex="-1" node_ref=note>"Loading…"</p> }
        .into_any()
}
