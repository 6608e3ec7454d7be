//! Commands' marks in the gutter, and the bar that keeps one in sight while its output is scrolled through.

use icondata_lu::{LuChevronDown, LuChevronUp};
use leptos::prelude::*;
use model::commands::{InView, Mark};
use model::text::harmless_line;
use web_sys::{Element, MouseEvent};

use super::Pane;
use crate::ui::{IconButton, keep_focus, position_at, position_by};
use api::terminals;

/// What the bar covers of the grid: a control's height, less the space above and between letters.
const BAR_PIXELS: f64 = 20.0;
const TOUCH_BAR_PIXELS: f64 = 36.0;

/// What is drawn beside the grid.
#[derive(Clone, Copy, Default)]
pub struct Gutter {
    /// As JSON, so that a frame which changes none of it costs one comparison.
    described: RwSignal<String>,
    cell_height: RwSignal<f64>,
    pub panned: RwSignal<i32>,
}

impl Gutter {
    pub fn in_view(self) -> InView {
        serde_json::from_str(&self.described.read()).unwrap_or_default()
    }
}

impl Pane {
    fn covered_rows(self) -> f64 {
        let pixels = if self.page.device.is_touch.get_untracked() {
            TOUCH_BAR_PIXELS
        } else {
            BAR_PIXELS
        };
        (pixels / self.emulator().cell_size().1.max(1.0))
            .round()
            .max(1.0)
    }

    pub(super) fn redraw_marks(self) {
        let emulator = self.emulator();
        let (described, height) = (
            emulator.marks.in_view(self.covered_rows()),
            emulator.cell_size().1,
        );
        if *self.gutter.described.read_untracked() != described {
            self.gutter.described.set(described);
        }
        self.gutter
            .cell_height
            .maybe_update(|known| std::mem::replace(known, height) != height);
    }

    pub(super) fn has_marks(self) -> bool {
        self.gutter.in_view().current.is_some()
    }

    pub(super) fn jump(self, is_back: bool) {
        let emulator = self.emulator();
        emulator.scroll_lines(emulator.marks.rows_to_next(is_back, self.covered_rows()));
    }

    /// For a command that this page did not see all of as it happened.
    async fn ask_duration(self, number: u32) {
        if let Ok(marked) = terminals::command(self.id(), number, Some(false)).await {
            self.correct_duration(number, &marked);
        }
    }

    pub(super) fn correct_duration(self, number: u32, marked: &protocol::MarkedCommand) {
        if let Some(time) = marked.duration_ms {
            self.emulator().marks.set_duration(number, time as f64);
            self.redraw_marks();
        }
    }
}

#[component]
pub fn Marks(pane: Pane) -> impl IntoView {
    let gutter = pane.gutter;
    let has_exited = Memo::new(move |_| {
        pane.info
            .read()
            .as_ref()
            .is_some_and(|info| info.exit_code.is_some())
    });
    let in_view = Memo::new(move |_| {
        let mut shown = gutter.in_view();
        // The command that ends a shell gets no end mark.
        shown
            .marks
            .iter_mut()
            .chain(&mut shown.current)
            .for_each(|mark| mark.is_running &= !has_exited.get());
        shown
    });
    let mark = move |number: u32| {
        let own = Memo::new(move |_| {
            in_view
                .read()
                .marks
                .iter()
                .find(|mark| mark.number == number)
                .cloned()
                .unwrap_or_default()
        });
        let lacks_duration = Memo::new(move |_| {
            own.with(|own| own.exit_code.is_some() && own.duration_ms.is_none())
        });
        Effect::new(move || {
            if lacks_duration.get() {
                pane.tasks.spawn(pane.ask_duration(number));
            }
        });
        view! {
            <span class="command-mark" class:is-failed=move || own.read().has_failed() class:is-running=move || own.read().is_running
                style=move || format!("--row:{}", own.read().row) title=move || own.read().outcome()
                on:mousedown=keep_focus on:click=move |event| pane.open_command_menu(own.get(), position_at(&event))></span>
        }
    };
    let numbers = move || {
        in_view
            .read()
            .marks
            .iter()
            .map(|mark| mark.number)
            .collect::<Vec<_>>()
    };
    let pinned = Memo::new(move |_| {
        in_view.with(|shown| {
            shown
                .current
                .clone()
                .filter(|_| shown.is_scrolled)
                .map(|mark| Mark { row: 0, ..mark })
        })
    });
    let open_pinned = move |event: MouseEvent| {
        if let Some(mark) = pinned.get() {
            pane.open_command_menu(mark, position_by(&event_target::<Element>(&event)));
        }
    };
    let label = |mark: Mark| {
        let line = if mark.line.is_empty() {
            "A command".into()
        } else {
            harmless_line(&mark.line)
        };
        view! { <code>{line}</code><small class:is-failed=mark.has_failed()>{mark.outcome()}</small> }
    };
    view! {
        // The pane's menu and the bar give the keyboard all of this.
        <div class="gutter" aria-hidden="true" style=move || format!("--cell:{}px;--panned:{}px", gutter.cell_height.get(), gutter.panned.get())>
            <For each=numbers key=|number| *number children=mark />
        </div>
        <Show when=move || pinned.read().is_some()>
            <div class="command-bar" role="group" aria-label="Command in view" on:mousedown=keep_focus>
                <button type="button" class="list-item" aria-haspopup="menu" on:click=open_pinned>{move || pinned.get().map(label)}</button>
                <IconButton icon=LuChevronUp label="Previous command" attr:data-repeats="" on:click=move |_| pane.jump(true) />
                <IconButton icon=LuChevronDown label="Next command" attr:data-repeats="" on:click=move |_| pane.jump(false) />
            </div>
        </Show>
    }
}
