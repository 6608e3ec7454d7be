//! The parts of a pane that its prompt does not wait for. They float or have their room kept, so
//! that their coming resizes no shell.

use leptos::prelude::*;

use super::Pane;
use super::command_menu::CommandMenuView;
use super::copy_offer::CopyBanner;
use super::fit::FitButtons;
use super::guest_chip::GuestChip;
use super::marks::Marks;
use super::opening::{OpenBanner, PortChips};
use super::suggestions::{SuggestButton, SuggestionCard};
use super::upload::UploadBanners;
use crate::rooms::{BareRail, Rail, Reactions, Room, Typing, VoiceBar};
use crate::terminals::alshival::AtWork;
use crate::terminals::phone::TextView;
use crate::ui::later::later;

#[derive(Clone, Copy)]
pub enum Part {
    /// Under the banners.
    Marks,
    Offers,
    /// Over the banners.
    Corner,
    Rail(Room),
    VoiceBar(Room),
    CommandMenu,
    Text,
}

later!(pane_parts, (Pane, Part), build);

pub fn load_later_parts() {
    pane_parts().load();
}

impl Part {
    pub fn view(self, pane: Pane) -> AnyView {
        match self {
            Self::Text => pane_parts().on_use((pane, self)),
            _ => pane_parts().in_place_of(stand_in, (pane, self)),
        }
    }
}

fn stand_in((pane, part): (Pane, Part)) -> AnyView {
    match part {
        Part::Rail(room) => {
            let is_view_only = Signal::derive(move || pane.is_view_only());
            view! { <BareRail room is_view_only /> }.into_any()
        }
        _ => ().into_any(),
    }
}

fn build((pane, part): (Pane, Part)) -> AnyView {
    match part {
        Part::Marks => view! { <Marks pane /><PortChips pane /> }.into_any(),
        Part::Offers => view! {
            <UploadBanners pane />
            <CopyBanner pane />
            <OpenBanner pane />
            <SuggestionCard pane />
        }
        .into_any(),
        Part::Corner => view! {
            {pane.room.map(|room| view! { <Reactions room /> })}
            <div class="pane-corner">
                <AtWork info=pane.info />
                {pane.room.map(|room| view! { <Typing room /> })}
                <GuestChip pane />
                <SuggestButton pane />
                <FitButtons pane />
            </div>
        }
        .into_any(),
        Part::Rail(room) => view! {
            <Rail
                room
                terminal_id=pane.id()
                connection=pane.connection
                is_view_only=Signal::derive(move || pane.is_view_only())
                is_picking=pane.terminals.is_picking
                on_picked=move || pane.refocus()
            />
        }
        .into_any(),
        Part::VoiceBar(room) => view! { <VoiceBar voice=room.voice /> }.into_any(),
        Part::CommandMenu => view! { <CommandMenuView pane /> }.into_any(),
        Part::Text => view! { <TextView pane /> }.into_any(),
    }
}
