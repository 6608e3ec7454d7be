//! Mounting a pane.

use leptos::prelude::*;
use leptos::{ev, html};
use leptos_use_event_listener::{UseEventListenerOptions, use_event_listener_with_options};
use model::fonts;
use protocol::{ClientMessage, Scope, TerminalId, TerminalInfo};
use web_sys::{DragEvent, Element, MouseEvent};

use super::Pane;
use super::banners::Banners;
use super::dropping::is_droppable;
use super::header::Header;
use super::later::Part;
use crate::net::State;
use crate::terminals::Terminals;
use crate::ui::{ActionItems, Popup, Sheet, has_open_dialog, position_at};

/// Sharing gives a terminal a room, and decides how much of its past others get, so each change of
/// those starts the pane afresh.
#[component]
pub fn PaneView(
    id: TerminalId,
    #[prop(into)] is_shown: Signal<bool>,
    #[prop(into)] has_header: Signal<bool>,
    #[prop(optional)] is_embedded: bool,
) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let id = StoredValue::new(id);
    let footing = Memo::new(move |before: Option<&(bool, bool)>| {
        let footing = |info: TerminalInfo| {
            (
                info.scope == Scope::Team,
                !info.is_own() && info.sharing.is_some_and(|terms| !terms.includes_scrollback),
            )
        };
        terminals
            .info(&id.read_value())
            .map(footing)
            .or(before.copied())
            .unwrap_or_default()
    });
    let keep_focus = move |_: &(bool, bool), _: Option<&(bool, bool)>, _: Option<()>| {
        if !is_embedded
            && !has_open_dialog()
            && terminals.active_id.get_untracked() == Some(id.get_value())
        {
            terminals.focus_active();
        }
    };
    Effect::watch(move || footing.get(), keep_focus, false);
    let was_leading = StoredValue::new(false);
    view! {
        <For each=move || [footing.get()] key=|footing| *footing children=move |_| view! { <Mounted id=id.get_value() is_shown has_header is_embedded was_leading /> } />
    }
}

#[component]
fn Mounted(
    id: TerminalId,
    is_shown: Signal<bool>,
    has_header: Signal<bool>,
    is_embedded: bool,
    was_leading: StoredValue<bool>,
) -> impl IntoView {
    let pane = Pane::new(id, is_shown, is_embedded);
    pane.lead.hand_on(was_leading);
    let terminals = pane.terminals;
    if !is_embedded {
        terminals.register(pane);
    }
    let host = NodeRef::<html::Div>::new();
    Effect::new(move || {
        host.get()
            .iter()
            .for_each(|host| untrack(|| pane.start(host, is_shown)))
    });

    let is_drop_target = RwSignal::new(false);
    let drag_over = move |event: DragEvent| {
        if is_droppable(&event) {
            event.prevent_default();
            is_drop_target.set(true);
        }
    };
    let drop = move |event: DragEvent| {
        event.prevent_default();
        is_drop_target.set(false);
        pane.take_drop(&event);
    };
    // A program that asked for the mouse gets the click. Shift gives the other menu, ours or the browser's.
    let menu = RwSignal::new(None);
    let right_click = move |event: MouseEvent| match (pane.wants_mouse(), event.shift_key()) {
        (true, false) => event.prevent_default(),
        (false, true) => {}
        _ => menu.set(Some(position_at(&event))),
    };
    view! {
        <div
            class="pane"
            class:is-active=move || terminals.active_id.read().as_ref() == Some(&pane.id.read_value())
            class:is-drop-target=is_drop_target
            role="group"
            aria-label=move || pane.title()
            on:pointerdown=move |_| {
                terminals.keyboard.note_choice(&pane.id());
                pane.activate();
            }
            on:focusin=move |event| {
                // Tabbing through a pane's buttons is not choosing it.
                if event_target::<Element>(&event).matches(".xterm textarea") == Ok(true) {
                    pane.activate();
                }
            }
            on:dragover=drag_over
            on:dragleave=move |_| is_drop_target.set(false)
            on:drop=drop
        >
            <Show when=move || has_header.get()><Header pane /></Show>
            <div class="pane-main">
                <div class="pane-body">
                    <div
                        class="pane-viewport"
                        class:is-panning=move || pane.is_following()
                        node_ref=pane.viewport
                        on:wheel=move |_| pane.follows_cursor.set_value(false)
                        on:pointerdown=move |_| pane.note_use()
                        on:pointerenter=move |_| _ = pane.expect_pointer()
                        on:click=move |click| pane.follow_path(click)
                        on:scroll=move |event| pane.gutter.panned.set(event_target::<Element>(&event).scroll_top())
                        on:contextmenu=right_click
                    >
                        <div class="terminal-host" node_ref=host></div>
                    </div>
                    <Show when=move || pane.connection.state.get() == State::Connecting>
                        <p class="pane-loading">"Connecting…"</p>
                    </Show>
                    {Part::Marks.view(pane)}
                    <Banners pane />
                    {Part::Corner.view(pane)}
                </div>
                {pane.room.map(|room| Part::Rail(room).view(pane))}
            </div>
            {pane.room.map(|room| Part::VoiceBar(room).view(pane))}
            <Popup label="Terminal" position=menu><ActionItems groups=untrack(|| pane.actions()) /></Popup>
            {Part::CommandMenu.view(pane)}
            <Sheet title="Select text" open=pane.shows_text class="sheet is-large">{Part::Text.view(pane)}</Sheet>
        </div>
    }
}

impl Pane {
    fn start(self, host: &web_sys::HtmlElement, is_shown: Signal<bool>) {
        let emulator = self.emulator();
        let page = self.page;
        self.follow_appearance();
        emulator.open(host);
        emulator.on_cursor_shape(move |is_block| {
            self.has_block_cursor
                .maybe_update(|was| std::mem::replace(was, is_block) != is_block);
        });
        emulator.on_matches(move |matches| _ = self.matches.try_set(matches));
        emulator.on_draw(move || _ = self.is_mounted().then(|| self.redraw_marks()));
        self.listen_to_keys();
        self.listen_to_swipes();
        let capture = UseEventListenerOptions::default().capture(true);
        let _ = use_event_listener_with_options(
            self.viewport,
            ev::paste,
            move |event| self.on_paste_event(&event),
            capture,
        );

        Effect::new(move || {
            self.connection.state.track();
            self.connection.send(&ClientMessage::Theme {
                theme: page.theme.get(),
                look: page.look.get(),
            });
        });
        Effect::new(move || self.emulator().use_webgl(self.is_in_view.get()));
        self.stay_at_end_while_hidden();
        Effect::new(move || {
            if !is_shown.get() || self.is_embedded {
                return;
            }
            if self.terminals.take_focus_request(&self.id()) {
                // After the frame in which this pane is shown and any dialog is gone.
                request_animation_frame(move || {
                    if self.is_mounted() {
                        self.emulator().terminal.focus();
                        self.take_awaited_keys();
                    }
                });
            } else if page.device.is_touch.get_untracked() {
                self.take_awaited_keys();
            }
        });

        self.measure_now();
        self.keep_fitted();
        self.follow_person();
        self.connect();
    }

    /// At once, so that the first cells are measured in the right font, and then at each change.
    fn follow_appearance(self) {
        let page = self.page;
        let colors = move || self.emulator().set_palette(page.palette.get());
        let rest = move || {
            let emulator = self.emulator();
            emulator.set_fonts(
                &fonts::stack(&page.feed.appearance.read().font),
                page.device.fonts_arrived.get(),
            );
            emulator.set_cursor(page.look.get().cursor);
            emulator.set_screen_reader(page.preferences.read().screen_reader);
            emulator.set_option_is_meta(page.preferences.read().option_is_meta);
        };
        colors();
        rest();
        // Apart, since setting a palette undoes the colours that a program has set.
        Effect::new(colors);
        Effect::new(rest);
    }

    /// xterm.js does not measure a hidden terminal, so a resize there can leave it scrolled back.
    fn stay_at_end_while_hidden(self) {
        let is_in_view = self.is_in_view;
        let return_to_end = move || _ = self.is_mounted().then(|| self.emulator().scroll_to_end());
        Effect::new(move |was_hidden_at_end: Option<bool>| {
            if is_in_view.get() && was_hidden_at_end == Some(true) {
                // It measures in the first frame.
                request_animation_frame(move || request_animation_frame(return_to_end));
            }
            !is_in_view.get() && self.emulator().lines_from_end() == 0.0
        });
    }
}
