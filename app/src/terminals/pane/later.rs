//! The parts of a pane that its prompt does not wait for. They float, so that their coming resizes no shell.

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
use crate::rooms::{Reactions, Typing};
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
            _ => pane_parts().once_loaded((pane, self)),
        }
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
        Part::CommandMenu => view! { <CommandMenuView pane /> }.into_any(),
        Part::Text => view! { <TextView pane /> }.into_any(),
    }
}
