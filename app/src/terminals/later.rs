//! The parts of the Terminal app that the first prompt does not wait for.

use leptos::prelude::*;

use super::phone::{Drawer, KeyOrderEditor};
use super::sharing::Sharing;
use super::shortcuts::ShortcutList;
use super::team_list::TeamList;
use crate::ui::later::later;

#[derive(Clone, Copy)]
pub enum Part {
    Shortcuts,
    Sharing(RwSignal<bool>),
    Team(RwSignal<bool>),
    Drawer(RwSignal<bool>),
    KeyOrder,
}

later!(app_parts, Part, build);

pub fn load_later_parts() {
    app_parts().load();
    super::pane::load_later_parts();
}

impl Part {
    pub fn view(self) -> AnyView {
        app_parts().on_use(self)
    }
}

fn build(part: Part) -> AnyView {
    match part {
        Part::Shortcuts => view! { <ShortcutList /> }.into_any(),
        Part::Sharing(open) => view! { <Sharing open /> }.into_any(),
        Part::Team(open) => view! { <TeamList open /> }.into_any(),
        Part::Drawer(open) => view! { <Drawer open /> }.into_any(),
        Part::KeyOrder => view! { <KeyOrderEditor /> }.into_any(),
    }
}
