//! One terminal on screen: its emulator, its socket and the controls around them.

mod actions;
mod banners;
mod clipboard;
mod command_menu;
mod copy_offer;
mod dropping;
mod fit;
mod guest_chip;
mod header;
mod input;
mod inserting;
mod later;
mod lead;
mod line;
mod marks;
mod opening;
mod predicting;
mod stream;
mod suggestions;
mod touch;
mod upload;
mod view;

use std::rc::Rc;

use leptos::html;
use leptos::prelude::*;
use model::keyboard::HeldKeys;
use protocol::{CopyOffer, GridSize, TerminalId, TerminalInfo};

use super::Terminals;
use super::xterm::{Emulator, Matches, Route};
use crate::context::PageContext;
use crate::net::{Connection, State};
use crate::rooms::Room;
use crate::ui::Warnings;
use crate::ui::task::Tasks;
use api::terminals;
pub use later::load_later_parts;
use lead::Lead;
pub use lead::was_led_here;
use line::SentLine;
use suggestions::Suggesting;
pub use view::PaneView;

/// A handle to a mounted pane.
#[derive(Clone, Copy)]
pub struct Pane {
    id: StoredValue<TerminalId>,
    /// Shown in a chat, apart from the Terminal app's tabs.
    is_embedded: bool,
    /// Shown, in a page that is not hidden.
    is_in_view: Memo<bool>,
    page: PageContext,
    terminals: Terminals,
    tasks: Tasks,
    emulator: StoredValue<Rc<Emulator>, LocalStorage>,
    /// The room for the grid, which pans when someone else's grid is too large for it.
    viewport: NodeRef<html::Div>,
    pub info: Memo<Option<TerminalInfo>>,
    pub connection: Connection,
    /// The PTY's grid, and the one that would fill this pane.
    pub grid: RwSignal<GridSize>,
    own_grid: RwSignal<GridSize>,
    lead: Lead,
    /// Someone else's grid is drawn at the chosen text size, and panned.
    is_magnified: RwSignal<bool>,
    has_block_cursor: RwSignal<bool>,
    /// Until a swipe pans elsewhere.
    follows_cursor: StoredValue<bool>,
    /// Banners keep to the other half of the pane.
    is_cursor_high: RwSignal<bool>,
    pub matches: RwSignal<Matches>,
    /// Keys typed before the first connection is ready, or while a pause is on its way.
    type_ahead: StoredValue<HeldKeys>,
    sent_line: SentLine,
    predicting: predicting::Predicting,
    /// How many times Enter has been sent.
    lines_entered: StoredValue<u32>,
    /// The server holds scrollback that has not arrived yet.
    pub lacks_lines: RwSignal<bool>,
    warnings: Warnings,
    /// Why this pane will not connect again.
    farewell: RwSignal<Option<String>>,
    last_paste_event: StoredValue<f64>,
    /// What a program would put on the clipboard.
    copy_offer: RwSignal<Option<CopyOffer>>,
    pub shows_text: RwSignal<bool>,
    suggesting: Suggesting,
    gutter: marks::Gutter,
    command_menu: command_menu::CommandMenu,
    opening: opening::Opening,
    /// `None` in a personal terminal.
    room: Option<Room>,
}

impl Pane {
    fn new(id: TerminalId, is_shown: Signal<bool>, is_embedded: bool) -> Self {
        let page = expect_context::<PageContext>();
        let terminals = expect_context::<Terminals>();
        let id = StoredValue::new(id);
        let info = Memo::new(move |_| terminals.info(&id.read_value()));
        let size = info
            .get_untracked()
            .map(|info| GridSize::clamped(info.cols.into(), info.rows.into()));
        let size = size.unwrap_or_default();
        let route: Route =
            Rc::new(move |url| opening::route(info.try_get_untracked().flatten(), url));
        let connection = Connection::new();
        let warnings = Warnings::new();
        let is_team = untrack(|| terminals.is_team(&id.read_value()));
        Self {
            room: is_team.then(|| Room::new(id.get_value(), connection, warnings, info)),
            id,
            is_embedded,
            is_in_view: Memo::new(move |_| is_shown.get() && !page.device.is_hidden.get()),
            page,
            terminals,
            tasks: Tasks::new(),
            emulator: StoredValue::new_local(Rc::new(Emulator::new(size, route))),
            viewport: NodeRef::new(),
            info,
            connection,
            grid: RwSignal::new(size),
            own_grid: RwSignal::new(size),
            lead: Lead::resume(&id.read_value(), is_embedded),
            is_magnified: RwSignal::new(false),
            has_block_cursor: RwSignal::new(false),
            sent_line: SentLine::default(),
            predicting: Default::default(),
            follows_cursor: StoredValue::new(true),
            is_cursor_high: RwSignal::new(true),
            matches: RwSignal::default(),
            type_ahead: StoredValue::default(),
            lines_entered: StoredValue::new(0),
            lacks_lines: RwSignal::new(false),
            warnings,
            farewell: RwSignal::new(None),
            last_paste_event: StoredValue::new(0.0),
            copy_offer: RwSignal::new(None),
            shows_text: RwSignal::new(false),
            suggesting: Suggesting::default(),
            gutter: Default::default(),
            command_menu: Default::default(),
            opening: Default::default(),
        }
    }

    pub fn id(self) -> TerminalId {
        self.id.get_value()
    }

    pub fn is(self, other: Self) -> bool {
        self.id == other.id
    }

    pub fn is_mounted(self) -> bool {
        !self.id.is_disposed()
    }

    pub fn emulator(self) -> Rc<Emulator> {
        self.emulator.get_value()
    }

    pub fn title(self) -> String {
        self.info
            .read()
            .as_ref()
            .map(|info| info.title.clone())
            .unwrap_or_default()
    }

    /// Its machine's name, while the server says that it is offline.
    pub fn offline_machine(self) -> Option<String> {
        let machine = self.info.read().as_ref()?.machine.clone()?;
        let is_current = self.page.feed.connection.state.get() == State::Connected;
        (is_current && !machine.online).then_some(machine.name)
    }

    /// The shell reports its mode by the cursor's shape, which means something else to other programs.
    fn is_at_prompt(self) -> bool {
        let is_idle = |info: &TerminalInfo| {
            info.exit_code.is_none()
                && info.activity.cwd.is_some()
                && info.activity.command.is_none()
        };
        self.info.read().as_ref().is_some_and(is_idle)
    }

    /// `None` unless the shell is at its prompt.
    pub fn is_overwriting(self) -> Option<bool> {
        self.is_at_prompt().then(|| self.has_block_cursor.get())
    }

    fn activate(self) {
        match self.is_embedded {
            true => self.tasks.spawn(async move {
                _ = terminals::focus(self.id(), Some(document().hidden())).await
            }),
            false => self.terminals.activate(&self.id()),
        }
    }

    /// After a control beside the shell has had the focus.
    fn refocus(self) {
        if !self.is_embedded {
            self.terminals.focus_active();
        } else if !self.page.device.is_touch.get_untracked() {
            request_animation_frame(move || {
                _ = self.is_mounted().then(|| self.emulator().terminal.focus())
            });
        }
    }

    fn is_watching(self) -> bool {
        self.is_view_only() || self.room.is_some_and(|room| room.watch_only.get())
    }

    /// By its owner's choice.
    fn is_view_only(self) -> bool {
        self.info.read().as_ref().is_some_and(|info| info.view_only)
    }

    /// A private terminal stays this person's own while they share it.
    fn is_own(self) -> bool {
        self.info
            .read()
            .as_ref()
            .map_or(self.room.is_none(), TerminalInfo::is_own)
    }

    fn can_manage(self) -> bool {
        self.info
            .read()
            .as_ref()
            .is_some_and(|info| info.can_manage)
    }

    pub fn has_focus(self) -> bool {
        let focused = document().active_element();
        self.viewport
            .get_untracked()
            .is_some_and(|viewport| viewport.contains(focused.as_deref()))
    }
}
