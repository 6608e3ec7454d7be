//! What every feature of the page shares.

mod chats;
mod completions;
mod device;
mod feed;
mod foreground;
mod message_box;
mod sight;
mod storage;
mod surface;
mod title_bar;
mod upgrade;
mod windows;

use leptos::prelude::*;
use model::drafts::Drafts;
use model::preferences::Preferences;
use protocol::{Look, Palette, SignedIn, Theme, User};

use crate::ui::{Questions, Toasts};
pub use chats::FollowedChat;
pub use completions::Completions;
pub use device::Device;
pub use feed::{Feed, Refusal};
pub use foreground::Foreground;
pub use message_box::MessageBox;
pub use model::desk::App;
pub use sight::Sight;
pub use storage::{Slot, shared, stored};
pub use surface::Surface;
pub use title_bar::TitleBar;
pub use windows::{Windows, app_icon, dock_button_id};

/// Provided as context to every component.
#[derive(Clone, Copy)]
pub struct PageContext {
    pub signed_in: StoredValue<SignedIn>,
    pub preferences: RwSignal<Preferences>,
    pub drafts: RwSignal<Drafts>,
    pub theme: Memo<Theme>,
    pub look: Memo<Look>,
    pub palette: Memo<&'static Palette>,
    pub device: Device,
    pub foreground: Foreground,
    pub feed: Feed,
    pub windows: Windows,
    pub sight: Sight,
    pub toasts: Toasts,
    pub questions: Questions,
    pub shows_people: RwSignal<bool>,
    pub shows_palette: RwSignal<bool>,
    /// A command, with its line, that goes along with the next message to Alshival.
    pub asked_about: RwSignal<Option<(protocol::CommandRef, String)>>,
}

impl PageContext {
    pub fn new(signed_in: SignedIn) -> Self {
        let preferences = storage::shared::<Preferences>("preferences");
        let drafts = storage::shared::<Drafts>(&format!("drafts.{}", signed_in.user.id));
        drafts.write().recover();
        let device = Device::watch();
        let windows = Windows::new(device);
        let feed = Feed::connect(device.wake, signed_in.clone());
        let theme = Memo::new(move |_| preferences.read().theme.unwrap_or(device.theme.get()));
        let look = Memo::new(move |_| feed.appearance.read().look);
        Self {
            foreground: Foreground::watch(upgrade::caused_this_load()),
            windows,
            sight: Sight::new(device, windows),
            feed,
            signed_in: StoredValue::new(signed_in),
            drafts,
            preferences,
            theme,
            look,
            palette: Memo::new(move |_| look.get().scheme.palette(theme.get())),
            device,
            toasts: Toasts::new(),
            questions: Questions::new(),
            shows_people: RwSignal::new(false),
            shows_palette: RwSignal::new(false),
            asked_about: RwSignal::new(None),
        }
    }

    /// The signed-in person, as the directory now has them.
    pub fn me(self) -> User {
        let at_load = self.signed_in.get_value().user;
        self.feed.user(&at_load.id).unwrap_or(at_load)
    }
}
