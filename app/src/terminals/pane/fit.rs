//! Sizing. Every viewer draws the PTY's one grid: the leader's pane sets it, and a follower
//! scales or pans it.

use std::time::Duration;

use icondata_lu::{LuScan, LuZoomIn, LuZoomOut};
use leptos::prelude::*;
use leptos_use_resize_observer::use_resize_observer;
use model::fit::{font_for, grid_for};
use protocol::ClientMessage;

use super::Pane;
use crate::net::State;
use crate::terminals::xterm::SCROLLBAR;
use crate::ui::task::{sleep, spawn_owned};
use crate::ui::{Action, Icon, keep_focus};

/// A drag resizes many times a second, and each resize makes programs repaint.
const SETTLE: Duration = Duration::from_millis(40);

impl Pane {
    pub(super) fn keep_fitted(self) {
        let measure_again = Trigger::new();
        let is_fitting = StoredValue::new(false);
        use_resize_observer(self.viewport, move |_, _| measure_again.notify());
        // Zooming and a change of renderer change the size of a cell.
        self.emulator().on_cell_size(move || {
            if is_fitting.try_get_value() == Some(false) {
                measure_again.notify();
            }
        });
        Effect::new(move || {
            measure_again.track();
            is_fitting.set_value(true);
            self.fit();
            is_fitting.set_value(false);
        });
        // Larger text would otherwise be scaled down again.
        let font = Memo::new(move |_| self.page.preferences.read().text_size.font());
        let magnify = move |font: &f64, before: Option<&f64>, _: Option<()>| {
            if before.is_some_and(|before| font > before) && untrack(|| self.is_following()) {
                self.is_magnified.set(true);
            }
        };
        Effect::watch(move || font.get(), magnify, false);
        Effect::new(move || {
            let is_connected = self.connection.state.get() == State::Connected;
            if let Some(size) = self.size_to_ask().filter(|_| is_connected) {
                spawn_owned(async move {
                    sleep(SETTLE).await;
                    self.connection.send(&ClientMessage::Resize(size));
                });
            }
        });
    }

    pub(super) fn measure_now(self) {
        untrack(|| self.fit());
    }

    fn fit(self) {
        let emulator = self.emulator();
        let font = self.page.preferences.read().text_size.font();
        if self.terminals.is_picking.get() {
            return;
        }
        let is_leader = self.lead.is_own();
        let is_magnified = self.is_magnified.get();
        let grid = self.grid.get();
        emulator.set_font_size(font);
        let Some(viewport) = self.viewport.get() else {
            return;
        };
        let room = (
            f64::from(viewport.offset_width()) - SCROLLBAR,
            viewport.offset_height().into(),
        );
        let Some(own) = grid_for(room, emulator.cell_size()) else {
            return;
        };
        self.own_grid
            .maybe_update(|known| std::mem::replace(known, own) != own);
        if is_leader {
            viewport.scroll_to_with_x_and_y(0.0, 0.0);
        } else {
            if !is_magnified {
                emulator.set_font_size(font_for(grid, own, font));
            }
            self.track_cursor();
        }
    }

    /// Whether someone else's window sets a grid that is not this pane's own.
    pub(super) fn is_following(self) -> bool {
        !self.lead.is_own()
            && self.connection.state.get() != State::Connecting
            && self.grid.get() != self.own_grid.get()
    }

    /// What a follower can do about a grid that is not its own.
    pub fn fit_actions(self) -> Vec<Action> {
        if !self.is_following() {
            return Vec::new();
        }
        let (grid, own) = (self.grid.get(), self.own_grid.get());
        let (icon, label) = match self.is_magnified.get() {
            true => (LuZoomOut, "Zoom out"),
            false => (LuZoomIn, "Zoom in"),
        };
        let toggle = move || {
            self.follows_cursor.set_value(true);
            *self.is_magnified.write() ^= true;
        };
        let zoom = (grid.cols() > own.cols() || grid.rows() > own.rows())
            .then(|| Action::new(icon, label, toggle));
        let fit = (!self.is_watching())
            .then(|| Action::new(LuScan, "Fit to my screen", move || self.take_layout()));
        self.while_mounted(zoom.into_iter().chain(fit).collect())
    }

    /// Pans a grid that does not fit so that the cursor is in view, and keeps banners off it.
    pub(super) fn track_cursor(self) {
        let emulator = self.emulator();
        let (column, row) = emulator.cursor();
        let cell = emulator.cell_size();
        let is_high = row < u32::from(self.grid.get_untracked().rows()) / 2;
        self.is_cursor_high
            .maybe_update(|was| std::mem::replace(was, is_high) != is_high);

        let is_panning = !untrack(|| self.lead.is_own()) && self.follows_cursor.get_value();
        let Some(viewport) = self.viewport.get_untracked().filter(|_| is_panning) else {
            return;
        };
        let nearest = |scroll: i32, room: i32, index: u32, length: f64| {
            let start = f64::from(index) * length;
            f64::from(scroll)
                .max(start + 3.0 * length - f64::from(room))
                .min(start - 2.0 * length)
        };
        viewport.scroll_to_with_x_and_y(
            nearest(
                viewport.scroll_left(),
                viewport.client_width(),
                column,
                cell.0,
            ),
            nearest(viewport.scroll_top(), viewport.client_height(), row, cell.1),
        );
    }
}

#[component]
pub fn FitButtons(pane: Pane) -> impl IntoView {
    let button = |action: Action| {
        let Action { icon, label, .. } = action.clone();
        view! {
            <button type="button" class="button" title=label.clone() on:mousedown=keep_focus on:click=move |_| action.run()>
                <Icon icon />
                <span>{label.clone()}</span>
            </button>
        }
    };
    view! {
        <Show when=move || pane.is_following()>
            <div class="fit-buttons"><For each=move || pane.fit_actions() key=|action| action.label.clone() children=button /></div>
        </Show>
    }
}
